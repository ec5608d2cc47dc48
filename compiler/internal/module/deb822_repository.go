package module

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

const (
	aptKeysFolder = "/etc/apt/keyrings"

	deb822Switches = "allow_downgrade_to_insecure allow_insecure allow_weak by_hash check_date check_valid_until enabled pdiffs trusted"
	deb822Lists    = "architectures components languages suites targets types uris"
)

func init() {
	register(&Module{
		Name:        "deb822_repository",
		Options:     options("name state mode signed_by date_max_future inrelease_path install_python_debian", deb822Switches, deb822Lists),
		Unsupported: []string{"secontext"},
		Lower:       lowerDeb822Repository,
	})
}

var (
	slugBreak = regexp.MustCompile(`[_\s]+`)
	notInSlug = regexp.MustCompile(`[^a-z0-9-]+`)
)

func lowerDeb822Repository(c *Call) {
	c.needManager(platform.Apt)
	c.Require("name")
	name := c.String("name", "")
	slug := notInSlug.ReplaceAllString(slugBreak.ReplaceAllString(strings.ToLower(name), "-"), "")
	dest, keyStem := ir.Text(aptSourcesFolder+slug+".sources"), ir.Text(aptKeysFolder+"/"+slug)
	c.Return("dest", value.String(dest))
	c.Unsupported("key_filename")
	if c.absent() {
		c.Emit(&ir.Remove{Path: dest}, &ir.Remove{Path: keyStem + ".asc"}, &ir.Remove{Path: keyStem + ".gpg"})
		c.Return("repo", value.None{})
		return
	}
	fields := map[string]ir.Expr{
		"name": ir.Text(name), "types": ir.Text("deb"), "signed_by": c.signedBy(keyStem),
		"date_max_future": c.numeral("date_max_future"), "inrelease_path": c.Text("inrelease_path"),
	}
	c.addSwitches(fields, deb822Switches, "yes", "no")
	c.addLists(fields, deb822Lists, " ")
	for _, kind := range c.Strings("types") {
		if kind != "deb" && kind != "deb-src" {
			c.Report("types", value.Raise("%q is not a type of source", kind).WithHint("use deb or deb-src"))
		}
	}
	content := settingLines(fields, func(option string, text ir.Expr) ir.Expr {
		if known, ok := ir.Known(text); !ok || known != "" && known[0] != '\n' {
			text = ir.Concat(ir.Text(" "), text)
		}
		return ir.Concat(ir.Text(deb822Label(option)+":"), text)
	})
	c.Emit(&ir.File{Path: dest, Content: content, Attributes: ir.Attributes{Mode: cmp.Or[ir.Expr](c.Mode("mode"), ir.Text("0644"))}})
	c.Return("repo", c.Unknown(content))
	c.describePath(dest)
}

func deb822Label(option string) string {
	if label, ok := map[string]string{"name": "X-Repolib-Name", "uris": "URIs"}[option]; ok {
		return label
	}
	words := strings.Split(option, "_")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "-")
}

// signedBy reads a key's URL, path, fingerprint or text, and returns what names it to apt.
func (c *Call) signedBy(keyStem ir.Expr) ir.Expr {
	key := c.shapedText("signed_by")
	start := outline(key)
	switch {
	case key == nil || strings.HasPrefix(start, "/"):
		return key
	case downloadable.MatchString(start):
		file := &ir.KeyFile{URL: key, Stem: keyStem, Written: c.Output("key_filename", ir.String)}
		c.Emit(file)
		return file.Written
	}
	text := c.String("signed_by", "")
	if !strings.Contains(text, "\n") {
		return ir.Text(text)
	}
	var folded strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		folded.WriteString("\n    " + cmp.Or(strings.TrimSpace(line), "."))
	}
	return ir.Text(folded.String())
}
