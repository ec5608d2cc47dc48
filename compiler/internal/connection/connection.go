// Package connection reads how a rollout reaches a host: its address, its user and
// the options for ssh. Each may come from a variable, a keyword or ansible.cfg.
//
// All of it ends up on the command line of ssh, so a word that ssh could take for
// something else is refused. No password is read, as a rollout sends none.
package connection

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
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/shlex"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// sshUser is as strict as ir.IsAddress, for the same reason.
var sshUser = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_][\pL\pN_.@+-]*(\\[\pL\pN_.-]+)?$`) })

// Play is the variables and keywords of one host in one play.
type Play interface {
	settings.Variables
	// Keyword returns the use of one that counts, or nil. Text renders that.
	Keyword(playbook.Setting) *yaml.Node
	Text(node *yaml.Node, what string) (string, error)
}

// Host is whom a connection is for.
type Host struct {
	Pos diag.Pos
	// AnyMember says that it stands for a group, each of whose machines has its own address.
	AnyMember bool
}

// Read returns the way to a host. A path in it starts from root.
func Read(host Host, play Play, configured *config.Config, root project.Path) (ir.Connection, error) {
	r := &reader{host: host, play: play}
	method := r.read(play.Keyword(playbook.BecomeMethod), config.Text{}, "ansible_become_method")
	r.must(strings.TrimPrefix(method.text, "ansible.builtin.") == "sudo", method,
		"is not sudo, the only way in which a rollout becomes root", "use sudo, or log in as root")
	kind := r.read(nil, config.Text{}, "ansible_connection")
	plugin := strings.TrimPrefix(kind.text, "ansible.builtin.")
	r.Local = plugin == "local"
	if !r.Local {
		r.must(slices.Contains([]string{"ssh", "smart", "paramiko", "paramiko_ssh"}, plugin), kind,
			"is neither ssh nor local", "build apply.sh, and deliver it by other means")
		r.readLogin()
		key := r.read(nil, configured.KeyFile, "ansible_ssh_private_key_file", "ansible_private_key_file")
		r.KeyFile = config.Expand(root, key.text)
		r.readOptions(configured)
	}
	return r.Connection, errors.Join(r.problems...)
}

// reader fills in a connection, and goes on after each problem.
type reader struct {
	ir.Connection
	host     Host
	play     Play
	problems []error
}

// setting is one value of a connection. No message quotes it, as it may be a secret.
type setting struct {
	name, text string
	pos        diag.Pos
	secret     bool
}

func (r *reader) must(holds bool, given setting, problem, remedy string) {
	if !holds && given.text != "" {
		r.problems = append(r.problems, diag.Errorf(given.pos, "%s %s", given.name, problem).WithHint("%s", remedy))
	}
}

// read finds a setting. As in Ansible, the first of the variables wins, and then come the keyword and ansible.cfg.
func (r *reader) read(keyword *yaml.Node, configured config.Text, variables ...string) setting {
	var found setting
	var err error
	secret := r.play.ReadsSecret(func() { found, err = r.inPlay(keyword, variables) })
	found.secret = secret
	r.problems = append(r.problems, err)

	// An empty variable takes back the options of ssh that are configured.
	isOptions := strings.HasSuffix(found.name, "_args")
	emptied := isOptions && r.play.Node(found.name) != nil
	if found.text == "" && configured.Text != "" && !emptied {
		found.text, found.pos = configured.Text, cmp.Or(configured.Pos, found.pos)
		found.secret = configured.FromEnvironment && isOptions
	}
	if found.secret && found.text != "" {
		r.Secret = append(r.Secret, found.text)
	}
	return found
}

func (r *reader) inPlay(keyword *yaml.Node, variables []string) (found setting, err error) {
	found = setting{name: variables[len(variables)-1], pos: r.host.Pos}
	for _, name := range variables {
		found.text, err = settings.Text(r.play, name)
		if found.text == "" && err == nil {
			continue
		}
		if at := r.play.Pos(name); at.IsValid() {
			found.name, found.pos = name, at
		}
		return found, err
	}
	found.text, err = r.play.Text(keyword, found.name)
	if found.text != "" {
		found.pos = keyword.Pos
	}
	return found, err
}

func (r *reader) readLogin() {
	const elsewhere = "options go in ansible_ssh_common_args"
	var address setting
	switch {
	case r.host.AnyMember:
	case r.play.Node("ansible_ssh_host") != nil: // It always has a value, if only the host's name.
		address = r.read(nil, config.Text{}, "ansible_ssh_host")
	default:
		address = r.read(nil, config.Text{}, "ansible_host")
	}
	r.must(ir.IsAddress(address.text), address, "is not the name or the address of a host", "set ansible_host to one; "+elsewhere)
	user := r.read(r.play.Keyword(playbook.RemoteUser), config.Text{}, "ansible_ssh_user", "ansible_user")
	r.must(sshUser().MatchString(user.text), user, "is not the name of a user", "give the name alone; "+elsewhere)
	port := r.read(r.play.Keyword(playbook.Port), config.Text{}, "ansible_ssh_port", "ansible_port")
	number, err := strconv.ParseUint(port.text, 10, 16)
	r.must(err == nil && number > 0, port, "is not a port", "give a number from 1 to 65535")
	r.Address, r.User, r.Port = address.text, user.text, port.text
}

// readOptions keeps to Ansible's order, since ssh takes the first value of an option.
func (r *reader) readOptions(configured *config.Config) {
	r.addOptions(configured.SSHArgs, "ansible_ssh_args")
	byDefault := config.Text{Text: strconv.FormatBool(configured.ChecksHostKeys)}
	checking := r.read(nil, byDefault, "ansible_ssh_host_key_checking", "ansible_host_key_checking")
	checks, err := value.Boolean(value.String(checking.text))
	r.must(err == nil, checking, "is not a boolean", "write true or false")
	if err == nil && !checks {
		r.Options = append(r.Options, "-o", "StrictHostKeyChecking=no")
	}
	if timeout := r.read(nil, configured.Timeout, "ansible_ssh_timeout"); timeout.text != "" {
		_, err := strconv.ParseUint(timeout.text, 10, 31)
		r.must(err == nil, timeout, "is not a whole number of seconds", "write it as 30")
		r.Options = append(r.Options, "-o", "ConnectTimeout="+timeout.text)
	}
	r.addOptions(configured.CommonArgs, "ansible_ssh_common_args")
	r.addOptions(configured.ExtraSSHArgs, "ansible_ssh_extra_args")
}

func (r *reader) addOptions(configured config.Text, variable string) {
	given := r.read(nil, configured, variable)
	options, err := shlex.Split(given.text)
	r.must(err == nil, given, "has a quote that is never closed", "quote its words as for a shell")
	r.must(areSSHOptions(options), given, "holds a word that is no option for connecting", "keep to options such as -o, -J, -F and -i, each with its value")
	r.Options = append(r.Options, options...)
	if given.secret {
		r.Secret = append(r.Secret, slices.DeleteFunc(options, func(word string) bool { return len(word) <= len("-o") })...)
	}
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
			i++
			if i == len(words) {
				return false
			}
		}
	}
	return true
}
