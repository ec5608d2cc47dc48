package shell

import "github.com/rolec/rolec/compiler/ir"

func init() {
	for property, function := range map[ir.Property]string{
		ir.NodeNames: "node_names", ir.NodeDomain: "node_domain", ir.NodeRoute: "node_route",
		ir.NodeInterfaces: "node_interfaces", ir.NodeResolver: "node_resolver", ir.NodeProcessors: "node_processors",
		ir.NodeMemory: "node_memory", ir.NodeMounts: "node_mounts", ir.NodeHypervisor: "node_hypervisor",
		ir.NodeRelease: "node_release", ir.NodeLSB: "node_lsb", ir.NodeSELinux: "node_selinux", ir.NodeClock: "node_clock",
		ir.NodeAccount: "node_account", ir.NodeVariable: "node_variable", ir.NodeFile: "node_file",
		ir.NodeServices: "node_services", ir.NodeInitScripts: "node_init_scripts", ir.NodePython: "node_python", ir.NodeDatabase: "node_database", ir.NodePackages: "node_packages",
		ir.NodeSystemd: "node_systemd", ir.NodeCapabilities: "node_capabilities", ir.NodeLayers: "node_layers",
	} {
		probers[property] = func(e *emitter, p *ir.Probe) (string, []word) {
			args, several := p.Of.(ir.Items)
			if !several && p.Of != nil {
				args = ir.Items{p.Of}
			}
			return "read_table", append([]word{word(e.invoke(function))}, e.words(args)...)
		}
	}
}
