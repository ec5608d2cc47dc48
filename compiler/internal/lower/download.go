package lower

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/artifacts"
)

// This file says whether a download on the controller may move to the nodes, and ties it to its pin.

// credentials is what a call's headers have of them.
type credentials struct {
	// fromEnvironment says that they come from nowhere else, and onlySecrets that the call has read no other secret.
	fromEnvironment, onlySecrets bool
}

func isFromEnvironment(secrets []string) bool {
	return len(secrets) > 0 && !slices.ContainsFunc(secrets, func(name string) bool { return !strings.HasPrefix(name, "env ") })
}

// withoutIdleCredentials returns the request as it is with no token in the environment, if a review cannot tell whether there is one.
func (c *localCall) withoutIdleCredentials() (request module.Request, found credentials) {
	request = c.request
	at := slices.IndexFunc(request.Args, func(arg module.Arg) bool { return arg.Name == "headers" && isFromEnvironment(arg.Secrets) })
	if at < 0 {
		return request, found
	}
	found = credentials{true, slices.Equal(c.read.Names(), request.Args[at].Secrets)}
	if _, shaped := request.Args[at].Value.(*value.Dict); !shaped && c.Redact {
		request.Args = slices.Delete(slices.Clone(request.Args), at, at+1)
	}
	return request, found
}

// judgeDownload decides whether a deed's download is the nodes' to make, and fills in how.
func (c *localCall) judgeDownload(deed *controller.Deed, headers credentials) {
	download := deed.Download
	if len(c.task.Until) > 0 || !c.task.Retries.IsNull() {
		retries, _ := c.s.number(c.task.Retries, "retries", 3)
		delay, _ := c.s.number(c.task.Delay, "delay", 5)
		download.Retries, download.DelaySeconds = int(retries), int(max(delay, 0))
	}
	// The playbook goes by whether it has worked.
	deed.Real = deed.Real || c.task.Register != "" && (len(c.task.FailedWhen) > 0 || c.frame.settings[playbook.IgnoreErrors] != nil && c.alwaysIgnoresErrors())
	var secrets []string
	for _, arg := range c.request.Args {
		if arg.MayHoldURL() {
			secrets = append(secrets, arg.Secrets...)
			deed.SecretURL = deed.SecretURL || slices.ContainsFunc(arg.Secrets, func(name string) bool { return name != secrecy.URLCredential })
		}
	}
	address := ir.KnownStart(download.URL)
	if c.isAllowed(address) {
		deed.Marks = c.read
		return
	}
	// Until its answer is there, nobody can tell whether that is a secret.
	if len(secrets) > 0 && !slices.ContainsFunc(secrets, isNoAnswer) && value.HoldsSecret(operandsOf([]ir.Step{download})...) {
		secrets, deed.Marks, deed.SecretURL = nil, c.read, false
	}
	public, hasCredentials := c.publicHeaders(download.Headers)
	// What has been pinned with no token needs none. So a build is the same with one that is only there for rate limits.
	isPublic := headers.fromEnvironment && c.pinOf(deed) != ""
	switch bare, _, _ := strings.Cut(address, "#"); {
	case len(secrets) > 0 || artifacts.WithoutCredentials(address) != bare && len(ir.Pieces(download.URL)) == 1:
		deed.Why = "its URL holds a secret"
	case download.User != nil || download.ClientCert != nil || download.ClientKey != nil:
		deed.Why = "it takes credentials"
	case hasCredentials && !isPublic && headers.fromEnvironment:
		deed.Why = `it sends a token (if it needs none, run "rolec prepare" without)`
	case hasCredentials && !isPublic:
		deed.Why = "its headers hold a secret"
	case isOnlyHere(address):
		deed.Why = "its URL leads to this machine"
	default:
		download.Headers = public
		return
	}
	deed.Real, deed.Download = true, &ir.Download{}
}

func isNoAnswer(secret string) bool {
	return len(controller.Probed([]string{secret})) == 0 && !strings.HasPrefix(secret, answerPrefix)
}

func (c *localCall) alwaysIgnoresErrors() bool {
	ignores, _ := value.Boolean(c.s.keywordValue(playbook.IgnoreErrors, value.Bool(false)))
	return ignores
}

// isAllowed reports whether the user has said that the nodes may download a URL, whatever it takes.
func (c *localCall) isAllowed(address string) (allowed bool) {
	var prefixes []string
	var err error
	c.apart(func() { prefixes, err = settings.ReadNodeDownloads(hostVariables{c.s}) })
	c.report(c.task.Pos, err)
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		_, found := artifacts.CutPrefix(artifacts.WithoutCredentials(address), prefix)
		return found
	})
}

