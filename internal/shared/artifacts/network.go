package artifacts

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

const (
	warningName = "needs-network"
	// wordStart is what can stand before the name of a program, and options what can follow it.
	wordStart = "(?:^|[\\s;&|(`'\"/])"
	options   = `(?:\s+[^\s;&|]+){0,6}?\s+`
)

var (
	downloader = regexp.MustCompile(wordStart + `(curl|wget)\s`)
	installer  = regexp.MustCompile(wordStart + `(apt-get|apt|dnf|yum)` + options + `(?:install|update|upgrade|dist-upgrade)\b`)
	client     = regexp.MustCompile(wordStart + `(?:(git)` + options + `(?:clone|fetch|pull|ls-remote|submodule)|(pip[\d.]*|npm|gem|cargo|snap|ansible-galaxy)` +
		options + `(?:install|download)|(docker|podman|ctr|crictl|helm)` + options + `pull)\b`)
	commentLine = regexp.MustCompile(`(?m)^[ \t]*#.*$`)
	address     = regexp.MustCompile(`(?i)\b(?:https?|ftp|git|ssh)://[^\s'"]*|\b(?:localhost|127\.0\.0\.1)\b`)
	urlHost     = regexp.MustCompile(`^(?:[^/]*://)?(?:\[([^\]]*)\]|([^:/?#]*))`)
)

// Warnings returns one for each command, module or request that looks as if it reaches the network.
func (n *Needs) Warnings() (warnings diag.List) {
	for _, site := range n.Sites {
		var warning *diag.Diagnostic
		switch step := site.Step.(type) {
		case *ir.Run:
			if program := n.networkProgram(CommandText(step), site.Task.Origin.Role.Name); program != "" {
				warning = diag.Warnf(warningName, site.Task.Origin.Pos, "this command runs %s, and a bundle holds nothing that it would download", program).
					WithHint("download with get_url, install with package, or declare images and packages in the role's meta/rolec.yml")
			}
		case *ir.Module:
			if n.downloads(step) {
				warning = diag.Warnf(warningName, site.Task.Origin.Pos, "this task runs %s, and a bundle holds nothing that it would download", step.Code.Name).
					WithHint("download with get_url and give the module that path, or list the start of its server's URL in rolec_reachable_urls")
			}
		case *ir.Request:
			if step.Socket == nil && !n.isNearby(ir.KnownStart(step.URL)) {
				warning = diag.Warnf(warningName, site.Task.Origin.Pos, "this request goes to a server that an offline host may not reach").
					WithHint("download with get_url, or list the start of its URL in rolec_reachable_urls")
			}
		}
		if warning != nil {
			warnings.Add(ForHost(n.Program.Host, warning))
		}
	}
	return warnings
}

// CommandText returns the known parts of a command, less its comments.
func CommandText(run *ir.Run) string {
	var text strings.Builder
	for _, operand := range []ir.Expr{run.Argv, run.Script} {
		for known := range walk.Parts[ir.Text](operand) {
			text.WriteString(string(known) + " ")
		}
		text.WriteString("\n")
	}
	return commentLine.ReplaceAllString(text.String(), "")
}

// networkProgram returns the program by which a command of a role seems to reach the network, or "".
func (n *Needs) networkProgram(command, role string) string {
	declares := slices.ContainsFunc(n.Program.Offline.Packages, func(p ir.DeclaredPackage) bool { return p.Role == role })
	if match := installer.FindStringSubmatch(command); match != nil && !declares {
		return match[1]
	}
	if match := client.FindStringSubmatch(command); match != nil {
		return strings.Join(match[1:], "")
	}
	addresses := address.FindAllString(command, -1)
	isFar := func(url string) bool { return !n.isNearby(url) }
	if match := downloader.FindStringSubmatch(command); match != nil && (addresses == nil || slices.ContainsFunc(addresses, isFar)) {
		return match[1]
	}
	return ""
}

// isNearby reports whether a URL, or the known start of one, points inside the air gap as far as can be told.
func (n *Needs) isNearby(url string) bool {
	host := strings.Join(urlHost.FindStringSubmatch(withoutUser(url))[1:], "")
	if ip, err := netip.ParseAddr(host); err == nil && (ip.IsLoopback() || ip.IsPrivate() || ip.IsLinkLocalUnicast()) {
		return true
	}
	return !strings.ContainsAny(host, ".:") || n.staysLocal(ir.Text(url))
}
