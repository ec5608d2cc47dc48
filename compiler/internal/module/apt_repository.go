package module

import (
	"path"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
)

const aptSourcesFolder = "/etc/apt/sources.list.d/"

func init() {
	register(&Module{
		Name: "apt_repository",
		Options: options("repo state filename mode", aptIndexOptions,
			// These are only for a PPA, and for Ansible's own needs.
			"codename validate_certs install_python_apt"),
		Withheld: []string{"sources_added", "sources_removed", "diff"},
		Lower:    lowerAptRepository,
	})
}

func lowerAptRepository(c *Call) {
	c.needManager(platform.Apt)
	if !c.Require("repo") || c.Shaped("repo") == nil {
		return
	}
	line := c.settled("repo", c.textOr("repo", ""))
	source := &ir.AptSource{Line: line, Absent: c.absent(), Mode: c.Mode("mode")}
	name := c.Text("filename")
	if text, known := ir.Known(line); known {
		text, _, _ = strings.Cut(text, "#")
		words := strings.Fields(text)
		source.Line = ir.Text(strings.Join(words, " "))
		if strings.HasPrefix(text, "ppa:") {
			c.Reject("repo", "rolec cannot look up a PPA", "use deb822_repository, with the address and the signing key that the PPA's page shows")
		} else if len(words) < 3 || words[0] != "deb" && words[0] != "deb-src" {
			c.Report("repo", value.Raise("the repository is not a line for sources.list").WithHint(`write it as "deb URL SUITE COMPONENT"`))
		} else if name == nil {
			name = ir.Text(sourceFileName(text))
		}
	} else if name == nil && !source.Absent {
		c.Reject("repo", "the name of the file cannot be made from a line that is known only on the node", `add "filename:"`)
	}
	if name != nil && !source.Absent {
		if known, _ := ir.Known(name); !path.IsAbs(known) {
			name = ir.Concat(ir.Text(aptSourcesFolder), name)
		}
		source.Path = ir.Concat(name, ir.Text(".list"))
	}
	if c.Bool("update_cache", true) {
		source.Refresh = c.aptIndex()
	}
	c.Emit(source)
	c.Return("repo", c.Unknown(line))
	c.Return("state", value.String(c.String("state", "present")))
}

var (
	sourceAddress  = regexp.MustCompile(`^\s*\S+\s+(?:\[[^]]*\]\s*)?(?:\w+://)?(?:[^\s@]*@)?(\S*)`)
	alphanumerical = regexp.MustCompile(`[a-zA-Z0-9]+`)
)

// sourceFileName names a source after the host and path of its address.
func sourceFileName(line string) string {
	match := sourceAddress.FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	return strings.Join(alphanumerical.FindAllString(match[1], -1), "_")
}
