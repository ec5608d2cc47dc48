package module

import (
	"path"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

const aptSourcesFolder = "/etc/apt/sources.list.d/"

func init() {
	register(&Module{
		Name: "apt_repository",
		Options: options("repo state filename mode", aptIndexOptions,
			// These are only for a PPA, and for Ansible's own needs.
			"codename validate_certs install_python_apt"),
		Unsupported: []string{"sources_added", "sources_removed", "diff"},
		Lower:       lowerAptRepository,
	})
}

func lowerAptRepository(c *Call) {
	c.needManager(platform.Apt)
	if !c.Require("repo") || c.Shaped("repo") == nil {
		return
	}
	line := c.textOr("repo", "")
	source := &ir.AptSource{Line: c.settled("repo", line), Absent: c.absent(), Mode: c.Mode("mode")}
	c.Return("repo", c.Unknown(source.Line))
	text, _, _ := strings.Cut(outline(line), "#")
	if strings.HasPrefix(text, "ppa:") {
		c.Decline("repo", "rolec cannot look up a PPA", "use deb822_repository, with the address and the signing key that the PPA's page shows")
		return
	}
	if words := strings.Fields(text); !strings.Contains(text, gap) && (len(words) < 3 || words[0] != "deb" && words[0] != "deb-src") {
		c.Report("repo", value.Raise("the repository is not a line for sources.list").WithHint(`write it as "deb URL SUITE COMPONENT"`))
		return
	}
	if !source.Absent {
		source.Path = c.sourcePath(text)
	}
	if c.Bool("update_cache", true) {
		source.Refresh = c.aptIndex()
	}
	c.Emit(source)
	c.Return("state", value.String(c.String("state", "present")))
}

var (
	sourceAddress  = regexp.MustCompile(`^\s*\S+\s+(?:\[[^]]*\]\s*)?(?:\w+://)?(?:[^\s@]*@)?(\S*)`)
	alphanumerical = regexp.MustCompile(`[a-zA-Z0-9]+`)
)

// sourcePath returns the file for a new line, which is named after the host and
// path of its address unless the task names it.
func (c *Call) sourcePath(line string) ir.Expr {
	name := c.Text("filename")
	if name == nil {
		match := sourceAddress.FindStringSubmatch(line)
		if match == nil || strings.Contains(match[1], gap) || strings.HasPrefix(line, gap) {
			c.Decline("repo", "the file cannot be named after an address that is known only on the node", `add "filename:"`)
			return nil
		}
		name = ir.Text(strings.Join(alphanumerical.FindAllString(match[1], -1), "_"))
	}
	if !path.IsAbs(outline(name)) {
		name = ir.Concat(ir.Text(aptSourcesFolder), name)
	}
	return ir.Concat(name, ir.Text(".list"))
}
