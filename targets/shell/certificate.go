package shell

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/walk"
)

// defaultRenewal is for a declared place that names no way of its own.
const defaultRenewal = "renew it with the program that made it"

// certificateSettings emits the list of places in which runtime/certificate.sh looks, if there are any.
// The first place that has a file says how to show and renew it. So files with
// secret paths come before all wildcards, which would give those away.
func (e *emitter) certificateSettings(program *ir.Program) {
	if e.boot {
		return
	}
	var exact, secret, wild, declared []string
	for task := range walk.Each[*ir.Task](walk.Plays(program)) {
		for _, file := range certificateFilesOf(task) {
			switch {
			case task.SecretArguments:
				secret = []string{e.invoke("secret_certificates")}
			case strings.HasPrefix(file.pattern, "*"): // It could be anywhere.
			case strings.Count(file.pattern, "*") > strings.Count(file.pattern, "[*]"):
				wild = append(wild, e.writtenCertificates(task, file))
			default:
				exact = append(exact, e.writtenCertificates(task, file))
			}
		}
	}
	for _, place := range program.Certificates {
		renewal := wording.Printable(cmp.Or(place.Renewal, defaultRenewal))
		declared = append(declared, e.invoke("declared_certificates", quote(place.Pattern), quote(renewal)))
	}
	lines := slices.Concat(lists.Distinct(exact), secret, lists.Distinct(wild), declared)
	if len(lines) == 0 {
		return
	}
	e.include("report_certificates")
	e.comment("The files whose certificates --status and a rollout check for expiry.")
	e.line("expiry_days=" + string(number(ir.ExpiryDays)))
	e.define("certificate_files", e.capture(func() {
		for _, line := range lines {
			e.line(line)
		}
	}))
}

func (e *emitter) writtenCertificates(task *ir.Task, file certificateFile) string {
	var name, label word
	if file.name != "" {
		name = "name=" + quote(file.name)
	}
	if task.Sensitive {
		label = "label=" + quote(wording.Printable("a file of the task "+task.Origin.Title()))
	}
	expands := strings.HasPrefix(file.pattern, "~") || strings.Contains(file.pattern, "$")
	return e.invoke("written_certificates", "pattern="+quote(file.pattern), name, label, flag("expand", expands))
}

// certificateFile is a file that may get a certificate. If the pattern finds a folder, it has the name in there.
type certificateFile struct{ pattern, name string }

func certificateFilesOf(task *ir.Task) (files []certificateFile) {
	for call := range walk.Each[*ir.Call](task.Steps) {
		user, hasUser := ir.Known(call.User)
		for action := range walk.Each[ir.Action](call.Steps) {
			if !mayWriteCertificate(action) {
				continue
			}
			for _, written := range action.Footprint().Writes {
				for _, pattern := range patternsFor(written) {
					if hasUser && strings.HasPrefix(pattern, "~/") {
						pattern = "~" + user + pattern[1:]
					}
					files = append(files, certificateFile{pattern, nameInFolder(action)})
				}
			}
		}
	}
	return files
}

// nameInFolder returns the name that an action's file gets if its path is a folder, unless the path is plainly a file's.
func nameInFolder(action ir.Action) string {
	var target, source ir.Expr
	switch action := action.(type) {
	case *ir.File:
		target, source = action.Path, cmp.Or(action.Name, action.From)
	case *ir.Fetch:
		target, source = action.Path, action.URL
	}
	if isCertificateName(ir.KnownEnd(target)) {
		return ""
	}
	_, name := path.Split(ir.KnownEnd(source))
	return name
}

var (
	wildcards = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", `\`, "?")

	certificateEndings = []string{".crt", ".cer", ".cert", ".pem", ".der", "kubeconfig", ".kube/config"}
	pemCertificate     = regexp.MustCompile(`CERTIFICATE-----(\s|\\[rn])+MI`)
)

func isCertificateName(name string) bool {
	return slices.ContainsFunc(certificateEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// maxPatterns bounds the patterns for one path that has several choices in it.
const maxPatterns = 16

// patternsFor returns shell patterns for all that a path can be. A part that only the node knows is a star.
func patternsFor(p ir.Expr) []string {
	switch p := p.(type) {
	case ir.Text:
		return []string{wildcards.Replace(string(p))}
	case *ir.Cond:
		return slices.Concat(patternsFor(p.Then), patternsFor(p.Else))
	case *ir.Apply:
		if p.Op == ir.OpExpand || p.Op == ir.OpConcat {
			return joinedPatterns(p.Args)
		}
	}
	return []string{"*"}
}

func joinedPatterns(pieces []ir.Expr) []string {
	starts := []string{""}
	for _, piece := range pieces {
		ends := patternsFor(piece)
		if len(starts)*len(ends) > maxPatterns {
			ends = []string{"*"}
		}
		var longer []string
		for _, start := range starts {
			for _, end := range ends {
				longer = append(longer, start+end)
			}
		}
		starts = longer
	}
	return starts
}

// mayWriteCertificate goes by the content, as far as that is known, and by the names of the file and its source.
func mayWriteCertificate(action ir.Action) bool {
	var names []ir.Expr
	switch action := action.(type) {
	case *ir.File:
		names = []ir.Expr{action.Path, action.Name, action.From}
	case *ir.Fetch:
		names = []ir.Expr{action.Path, action.URL}
	case *ir.Edit:
		names = []ir.Expr{action.Path}
	default:
		return false
	}
	for _, name := range names {
		if slices.ContainsFunc(patternsFor(name), isCertificateName) {
			return true
		}
	}
	for text := range walk.InputParts[ir.Text]([]ir.Step{action}) {
		if holdsCertificate(string(text)) {
			return true
		}
	}
	return false
}

// holdsCertificate looks for PEM, also in base64, and for the keys under which a kubeconfig embeds it.
func holdsCertificate(text string) bool {
	const encodedStart = "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0t"
	return pemCertificate.MatchString(text) || strings.Contains(text, encodedStart) ||
		strings.Contains(text, "client-certificate-data") || strings.Contains(text, "certificate-authority-data")
}