// publicHeaders returns those that are no credentials, and whether any other has a value.
func (c *localCall) publicHeaders(headers ir.Expr) (public ir.Expr, hasCredentials bool) {
	at := slices.IndexFunc(c.request.Args, func(arg module.Arg) bool { return arg.Name == "headers" })
	isMarked := at >= 0 && len(c.request.Args[at].Secrets) > 0
	lines, _ := headers.(ir.Items)
	var kept ir.Items
	for _, line := range lines {
		name, _, _ := strings.Cut(ir.KnownStart(line), ":")
		isNeutral := slices.Contains([]string{"accept", "accept-encoding", "cache-control", "content-type", "user-agent"}, strings.ToLower(name))
		isCredential := secrecy.IsCredential(name) || strings.Contains(strings.ToLower(name), "auth") || strings.EqualFold(name, "cookie")
		switch {
		case line == ir.Text(name+": "):
		case isCredential || isMarked && !isNeutral || ir.IsSecret(line):
			hasCredentials = true
		default:
			kept = append(kept, line)
		}
	}
	if kept == nil {
		return nil, hasCredentials
	}
	return kept, hasCredentials
}

// isOnlyHere reports whether a URL means something else on each machine.
func isOnlyHere(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	ip, _ := netip.ParseAddr(host)
	return parsed.Scheme == "file" || strings.HasSuffix("."+host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified() || ip.IsLinkLocalUnicast()
}

// listed returns a deed's download as "rolec fetch" sees it, or nil if that could not pin it.
func (l *lowerer) listed(deed *controller.Deed) *artifacts.Download {
	listed := l.needsOf(deed).Downloads
	if len(listed) == 0 {
		return nil
	}
	return listed[len(listed)-1]
}

func (l *lowerer) needsOf(deed *controller.Deed) *artifacts.Needs {
	task := &ir.Task{Origin: ir.Origin{Pos: deed.Pos}, SecretURL: deed.SecretURL, Steps: []ir.Step{&ir.Call{Steps: []ir.Step{deed.Download}}}}
	needs := artifacts.OfTask(task, ir.Host{Name: l.host.Name, Arch: l.machine.Arch})
	needs.FollowPins(l.Pins)
	return needs
}

// pinOf returns the SHA-256 that a deed's download is pinned to, or "".
func (l *lowerer) pinOf(deed *controller.Deed) string {
	if own := l.listed(deed); own != nil {
		return artifacts.Hex(l.Pins.Downloads[own.Name].Digest)
	}
	return ""
}

// digestOf returns a digest that a deed's download is held to, or "".
func (l *lowerer) digestOf(deed *controller.Deed, algorithm string) string {
	checksum, _ := ir.Known(deed.Download.Checksum)
	if digest, ok := strings.CutPrefix(checksum, algorithm+":"); ok && !strings.Contains(digest, "://") {
		return digest
	} else if algorithm == "sha256" && !l.Repins {
		return l.pinOf(deed)
	}
	return ""
}

// checksumOf is digestOf for a task that asks. It is withheld if only a pin is missing, and nil if that would not help.
func (c *localCall) checksumOf(deed *controller.Deed, algorithm string) value.Value {
	if digest := c.digestOf(deed, algorithm); digest != "" {
		return value.String(digest)
	} else if algorithm != "sha256" {
		return nil
	} else if ir.IsSecret(deed.Download.URL) {
		c.mark(deed.Marks)
		return c.s.standIn(algorithm, value.FromExpr(deed.Download.URL, c.from))
	} else if c.listed(deed) == nil {
		return nil
	}
	return c.s.unknownAnswer(c.askForPin(deed, answers.Missing))
}

// askForPin notes that "rolec prepare" is to pin a download. Unless the state is Current, a build needs that.
func (l *lowerer) askForPin(deed *controller.Deed, state answers.State) answers.Request {
	request := answers.Request{Question: answers.Question{Kind: answers.Pin, Subject: l.listed(deed).Name}, Pos: deed.Pos, Host: l.host.Name}
	request.Place, request.Needs = deed.Place, l.needsOf(deed)
	l.requests = append(l.requests, answers.Asked{Request: request, State: state})
	return request
}

// prepareDownload makes a deed's download this task's.
func (st stock) prepareDownload(deed *controller.Deed, download *ir.Download) {
	st.mark(deed.Marks)
	st.expose(deed.Marks)
	st.step.SecretURL = st.step.SecretURL || deed.SecretURL
	if st.listed(deed) == nil {
		return
	}
	st.askForPin(deed, answers.Current)
	// The playbook may have checked that digest, so the node is held to it even if no bundle would have the file.
	if own := st.listed(deed).Checksum.Digest(); own == "" && !st.Repins {
		download.Pin.SHA256 = st.pinOf(deed)
	}
}
