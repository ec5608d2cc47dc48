package facts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project/projecttest"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

// compile compiles, for the host a, some tasks and then one that renders a template to ~/out.
func compile(t *testing.T, tasks, template string, variables ...string) (*ir.Program, diag.List) {
	t.Helper()
	root := projecttest.New(t, map[string]string{
		"hosts":           "a\nb\nc\n",
		"host_vars/c.yml": "ansible_default_ipv4: {address: 10.0.0.3}\nansible_facts: {hostname: sea}",
		"out.j2":          template,
		"site.yml":        "- hosts: all\n  tasks: [" + tasks + "{template: {src: out.j2, dest: ~/out}}]",
	})
	programs, problems := compiler.Compile(compiler.Options{Dir: root.Abs(), Inventories: []string{"hosts"}, Limit: "a", ExtraVars: variables})
	return programs[0], problems
}

func mustCompile(t *testing.T, tasks, template string, variables ...string) *ir.Program {
	t.Helper()
	program, problems := compile(t, tasks, template, variables...)
	for _, problem := range problems {
		t.Fatalf("%s: %s", problem.Pos, problem.Message)
	}
	return program
}

// run returns ~/out, or the script's report if it fails. The programs in testdata answer for the node.
func run(t *testing.T, target func(*ir.Program) ([]byte, error), program *ir.Program, env ...string) string {
	t.Helper()
	program.Host.Arch = ""
	script, err := target(program)
	standIns, _ := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	cmd := exec.Command(testkit.Need(t, "dash"))
	cmd.Stdin = strings.NewReader(string(script))
	cmd.Env = append(env, "HOME="+home, "ROLEC_STATE_DIR="+home+"/state", "PATH="+standIns+":"+os.Getenv("PATH"))
	if report, err := cmd.CombinedOutput(); err != nil {
		return string(report)
	}
	out, _ := os.ReadFile(home + "/out")
	return string(out)
}

