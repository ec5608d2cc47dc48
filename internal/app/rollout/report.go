package rollout

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rolec/rolec/internal/base/wording"
)

// reportVersion rises when a field of the report goes, or changes its meaning.
const reportVersion = 1

// Report is what a rollout did. docs/rollout.md describes it as JSON.
type Report struct {
	// WasRefused says that it stopped before it had changed any host.
	WasRefused bool `json:"-"`
	Version    int  `json:"version"`
	Check      bool `json:"check"`
	// Stopped says why the rollout ended early, if it did.
	Stopped string        `json:"stopped,omitempty"`
	Hosts   []*HostReport `json:"hosts"`
}

// HostReport is what a rollout did to one host or, under Check, what it would do.
type HostReport struct {
	Name    string `json:"name"`
	Status  Status `json:"status"`
	OK      int    `json:"ok"`
	Changed int    `json:"changed"`
	// Changes names the tasks that changed something, and Handlers the handlers that ran.
	Changes  []string `json:"changes"`
	Handlers []string `json:"handlers"`
	// Owed names the handlers that the host's state folder still owes a run.
	Owed    []string `json:"owed"`
	Seconds float64  `json:"seconds"`
	Failure *Failure `json:"failure,omitempty"`
	// Certificates are those that need attention, as the host's last whole run left them.
	Certificates []Certificate `json:"certificates"`
}

// Status is where a rollout has left a host.
type Status string

// The values of HostReport.Status.
const (
	Unchanged Status = "unchanged"
	Changed   Status = "changed"
	Drifted   Status = "drifted"
	Failed    Status = "failed"
	Staged    Status = "staged"
	Partial   Status = "partial" // some of its plays have not run
	Untouched Status = "untouched"
)

// Failure is why a host failed.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Message string      `json:"message"`
	// Output is the end of what the task, the hook or ssh printed.
	Output []string `json:"output,omitempty"`
	Hint   string   `json:"hint,omitempty"`
	// lasting says that it would be the same once a new machine has come up.
	lasting bool
}

func (f *Failure) Error() string { return f.Message }

// FailureKind sorts failures for programs.
type FailureKind string

// The values of Failure.Kind.
const (
	Task         FailureKind = "task"
	Hook         FailureKind = "hook"
	Unreachable  FailureKind = "unreachable"
	HostKey      FailureKind = "host-key"
	Become       FailureKind = "become"
	Busy         FailureKind = "busy"
	Refused      FailureKind = "refused"
	Disconnected FailureKind = "disconnected"
	NoReturn     FailureKind = "no-return"
	Timeout      FailureKind = "timeout"
	Interrupted  FailureKind = "interrupted"
)

// Succeeded reports whether every play has run on all of its hosts.
func (r *Report) Succeeded() bool {
	return r.Stopped == "" && !slices.ContainsFunc(r.Hosts, func(h *HostReport) bool { return h.Failure != nil })
}

// JSON returns the report for programs.
func (r *Report) JSON() ([]byte, error) {
	text, err := json.MarshalIndent(r, "", "  ")
	return append(text, '\n'), err
}

// Table returns the report for people, with a row for each host.
func (r *Report) Table() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "HOST\tSTATUS\tOK\tCHANGED\tTIME\tNOTE")
	for _, h := range r.Hosts {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%.1fs\t%s\n", wording.Printable(h.Name), h.Status, h.OK, h.Changed, h.Seconds, h.note(r.Check))
	}
	table.Flush()
	var trimmed strings.Builder
	for row := range strings.Lines(out.String()) {
		trimmed.WriteString(strings.TrimRight(row, " \n") + "\n")
	}
	return trimmed.String()
}

func (h *HostReport) note(check bool) string {
	var parts []string
	if h.Failure != nil {
		parts = append(parts, h.Failure.Message)
	} else if len(h.Handlers) > 0 && check {
		parts = append(parts, "would run "+strings.Join(h.Handlers, ", "))
	} else if len(h.Handlers) > 2 { // The JSON has their names.
		parts = append(parts, fmt.Sprintf("ran %d handlers", len(h.Handlers)))
	} else if len(h.Handlers) > 0 {
		parts = append(parts, "ran "+strings.Join(h.Handlers, ", "))
	}
	if len(h.Owed) > 0 {
		parts = append(parts, "owes "+strings.Join(h.Owed, ", "))
	}
	return strings.Join(parts, "; ")
}
