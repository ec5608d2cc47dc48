package plan

import (
	"fmt"
	"io"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/packed"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// Other programs read these, so fields are only ever added.
type (
	jsonHost struct {
		Name     string     `json:"name"`
		Platform string     `json:"platform"`
		Arch     string     `json:"arch"`
		Groups   []string   `json:"groups"`
		Roles    []string   `json:"roles"`
		Tasks    []jsonTask `json:"tasks"`
		Restarts []edge     `json:"restarts"`
		// Answers has the titles of the prepared tasks whose change something depends on.
		Answers []string `json:"answers,omitempty"`
		// Exchanges lists what only a rollout can do.
		Exchanges []jsonExchange `json:"exchanges,omitempty"`
	}
	jsonTask struct {
		Play int    `json:"play"`
		Role string `json:"role"`
		Name string `json:"name"`
		File string `json:"file"`
		Line int    `json:"line"`
		// Handler names the handler that the task is a part of.
		Handler  string   `json:"handler,omitempty"`
		May      bool     `json:"may"`
		Steps    []string `json:"steps"`
		Paths    []string `json:"paths"`
		Notifies []string `json:"notifies"`
	}
)

// HostJSON returns a host's part of the JSON: its roles and tasks in order, and what restarts what.
func HostJSON(p *ir.Program) packed.Text {
	graph, host := wiring.Of(p), p.Host
	answers := lists.Map(graph.Answers, func(site *wiring.Site) string { return site.Answer.Title })
	text := wording.JSON(jsonHost{host.Name, host.Platform, host.Arch, append([]string{}, host.Groups...), roleOrder(graph), tasksOf(graph), edgesOf(graph), answers, exchangesOf(graph)})
	return packed.Of([]byte(strings.ReplaceAll("\n"+strings.TrimSpace(text), "\n", "\n    ")))
}

// WriteJSON writes the document around what HostJSON has returned for each host.
func WriteJSON(w io.Writer, hosts []packed.Text) {
	fmt.Fprint(w, "{\n  \"format\": \"rolec-plan\",\n  \"version\": 1,\n  \"hosts\": [")
	for i, host := range hosts {
		end := ","
		if i == len(hosts)-1 {
			end = "\n  "
		}
		fmt.Fprintf(w, "%s%s", host.Bytes(), end)
	}
	fmt.Fprint(w, "]\n}\n")
}

func tasksOf(graph *wiring.Graph) []jsonTask {
	tasks := []jsonTask{}
	var current *ir.Task
	for _, site := range graph.Sites {
		if site.Task == nil || site.Task.Aside || graph.Idle(site) {
			continue
		}
		if site.Task != current {
			current, tasks = site.Task, append(tasks, newTask(site))
		}
		task := &tasks[len(tasks)-1]
		task.May = task.May || site.May()
		if step, delegates := site.Step.(*ir.Delegate); delegates && !current.Sensitive {
			task.Steps = append(task.Steps, errandLines(step)...)
		} else if action, ok := site.Step.(ir.Action); ok && !current.Sensitive {
			task.Steps = append(task.Steps, actionLine(action))
			if site.Path != "" {
				task.Paths = append(task.Paths, site.Path)
			}
		}
	}
	return tasks
}

func newTask(site *wiring.Site) jsonTask {
	origin := site.Task.Origin
	task := jsonTask{
		Play: site.Play.Number, Role: origin.Role.Name, Name: origin.Name, File: origin.Pos.File(), Line: origin.Pos.Line,
		Steps: []string{}, Paths: []string{}, Notifies: lists.Map(site.Task.Notify, ir.HandlerID.String),
	}
	if site.Handler != nil {
		task.Handler = site.Handler.ID.String()
	}
	return task
}