func TestFoundOnTheNode(t *testing.T) {
	for name, c := range map[string]struct{ tasks, template, want string }{
		"default route": {"", `{% for field in 'address interface gateway netmask network prefix broadcast macaddress mtu'.split() %}{{ ansible_default_ipv4[field] }} {% endfor %}`,
			"10.5.6.7 ens3 10.0.0.1 255.248.0.0 10.0.0.0 13 10.7.255.255 52:54:00:aa:bb:cc 9000 "},
		"no route":  {"", `{{ ansible_default_ipv6.address is defined }} {{ ansible_default_ipv6 | length }} {{ 1 if ansible_default_ipv6 else 0 }}`, "False 0 0"},
		"addresses": {"", `{{ ansible_all_ipv4_addresses | join(' ') }} {{ ansible_facts.all_ipv6_addresses[0] }}`, "10.5.6.7 10.5.6.8 10.9.0.1 fe80::1"},
		"interfaces": {"", `{{ ansible_ens3.ipv4_secondaries[0].address }} {{ ansible_wg_home.type }} {{ ansible_wg_home.macaddress is defined }} {{ ansible_eth9 is defined }}`,
			"10.5.6.8 tunnel False False"},
		"computed name": {"", `{% for name in ansible_interfaces %}{{ vars[('ansible_' ~ name) | replace('-', '_')].ipv4.prefix }} {% endfor %}`, "8 13 32 "},
		"kept":          {`{set_fact: {link: "{{ ansible_facts[ansible_default_ipv4.interface] }}"}},`, `{{ link.mtu + 1 }}`, "9001"},
		"names":         {"", `{{ ansible_fqdn }} {{ ansible_domain }}`, "web.example.test example.test"},
		"environment":   {"", `{{ ansible_env.TEXT }}|{{ ansible_env.EMPTY is defined }} {{ ansible_env.UNSET is defined }}`, "a\tb\n\n$(c)\n|True False"},
		"hypervisor":    {"", `{{ ansible_virtualization_type }} {{ ansible_virtualization_role }}`, "VirtualPC guest"},
		"layers":        {"", `{{ ansible_virtualization_tech_guest | join(',') }}`, "VirtualPC"},
		"capabilities":  {"", `{{ ansible_system_capabilities | join('|') }} {{ ansible_system_capabilities_enforced }}`, "cap_chown|cap_kill+ep True"},
		"flags": {"", `{{ ansible_facts.flags is defined }} {{ 'fpu' in ansible_flags | default([]) }} {{ ':' in ansible_flags | default([]) }}`,
			map[bool]string{true: "True True False", false: "False False False"}[runtime.GOARCH == "amd64"]},
		"processor": {"", `{{ ansible_processor[0] }} {{ ansible_processor | length >= ansible_processor_vcpus }}`, "0 True"},
		"file type": {"{stat: {path: /}, register: s},", `{{ s.stat.mimetype }} {{ s.stat.charset }}`, "text/plain us-ascii"},
		"numbers":   {"", `{{ ansible_memtotal_mb > 0 }} {{ ansible_processor_vcpus >= ansible_processor_nproc > 0 }}`, "True True"},
		"rpm": {"{package_facts: {manager: dnf}},", `{% for p in packages.kernel %}{{ p.version }}-{{ p.release }} {{ p.epoch is none }} {% endfor %}{{ 'kern' in ansible_facts.packages.keys() }}`,
			"5.14.0-1.el9 True 5.14.0-2.el9 False False"},
		"listed packages": {"{package_facts: {manager: dnf}},", `{{ packages | length }} {{ packages | to_json }}`,
			`1 {"kernel": [{"name": "kernel", "version": "5.14.0", "release": "1.el9", "epoch": null, "arch": "x86_64", "source": "rpm"}, ` +
				`{"name": "kernel", "version": "5.14.0", "release": "2.el9", "epoch": 1, "arch": "x86_64", "source": "rpm"}]}`},
		"listed services": {"{service_facts: },", `{{ services | dict2items | selectattr('value.state', 'eq', 'running') | map(attribute='key') | join(' ') }} {{ services['a\\x2db.service'] | to_json }}`,
			`cron cron.service {"name": "a\\x2db.service", "state": "inactive", "status": "disabled", "source": "systemd"}`},
		"names of fields": {"{package_facts: {manager: dnf}}, {service_facts: },",
			`{{ 'kernel' in packages }} {{ 'version' in packages }} {{ 'procps' in services }} {{ 'state' in services }}`, "True False True False"},
		"listed route": {"", `{{ ansible_default_ipv4 | list | join(' ') }} {{ ansible_default_ipv6 | to_json }}`,
			"gateway interface address broadcast netmask network prefix macaddress mtu type alias {}"},
		"listed addresses": {"", `{{ ansible_ens3.ipv6 | to_json }} {{ ansible_wg_home | select('in', ['ipv4', 'ipv6', 'macaddress']) | join }}`,
			`[{"address": "fe80::1", "prefix": "64", "scope": "link"}] ipv4`},
		"listed environment": {"", `{% for name, text in ansible_env.items() if name in ['TEXT', 'LC_ALL'] %}{{ text }}{% endfor %}`, "a\tb\n\n$(c)\n"},
		"listed facts": {"", `{{ ansible_facts | select('match', 'wg|devices|ansible_|local$') | sort | join(' ') }} {{ (ansible_facts | combine({})).domain }}`,
			"ansible_local devices wg_home example.test"},
		"filtered":    {"{setup: {filter: ['ansible_w?_*', fqdn]}, register: s},", `{{ s.ansible_facts | sort | join(' ') }}`, "ansible_fqdn ansible_wg_home"},
		"odd entries": {"{getent: {database: group}},", `{{ getent_group | to_json }}`, `{"twice": [["x", "1", ""], ["x", "2", "a,b"]], "q\"\\\t\u00e9": ["x", "3", ""]}`},
		"no entry":    {"{getent: {database: passwd, key: bob, fail_key: false}},", `{{ getent_passwd | to_json }}`, `{"bob": null}`},
		"getent":      {"{getent: {database: passwd, key: ada}},", `{{ getent_passwd.ada | join('|') }} {{ 'bob' in getent_passwd }}`, "x|1000|1000||/home/ada| False"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := mustCompile(t, c.tasks, c.template)
			for _, target := range []func(*ir.Program) ([]byte, error){shell.Apply, shell.Boot} {
				if diff := cmp.Diff(c.want, run(t, target, program, "TEXT=a\tb\n\n$(c)\n", "EMPTY=")); diff != "" {
					t.Error(diff)
				}
			}
		})
	}
}

func TestLoudFailures(t *testing.T) {
	for _, c := range []struct{ tasks, template, want string }{
		{"", "{{ ansible_default_ipv6.address }}", "no address found"},
		{"", "{{ ansible_wg_home.ipv6[0].address }}", "no address found"},
		{"", "{{ ansible_eth9.ipv4.address }}", "this node has no interface eth9"},
		{"", "{{ ansible_facts[ansible_domain] is defined }}", "no other fact can be read by a computed name"},
		{"", "{{ ansible_facts | to_json }}", "rolec does not provide"},
		{"", "{{ (ansible_facts | combine({})).devices | default(1) }}", "does not provide the fact ansible_devices"},
		{"{getent: {database: passwd, key: bob}},", "", "could not be found in the database"},
	} {
		if report := run(t, shell.Apply, mustCompile(t, c.tasks, c.template)); !strings.Contains(report, c.want) {
			t.Errorf("%s%s: want %q in:\n%s", c.tasks, c.template, c.want, report)
		}
	}
}

