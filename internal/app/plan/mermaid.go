package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// Picture is what some hosts have in common.
type Picture struct {
	hosts, roles []string
	edges        []edge
}

// PictureOf returns all that a chart shows of one host.
func PictureOf(p *ir.Program) Picture {
	graph := wiring.Of(p)
	return Picture{[]string{p.Host.Name}, roleOrder(graph), worthDrawing(edgesOf(graph))}
}

// Mermaid returns a flowchart with a box for each kind of host. It holds the
// order of the roles, and the way from files over handlers to units.
func Mermaid(hosts []Picture) string {
	var pictures []*Picture
	for _, own := range hosts {
		at := slices.IndexFunc(pictures, func(other *Picture) bool {
			return slices.Equal(other.roles, own.roles) && slices.Equal(other.edges, own.edges)
		})
		if at < 0 {
			at, pictures = len(pictures), append(pictures, &Picture{roles: own.roles, edges: own.edges})
		}
		pictures[at].hosts = append(pictures[at].hosts, own.hosts...)
	}
	c := chart{}
	c.WriteString("%%{init: {\"flowchart\": {\"wrappingWidth\": 900, \"nodeSpacing\": 14}}}%%\nflowchart LR\n")
	for _, picture := range pictures {
		c.draw(picture)
	}
	return c.String()
}

// worthDrawing leaves out health checks, and the start of a unit that the same cause restarts.
func worthDrawing(edges []edge) []edge {
	return slices.DeleteFunc(slices.Clone(edges), func(e edge) bool {
		return e.isCheck || e.Action == wiring.Start && slices.ContainsFunc(edges, func(other edge) bool {
			return other.Cause == e.Cause && other.Unit == e.Unit && other.Action == wiring.Restart
		})
	})
}

// byFolder puts the files of one folder on one line.
func byFolder(causes []string) []string {
	var lines, folders []string
	for _, cause := range causes {
		folder, name := path.Split(cause)
		if at := slices.Index(folders, folder); at >= 0 && path.IsAbs(cause) && len(lines[at])+len(name) < lineWidth {
			lines[at] += ", " + name
			continue
		} else if at >= 0 {
			folders[at] = "" // That line is full.
		}
		lines, folders = append(lines, cause), append(folders, folder)
	}
	return lines
}

// chart names its nodes by number, so that users' text is only ever in labels.
type chart struct {
	strings.Builder
	nodes int
	// known holds the nodes and arrows of the present box.
	known map[string]string
}

// The shapes of nodes.
const (
	rolesShape   = `("%s")`
	filesShape   = `["%s"]`
	handlerShape = `(["%s"])`
	unitShape    = `[["%s"]]`
	machineShape = `{{"%s"}}`
)

const (
	hostsShown = 4
	linesShown = 12
	lineWidth  = 80
)

func (c *chart) node(shape string, lines ...string) string {
	labels := lists.Map(wording.Shortened(lines, linesShown), label)
	key := fmt.Sprintf("%s%q", shape, lines)
	if c.known[key] == "" {
		c.nodes++
		c.known[key] = fmt.Sprint("n", c.nodes)
		fmt.Fprintf(c, "    %s"+shape+"\n", c.known[key], strings.Join(labels, "<br>"))
	}
	return c.known[key]
}

func (c *chart) arrow(from, words, to string, may bool) {
	shaft := "-->"
	if may {
		shaft = "-.->"
	}
	if words != "" {
		shaft += "|" + words + "|"
	}
	if line := fmt.Sprintf("    %s %s %s\n", from, shaft, to); c.known[line] == "" {
		c.known[line] = line
		c.WriteString(line)
	}
}

func (c *chart) draw(p *Picture) {
	c.nodes++
	c.known = map[string]string{}
	fmt.Fprintf(c, "  subgraph n%d[\"%s\"]\n    direction LR\n", c.nodes, label(strings.Join(wording.Shortened(p.hosts, hostsShown), ", ")))
	if len(p.roles) > 0 {
		c.node(rolesShape, "Roles: "+strings.Join(p.roles, " → "))
	}
	// Causes with the same consequences share a node.
	var causes []string
	consequences := map[string][]edge{}
	for _, e := range p.edges {
		cause := e.Cause
		e.Role, e.Cause = "", ""
		if consequences[cause] == nil {
			causes = append(causes, cause)
		}
		consequences[cause] = append(consequences[cause], e)
	}
	for _, cause := range causes {
		alike := slices.DeleteFunc(slices.Clone(causes), func(other string) bool { return !slices.Equal(consequences[other], consequences[cause]) })
		for _, e := range consequences[cause] {
			from := c.node(filesShape, byFolder(alike)...)
			if e.Handler != "" {
				handler := c.node(handlerShape, e.Handler)
				c.arrow(from, "", handler, e.May)
				from = handler
			}
			if e.Action == wiring.Reboot {
				c.arrow(from, string(e.Action), c.node(machineShape, "the machine"), e.May && e.Handler == "")
			} else if e.Unit != "" {
				c.arrow(from, string(e.Action), c.node(unitShape, e.Unit), e.May && e.Handler == "")
			}
		}
	}
	c.WriteString("  end\n")
}

// label is the one way by which users' text enters a chart. All that Mermaid,
// HTML or Markdown could read a meaning into becomes an entity.
func label(text string) string {
	var out strings.Builder
	for _, r := range wording.Printable(text) {
		if r > 127 || strings.ContainsRune(" ,./-_", r) || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
