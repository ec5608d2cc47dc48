package cli

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/gittree"
	"github.com/rolec/rolec/internal/app/verdict"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// jsonProblems is the output of "check --format json". Other programs read it,
// so fields are only ever added.
type jsonProblems struct {
	Format   string         `json:"format"`
	Version  int            `json:"version"`
	Problems []jsonProblem  `json:"problems"`
	Hosts    []verdict.Host `json:"hosts"`
}

type jsonProblem struct {
	Severity string     `json:"severity"`
	Name     string     `json:"name,omitempty"`
	Cause    diag.Cause `json:"cause,omitempty"`
	jsonNote
	Hint  string     `json:"hint,omitempty"`
	Notes []jsonNote `json:"notes,omitempty"`
	Hosts []string   `json:"hosts,omitempty"`
}

type jsonNote struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

func noteAt(pos diag.Pos, message string) jsonNote {
	return jsonNote{pos.File(), pos.Line, pos.Column, message}
}

func (a *app) printJSON(problems diag.List, hosts []verdict.Host) {
	all := jsonProblems{"rolec-check", 1, []jsonProblem{}, hosts}
	for _, problem := range problems {
		one := jsonProblem{
			Severity: problem.Severity.String(), Name: problem.Name, Cause: problem.Cause,
			jsonNote: noteAt(problem.Pos, problem.Message), Hint: problem.Hint, Hosts: problem.Hosts,
		}
		one.Notes = lists.Map(problem.Notes, func(note diag.Note) jsonNote { return noteAt(note.Pos, note.Message) })
		all.Problems = append(all.Problems, one)
	}
	fmt.Fprint(a.stdout, wording.JSON(all))
}

// These keep users' text from ending a workflow command, or a property of one.
var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	annotationProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C", "##[", "## [")
)

// printAnnotations writes the commands by which GitHub Actions marks lines of a pull request.
func (a *app) printAnnotations(problems diag.List) {
	// GitHub's paths start from the top of the repository.
	prefix := filepath.ToSlash(a.dir)
	if repository, err := gittree.Find(a.path(".")); err == nil {
		prefix = repository.Prefix
	}
	for _, problem := range problems {
		title := strings.TrimSpace("rolec " + problem.Name)
		properties, lines := "title="+annotationProperty.Replace(title), []string{problem.Message}
		if file := problem.Pos.File(); file != "" && !strings.HasPrefix(file, "<") && !path.IsAbs(file) {
			properties += ",file=" + annotationProperty.Replace(wording.Printable(path.Join(prefix, file)))
			if problem.Pos.Line > 0 {
				properties += fmt.Sprintf(",line=%d,col=%d", problem.Pos.Line, problem.Pos.Column)
			}
		} else if file != "" {
			lines[0] = problem.Pos.String() + ": " + lines[0]
		}
		for _, note := range problem.Notes {
			lines = append(lines, strings.TrimPrefix(note.Pos.String()+": note: "+note.Message, ": "))
		}
		if problem.Hint != "" {
			lines = append(lines, "hint: "+problem.Hint)
		}
		lines = lists.Map(lines, wording.Printable)
		fmt.Fprintf(a.stdout, "::%s %s::%s\n", problem.Severity, properties, annotationText.Replace(strings.Join(lines, "\n")))
	}
}
