package lower

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/shlex"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// sshUser is as strict as ir.IsAddress, for the same reason.
var sshUser = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_][\pL\pN_.@+-]*(\\[\pL\pN_.-]+)?$`) })

// connectionSetting is one value of a connection. No message quotes it, as it may be a secret.
type connectionSetting struct {
	name, text string
	pos        diag.Pos
	secret     bool
}

func (c connectionSetting) refuse(problem, remedy string) error {
	return diag.Errorf(c.pos, "%s %s", c.name, problem).WithHint("%s", remedy)
}

// readConnection fills in the way to the host. It reads no password, as a rollout sends none.
func (s *scope) readConnection(connection *ir.Connection) error {
	var problems []error
	// As in Ansible, the first of the variables wins, and then come the keyword and ansible.cfg.
	read := func(keyword *yaml.Node, configured config.Text, variables ...string) connectionSetting {
		found := connectionSetting{name: variables[len(variables)-1], pos: s.host.Pos}
		var err error
		found.secret = s.tracking(func() {
			for _, name := range variables {
				if found.text, err = s.setting(name); found.text != "" || err != nil {
					if at := s.definition(name); at.IsValid() {
						found.name, found.pos = name, at
					}
					return
				}
			}
			if found.text, err = s.text(keyword, found.name); found.text != "" {
				found.pos = keyword.Pos
			}
		}).any()
		// An empty variable takes back the options of ssh that are configured.
		isOptions := strings.HasSuffix(found.name, "_args")
		if emptied := isOptions && s.settingNode(found.name) != nil; found.text == "" && configured.Text != "" && !emptied {
			found.text, found.pos = configured.Text, cmp.Or(configured.Pos, found.pos)
			found.secret = configured.FromEnvironment && isOptions
		}
		if found.secret && found.text != "" {
			connection.Secret = append(connection.Secret, found.text)
		}
		problems = append(problems, err)
		return found
	}
	must := func(holds bool, setting connectionSetting, problem, remedy string) {
		if !holds && setting.text != "" {
			problems = append(problems, setting.refuse(problem, remedy))
		}
	}

	method := read(s.keyword(playbook.BecomeMethod), config.Text{}, "ansible_become_method")
	must(strings.TrimPrefix(method.text, "ansible.builtin.") == "sudo", method, "is not sudo, the only way in which a rollout becomes root", "use sudo, or log in as root")
	kind := read(nil, config.Text{}, "ansible_connection")
	plugin := strings.TrimPrefix(kind.text, "ansible.builtin.")
	if connection.Local = plugin == "local"; connection.Local {
		return errors.Join(problems...)
	}
	must(slices.Contains([]string{"ssh", "smart", "paramiko", "paramiko_ssh"}, plugin), kind, "is neither ssh nor local", "build apply.sh, and deliver it by other means")

	s.meet(config.Connecting)
	var address connectionSetting
	switch {
	case s.member.is(s.host): // Each of a group's machines has its own.
	case s.settingNode("ansible_ssh_host") != nil: // It always has a value, if only the host's name.
		address = read(nil, config.Text{}, "ansible_ssh_host")
	default:
		address = read(nil, config.Text{}, "ansible_host")
	}
	must(ir.IsAddress(address.text), address, "is not the name or the address of a host", "set ansible_host to one; options go in ansible_ssh_common_args")
	user := read(s.keyword(playbook.RemoteUser), config.Text{}, "ansible_ssh_user", "ansible_user")
	must(sshUser().MatchString(user.text), user, "is not the name of a user", "give the name alone; options go in ansible_ssh_common_args")
	port := read(s.keyword(playbook.Port), config.Text{}, "ansible_ssh_port", "ansible_port")
	number, err := strconv.ParseUint(port.text, 10, 16)
	must(err == nil && number > 0, port, "is not a port", "give a number from 1 to 65535")
	key := read(nil, s.Config.KeyFile, "ansible_ssh_private_key_file", "ansible_private_key_file")
	connection.Address, connection.User, connection.Port = address.text, user.text, port.text
	connection.KeyFile = config.Expand(s.Root, key.text)

	addOptions := func(configured config.Text, name string) {
		given := read(nil, configured, name)
		options, err := shlex.Split(given.text)
		must(err == nil, given, "has a quote that is never closed", "quote its words as for a shell")
		must(areSSHOptions(options), given, "holds a word that is no option for connecting", "keep to options such as -o, -J, -F and -i, each with its value")
		if connection.Options = append(connection.Options, options...); given.secret {
			connection.Secret = append(connection.Secret, slices.DeleteFunc(options, func(word string) bool { return len(word) <= len("-o") })...)
		}
	}
	// ssh takes the first value of an option, and this is Ansible's order.
	addOptions(s.Config.SSHArgs, "ansible_ssh_args")
	checking := read(nil, config.Text{Text: strconv.FormatBool(s.Config.ChecksHostKeys)}, "ansible_ssh_host_key_checking", "ansible_host_key_checking")
	checks, err := value.Boolean(value.String(checking.text))
	if must(err == nil, checking, "is not a boolean", "write true or false"); err == nil && !checks {
		connection.Options = append(connection.Options, "-o", "StrictHostKeyChecking=no")
	}
	if timeout := read(nil, s.Config.Timeout, "ansible_ssh_timeout"); timeout.text != "" {
		_, err := strconv.ParseUint(timeout.text, 10, 31)
		must(err == nil, timeout, "is not a whole number of seconds", "write it as 30")
		connection.Options = append(connection.Options, "-o", "ConnectTimeout="+timeout.text)
	}
	addOptions(s.Config.CommonArgs, "ansible_ssh_common_args")
	addOptions(s.Config.ExtraSSHArgs, "ansible_ssh_extra_args")
	return errors.Join(problems...)
}

// sshOption matches a word of ssh's options that leave it running one command on
// plain streams. Its group is a last option that takes a value, and all that follows.
var sshOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^-[46AaCgKkMqTvXxYy]*([BbcDEeFIiJLlmoPpRSw].*)?$`)
})

// areSSHOptions is false for words of which ssh would take one for the host, or
// that would keep the script from its input.
func areSSHOptions(words []string) bool {
	for i := 0; i < len(words); i++ {
		match := sshOption().FindStringSubmatch(words[i])
		if match == nil || words[i] == "-" {
			return false
		}
		if len(match[1]) == 1 {
			if i++; i == len(words) {
				return false
			}
		}
	}
	return true
}