func TestKnownFactsNeedNoProbe(t *testing.T) {
	for _, c := range []struct{ tasks, template, variable, want string }{
		{"", "{{ ansible_lsb.codename }} {{ ansible_distribution_version }} {{ ansible_python.version.major }}", "rolec_platform=ubuntu-24.04", "noble 24.04 3"},
		{"", "{{ ansible_distribution_version.split('.')[0] }} major", "rolec_platform=debian-13", "13 major"},
		{"", "{{ ansible_distribution_version.split('.')[0] }} major", "rolec_platform=el-9", "9 major"},
		{"", "{{ ansible_hostname }} {{ ansible_facts.hostname }}", "ansible_hostname=given", "given given"},
		{"", "{{ hostvars.c.ansible_facts.default_ipv4.address }} {{ hostvars.c.ansible_hostname }} {{ hostvars.b.ansible_system }}", "x=", "10.0.0.3 sea Linux"},
		{"", "{{ ansible_user is defined }} {{ ansible_facts.packages is defined }} {{ hostvars.b.ansible_port is defined }}", "x=", "False False False"},
	} {
		mustCompile(t, c.tasks, c.template, c.variable).Walk(func(step ir.Step) bool {
			if file, ok := step.(*ir.File); ok && file.Content != ir.Text(c.want) {
				t.Errorf("%s: got %#v, want %q", c.template, file.Content, c.want)
			} else if _, ok := step.(*ir.Probe); ok {
				t.Errorf("%s is probed", c.template)
			}
			return true
		})
	}
}

func TestOnlyWhatIsReadIsProbed(t *testing.T) {
	var probed []ir.Property
	mustCompile(t, "{service_facts: }, {setup: {filter: ansible_mem*}},", "{{ ansible_default_ipv4.address }} {{ ansible_memtotal_mb }}").Walk(func(step ir.Step) bool {
		if probe, ok := step.(*ir.Probe); ok {
			probed = append(probed, probe.Property)
		}
		return true
	})
	if diff := cmp.Diff([]ir.Property{ir.NodeRoute, ir.NodeMemory}, probed); diff != "" {
		t.Error(diff)
	}
}

func TestSingleValuesNeedNoDataLibrary(t *testing.T) {
	for template, want := range map[string]bool{
		"{{ ansible_hostname }} {{ ansible_default_ipv4.address }} {{ ansible_memtotal_mb // 2 }} {{ ansible_env.HOME }} {{ ansible_date_time.date }}": false,
		"{{ ansible_facts == {} }} {{ ['fqdn'] | difference(ansible_facts.keys()) }}":                                                                  false,
		"{% for name in ['a', 'b'] %}{{ name in packages }} {{ services[name] is defined }}{% endfor %}":                                               false,
		"{{ ansible_mounts | length }}": true,
	} {
		script, err := shell.Apply(mustCompile(t, "{package_facts: }, {service_facts: },", template, "rolec_platform=el-9"))
		testkit.Succeed(t, err)
		if got := strings.Contains(string(script), "library_awk="); got != want {
			t.Errorf("%s: the script has the library: %v", template, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ tasks, template, want string }{
		{"", "{{ ansible_devices is defined }}", "does not provide the fact ansible_devices"},
		{"", "{{ ansible_facts.local.x }}", "its key is ansible_local"},
		{"", "{{ ansible_eth0.pciid | default(1) }}", `does not provide the field "pciid"`},
		{"", "{{ ansible_facts.hostnmae }}", `did you mean "hostname"`},
		{"", "{{ ansible_distribution_version }}", "name a platform"},
		{"", "{{ hostvars.b.ansible_default_ipv4.address | default('') }}", "declare ansible_default_ipv4 in host_vars/b.yml"},
		{"", "{{ hostvars.b.ansible_env.HOME }}", "declare ansible_env in host_vars/b.yml"},
		{"", "{{ hostvars.b.ansible_facts.eth0 is defined }}", "declare ansible_eth0 in host_vars/b.yml"},
		{"{package_facts: },", "{{ hostvars.b.packages is defined }}", "known only on that host"},
		{"{package_facts: },", "{% for p in packages.curl %}{{ p.origin }}{% endfor %}", `does not provide the field "origin"`},
		{"", "{{ '/etc/passwd' is exists }}", "none of the project's own files"},
		{"", "{{ 'secrets/token' is file }}", "that is a secret"},
		{"{package_facts: {manager: apk}},", "", `cannot list the packages of "apk"`},
	} {
		_, problems := compile(t, c.tasks, c.template)
		if len(problems) != 1 || !strings.Contains(problems[0].Message+problems[0].Hint, c.want) {
			t.Errorf("%s%s: want one error with %q, got %v", c.tasks, c.template, c.want, problems)
		}
	}
}

func TestPythonIsTheOneThatAnsibleWouldUse(t *testing.T) {
	python := testkit.Need(t, "python3")
	want, err := exec.Command(python, "-c", "import sys; print(sys.executable, sys.version_info.minor, end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	const template = "{{ ansible_python.executable }} {{ ansible_python.version.minor }}"
	if got := run(t, shell.Apply, mustCompile(t, "", template, "ansible_python_interpreter="+python)); got != string(want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := run(t, shell.Apply, mustCompile(t, "", template, "ansible_python_interpreter=/no/python")); !strings.Contains(got, "has no Python") {
		t.Errorf("with no such interpreter: %s", got)
	}
}

func TestMain(m *testing.M) { testkit.WithoutAnsible(m) }
