// Package settings reads rolec's own variables, such as rolec_platform, and checks
// their values. They describe a host, so they come from its own variables and not
// from a play's or a role's. A new one is a name here, and a line in the function
// that fills in the part of the program that it belongs to.
package settings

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

// The names of the settings.
const (
	Platform               = "rolec_platform"
	Arch                   = "rolec_arch"
	providerVariable       = "rolec_provider"
	Butane                 = "rolec_butane"
	CloudConfig            = "rolec_cloud_config"
	NetworkConfig          = "rolec_network_config"
	Certificates           = "rolec_certificates"
	interfaceVariable      = "rolec_interface"
	cidrVariable           = "rolec_cidr"
	secretsVariable        = "rolec_secrets"
	restartsVariable       = "rolec_restarts"
	ignoreWarningsVariable = "rolec_ignore_warnings"
)

// Prepare is no setting of a host, but a variable of a task on the controller. It says whether "rolec prepare" runs that.
const Prepare = "rolec_prepare"

// Boot is a variable of a task, a block or an include. If false, it leaves that out of boot configs.
const Boot = "rolec_boot"

// NodeDownloads is a variable of a task on the controller too. It lists the starts of URLs that nodes may download in the controller's place, whatever that takes.
const NodeDownloads = "rolec_node_downloads"

// ReadNodeDownloads returns those.
func ReadNodeDownloads(v Variables) (prefixes []string, err error) {
	items, places, err := List(v, NodeDownloads, "URL")
	for i, item := range items {
		if text, _ := item.(value.String); strings.Contains(string(text), "://") {
			prefixes = append(prefixes, string(text))
		} else {
			err = errors.Join(err, diag.Errorf(places[i], "each item of %s must be the start of a URL, and no secret", NodeDownloads).
				WithHint("write it as in https://files.example/releases/"))
		}
	}
	return prefixes, err
}

// Delivery is the value of rolec_secrets. It is empty if that is not set.
type Delivery string

// The ways in which secrets reach a host.
const (
	Embed   Delivery = "embed"
	Deliver Delivery = "deliver"
)

// Names lists the settings.
var Names = []string{
	Platform, Arch, providerVariable, Butane, CloudConfig, NetworkConfig,
	interfaceVariable, cidrVariable, secretsVariable, restartsVariable, ignoreWarningsVariable,
	imagesVariable, preinstalledVariable, reachableVariable, onlineOnlyVariable, packagesVariable, repositoriesVariable, repositoryKeysVariable,
	Certificates,
}

// IsChoice reports whether a variable is a setting that takes one of a few words, and so is no secret.
func IsChoice(name string) bool {
	return slices.Contains([]string{Platform, Arch, providerVariable, secretsVariable, restartsVariable}, name)
}

// CheckName returns a warning for a variable that only looks like a setting, and otherwise nil.
func CheckName(name string, pos diag.Pos) error {
	if !strings.HasPrefix(name, "rolec_") || slices.Contains(Names, name) || name == Prepare || name == NodeDownloads {
		return nil
	}
	return diag.Warnf("unknown-setting", pos, "rolec has no setting %q", name).
		WithHint("%s", wording.Hint(name, Names, "its settings are "+strings.Join(Names, ", ")))
}

// Variables is those of one host.
type Variables interface {
	Variable(name string) (value.Value, bool)
	// Node returns the written definition that wins, or nil. Pos returns where the value comes from.
	Node(name string) *yaml.Node
	Pos(name string) diag.Pos
	// Finish renders a value all the way down.
	Finish(*yaml.Node) (value.Value, error)
	// ReadsSecret calls read, and reports whether that has read one.
	ReadsSecret(read func()) bool
}

// Text returns a setting as text, which is empty if it is not set.
func Text(v Variables, variable string) (string, error) {
	switch given, set := v.Variable(variable); {
	case !set || given == value.None{}:
		return "", nil
	case given == value.Bool(false): // YAML reads a bare off so.
		return "off", nil
	default:
		text, err := value.KnownText(given, variable)
		if err != nil {
			return "", value.At(v.Pos(variable), err)
		}
		return text, nil
	}
}

// choose returns a setting that is one of choices, or that is empty if it is optional.
func choose(v Variables, variable string, optional bool, choices ...string) (string, error) {
	text, err := Text(v, variable)
	if err == nil && !slices.Contains(choices, text) && (text != "" || !optional) {
		err = diag.Errorf(v.Pos(variable), "%s cannot be %q", variable, text).
			WithHint("%s", wording.Hint(text, choices, "use one of: "+strings.Join(choices, ", ")))
	}
	return text, err
}

// Machine returns what the settings say of a host before it runs.
func Machine(v Variables, host string) (facts.Machine, error) {
	name, platformErr := choose(v, Platform, false, platform.Names()...)
	arch, archErr := choose(v, Arch, false, slices.Sorted(maps.Keys(platform.Machines))...)
	found, _ := platform.Find(name)
	return facts.Machine{Host: host, Platform: found, Arch: arch}, errors.Join(platformErr, archErr)
}

// ReadPolicies fills in the settings that say how a host's program is checked and shipped.
func ReadPolicies(v Variables, host *ir.Host) (Delivery, error) {
	provider, providerErr := choose(v, providerVariable, true, platform.ProviderNames()...)
	secrets, secretsErr := choose(v, secretsVariable, true, string(Embed), string(Deliver))
	restarts, restartsErr := choose(v, restartsVariable, true, "warn", "infer", "off")
	ignored, ignoredErr := ignoredWarnings(v)
	host.Provider, host.ProviderPos = provider, v.Pos(providerVariable)
	host.IgnoredWarnings = ignored
	host.Restarts = map[string]ir.Restarts{"infer": ir.RestartsInfer, "off": ir.RestartsOff}[restarts]
	return Delivery(secrets), errors.Join(providerErr, secretsErr, restartsErr, ignoredErr)
}

// List returns the items of a setting that is a list, and where each is written.
func List(v Variables, variable, item string) ([]value.Value, []diag.Pos, error) {
	node := v.Node(variable)
	if node.IsNull() {
		return nil, nil, nil
	}
	all, err := v.Finish(node)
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

func ignoredWarnings(v Variables) ([]ir.IgnoredWarning, error) {
	items, places, err := List(v, ignoreWarningsVariable, "warning")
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

// ReadAddressChoice fills in which of a machine's addresses is its ansible_host.
func ReadAddressChoice(v Variables, address *ir.Identity) error {
	name, nameErr := Text(v, interfaceVariable)
	if name != "" && !interfaceName.MatchString(name) {
		nameErr = diag.Errorf(v.Pos(interfaceVariable), "%q cannot be the name of an interface", name).WithHint("give it as ip link shows it, such as eth1")
	}
	cidr, cidrErr := Text(v, cidrVariable)
	if prefix, err := netip.ParsePrefix(cidr); err == nil {
		cidr = prefix.Masked().String()
	} else if cidr != "" {
		cidrErr = diag.Errorf(v.Pos(cidrVariable), "%q is not a range of addresses", cidr).WithHint("write it as in 10.0.0.0/16")
	}
	address.Interface, address.CIDR = name, cidr
	return errors.Join(nameErr, cidrErr)
}
