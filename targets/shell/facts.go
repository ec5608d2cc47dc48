package shell

import "github.com/rolec/rolec/compiler/ir"

func init() {
	for property, function := range map[ir.Property]string{
		ir.NodeNames: "node_names", ir.NodeDomain: "node_domain", ir.NodeRoute: "node_route", ir.NodeProcessors: "node_processors",
		ir.NodeMemory: "node_memory", ir.NodeHypervisor: "node_hypervisor", ir.NodeRelease: "node_release", ir.NodeLSB: "node_lsb",
		ir.NodePython: "node_python", ir.NodeSELinux: "node_selinux", ir.NodeClock: "node_clock", ir.NodeSummerZone: "node_summer_zone",
		ir.NodeAccount: "node_account", ir.NodeFile: "node_file", ir.NodeSystemd: "node_systemd", ir.NodeVariable: "node_variable",

		ir.NodeInterfaces: "node_interfaces", ir.NodeResolver: "node_resolver", ir.NodeProcessorNames: "node_processor_names",
		ir.NodeProcessorFlags: "node_processor_flags",
		ir.NodeMounts:         "node_mounts", ir.NodeEnvironment: "node_environment", ir.NodeCapabilities: "node_capabilities", ir.NodeLayers: "node_layers",
		ir.NodeServices: "node_services", ir.NodeInitScripts: "node_init_scripts", ir.NodePackages: "node_packages",
		ir.NodeDatabase: "node_database", ir.NodeLocalFacts: "node_local_facts",
	} {
		probers[property] = func(e *emitter, p *ir.Probe) (string, []word) {
			args, several := p.Of.(ir.Items)
			if !several && p.Of != nil {
				args = ir.Items{p.Of}
			}
			gatherer := append([]word{word(e.invoke(function))}, e.words(args)...)
			if p.Status != nil {
				return "gather_with_status", append([]word{word(e.variable(p.Status))}, gatherer...)
			}
			return "gather", gatherer
		}
	}
}
