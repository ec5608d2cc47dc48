package lower

import (
	"errors"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/wording"
)

// rolec's own settings. They describe a host, so they are read from its own
// variables and not from a play's or a role's.
const (
	platformVariable       = "rolec_platform"
	archVariable           = "rolec_arch"
	providerVariable       = "rolec_provider"
	butaneVariable         = "rolec_butane"
	cloudConfigVariable    = "rolec_cloud_config"
	networkConfigVariable  = "rolec_network_config"
	interfaceVariable      = "rolec_interface"
	cidrVariable           = "rolec_cidr"
	secretsVariable        = "rolec_secrets"
	restartsVariable       = "rolec_restarts"
	ignoreWarningsVariable = "rolec_ignore_warnings"
)

// The values of rolec_secrets.
const embedSecrets, deliverSecrets = "embed", "deliver"

var settingVariables = []string{
	platformVariable, archVariable, providerVariable, butaneVariable, cloudConfigVariable, networkConfigVariable,
	interfaceVariable, cidrVariable, secretsVariable, restartsVariable, ignoreWarningsVariable,
	imagesVariable, preinstalledVariable, reachableVariable, onlineOnlyVariable,
}

func (s *scope) checkSettingNames() {
	for _, candidate := range s.layers() {
		for name, node := range candidate.nodes {
			if strings.HasPrefix(name, "rolec_") && !slices.Contains(settingVariables, name) {
				s.Warn(diag.Warnf("unknown-setting", node.Pos, "rolec has no setting %q", name).
					WithHint("%s", wording.Hint(name, settingVariables, "its settings are "+strings.Join(settingVariables, ", "))))
			}
		}
	}
}

// checkSettingPlaces refuses rolec's settings where they would come too late to count.
func (s *scope) checkSettingPlaces() {
	for _, name := range settingVariables {
		if all := s.definitions(name); len(all) > 0 && all[0].Origin != "inventory" && all[0].Origin != "extra vars" {
			s.report(all[0].Pos, diag.Errorf(all[0].Pos, "%s describes a host, so it cannot be set in %s", name, all[0].Origin).
				WithHint("set it in the inventory, in group_vars or host_vars, or with -e"))
		}
	}
}

// settingNode returns the definition of a setting that wins, or nil.
func (s *scope) settingNode(variable string) *yaml.Node {
	s.noteRead(variable)
	for _, candidate := range s.layers() {
		if node := candidate.nodes[variable]; node != nil {
			return node
		}
	}
	return nil
}

// setting returns a setting as text, which is empty if it is not set.
func (s *scope) setting(variable string) (string, error) {
	switch v, set := s.Variable(variable); {
	case !set || v == value.None{}:
		return "", nil
	case v == value.Bool(false): // YAML reads a bare off so.
		return "off", nil
	default:
		text, err := value.KnownText(v, variable)
		if err != nil {
			return "", value.At(s.definition(variable), err)
		}
		return text, nil
	}
}

// choose returns a setting that is one of choices, or that is empty if it is optional.
func (s *scope) choose(variable string, optional bool, choices ...string) (string, error) {
	text, err := s.setting(variable)
	if err == nil && !slices.Contains(choices, text) && (text != "" || !optional) {
		err = diag.Errorf(s.definition(variable), "%s cannot be %q", variable, text).
			WithHint("%s", wording.Hint(text, choices, "use one of: "+strings.Join(choices, ", ")))
	}
	return text, err
}

func (s *scope) describeMachine() (facts.Machine, error) {
	name, platformErr := s.choose(platformVariable, false, platform.Names()...)
	arch, archErr := s.choose(archVariable, false, slices.Sorted(maps.Keys(platform.Machines))...)
	found, _ := platform.Find(name)
	return facts.Machine{Host: s.owner.Name, Platform: found, Arch: arch}, errors.Join(platformErr, archErr)
}

// readPolicies fills in the settings that say how a host's program is checked and shipped.
func (s *scope) readPolicies(host *ir.Host) error {
	provider, providerErr := s.choose(providerVariable, true, platform.ProviderNames()...)
	secrets, secretsErr := s.choose(secretsVariable, true, embedSecrets, deliverSecrets)
	restarts, restartsErr := s.choose(restartsVariable, true, "warn", "infer", "off")
	ignored, ignoredErr := s.ignoredWarnings()
	host.Provider, host.ProviderPos = provider, s.definition(providerVariable)
	s.secretsSetting, host.IgnoredWarnings = secrets, ignored
	host.Restarts = map[string]ir.Restarts{"infer": ir.RestartsInfer, "off": ir.RestartsOff}[restarts]
	return errors.Join(providerErr, secretsErr, restartsErr, ignoredErr)
}

// listSetting returns the items of a setting that is a list, and where each is written.
func (s *scope) listSetting(variable, item string) ([]value.Value, []diag.Pos, error) {
	node := s.settingNode(variable)
	if node.IsNull() {
		return nil, nil, nil
	}
	all, err := s.finish(node)
	if err != nil {
		return nil, nil, value.At(node.Pos, err)
	}
	list, isList := all.(*value.List)
	if value.IsSecret(all) {
		return nil, nil, value.At(node.Pos, value.NotKnown(all, variable))
	} else if !isList {
		return nil, nil, diag.Errorf(node.Pos, "%s must be a list", variable).WithHint(`start each %s with "- "`, item)
	}
	places := slices.Repeat([]diag.Pos{node.Pos}, list.Len())
	if len(node.Items) == list.Len() {
		for i, written := range node.Items {
			places[i] = written.Pos
		}
	}
	return list.Items(), places, nil
}

func (s *scope) ignoredWarnings() ([]ir.IgnoredWarning, error) {
	items, places, err := s.listSetting(ignoreWarningsVariable, "warning")
	var ignored []ir.IgnoredWarning
	for i, item := range items {
		if text, isText := item.(value.String); isText {
			ignored = append(ignored, ir.IgnoredWarning{Text: string(text), Pos: places[i]})
		} else {
			err = errors.Join(err, diag.Errorf(places[i], "each item of %s must be a text", ignoreWarningsVariable).WithHint("put it in quotes"))
		}
	}
	return ignored, err
}

var interfaceName = regexp.MustCompile(`^[^\s/]{1,15}$`)

// readAddressChoice fills in which of a machine's addresses is its ansible_host.
func (s *scope) readAddressChoice(address *ir.Identity) error {
	name, nameErr := s.setting(interfaceVariable)
	if name != "" && !interfaceName.MatchString(name) {
		nameErr = diag.Errorf(s.definition(interfaceVariable), "%q cannot be the name of an interface", name).WithHint("give it as ip link shows it, such as eth1")
	}
	cidr, cidrErr := s.setting(cidrVariable)
	if prefix, err := netip.ParsePrefix(cidr); err == nil {
		cidr = prefix.Masked().String()
	} else if cidr != "" {
		cidrErr = diag.Errorf(s.definition(cidrVariable), "%q is not a range of addresses", cidr).WithHint("write it as in 10.0.0.0/16")
	}
	address.Interface, address.CIDR = name, cidr
	return errors.Join(nameErr, cidrErr)
}
