package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/artifacts"
)

const (
	// userAgent is the node's, so that a server has no reason to answer otherwise.
	userAgent    = "ansible-httpget"
	maxRedirects = 20
	byHand       = "get it by hand and run: rolec fetch --from DIR"
)

// network is the source that asks web servers and registries.
type network struct {
	mirrors          []Mirror
	timeout          time.Duration
	secure, insecure *http.Transport
	// sessions holds an *http.Client for each repository that has been logged in to.
	// It is no memo, as a login that failed is tried again.
	sessions sync.Map
	// mirrorLists holds a mirrorList for each URL of one that has been read.
	mirrorLists sync.Map
}

func newNetwork(options Options) *network {
	return &network{mirrors: options.Mirrors, timeout: options.Timeout, secure: newTransport(false), insecure: newTransport(true)}
}

func (n *network) file(ctx context.Context, d *artifacts.Download, _ string) (*body, error) {
	request, isMirrored, err := n.request(ctx, d)
	if err != nil {
		return nil, err
	}
	transport := watchdog{n.secure, max(n.timeout, time.Duration(d.Transfer.TimeoutSeconds)*time.Second)}
	if d.Transfer.Insecure && !isMirrored {
		transport.inner = n.insecure
	}
	response, err := (&http.Client{Transport: transport, CheckRedirect: followRedirect}).Do(request)
	if err != nil {
		return nil, concealed(withoutURL(err), d.IsHidden())
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, statusError(response.StatusCode, response.Header, "give the task url_username and url_password, or "+byHand)
	}
	b := &body{ReadCloser: response.Body, size: response.ContentLength, name: servedName(response), origin: "the download"}
	if isMirrored && response.Request.Response == nil && response.Header.Get("Content-Disposition") == "" {
		b.name = "" // A mirror's own path says nothing of what the origin calls the file.
	}
	if response.Header.Get("Content-Encoding") == "gzip" && !d.Transfer.KeepEncoding {
		return decoded(b)
	}
	return b, nil
}

// request returns the task's request. A mirror gets none of the task's credentials.
func (n *network) request(ctx context.Context, d *artifacts.Download) (request *http.Request, isMirrored bool, err error) {
	target, isMirrored := mirrored(n.mirrors, artifacts.WithoutCredentials(d.URL))
	if !isMirrored {
		target = d.URL
	}
	if !isWeb(target) {
		return nil, false, refuse(byHand, "rolec fetches only https:// and http://")
	}
	if request, err = http.NewRequestWithContext(ctx, http.MethodGet, target, nil); err != nil {
		return nil, false, refuse("escape the special characters in it", "its URL is not valid")
	}
	request.Header.Set("User-Agent", userAgent)
	request.Header.Set("Accept", "*/*")
	lines, known := ir.KnownList(d.Transfer.Headers)
	if d.Transfer.Headers != nil && !known {
		return nil, false, refuse(byHand, "only the node knows the request's headers")
	}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		if isMirrored && !isHarmless(name) {
			continue
		} else if request.Header.Set(name, strings.TrimSpace(value)); strings.EqualFold(name, "Host") {
			request.Host = strings.TrimSpace(value)
		}
	}
	if user, known := ir.Known(d.Transfer.User); known && !isMirrored {
		password, _ := ir.Known(d.Transfer.Password)
		request.SetBasicAuth(user, password)
	}
	return request, isMirrored, nil
}

// isHarmless reports whether a header may go to another server than the one it was meant for.
func isHarmless(header string) bool {
	header = http.CanonicalHeaderKey(header)
	return header == "Accept" || header == "User-Agent" || header == "Cache-Control"
}

func followRedirect(request *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return fmt.Errorf("it was redirected more than %d times", maxRedirects)
	}
	first := via[0].URL
	for name := range request.Header {
		if name == "Referer" || !isHarmless(name) && (request.URL.Host != first.Host || request.URL.Scheme != first.Scheme) {
			request.Header.Del(name)
		}
	}
	return nil
}

// concealed words a failure without the server's name, if that may be secret.
func concealed(err error, isHidden bool) error {
	_, isNetwork := errors.AsType[net.Error](err)
	failure, isTransient := errors.AsType[*transient](err)
	if isTransient {
		_, isNetwork = errors.AsType[net.Error](failure.error)
	}
	_, isRefusal := errors.AsType[*refusal](err)
	if !isHidden || !isNetwork && !isRefusal {
		return err
	}
	err = errors.New("there is no trusted connection to the server")
	if isTransient {
		return &transient{error: err}
	}
	return err
}

// servedName returns the name that the node would give the file in a folder.
func servedName(response *http.Response) string {
	_, name, named := strings.Cut(response.Header.Get("Content-Disposition"), "filename=")
	if !named {
		return artifacts.FileName(rawURL(response.Request.URL))
	}
	if quoted, ok := strings.CutPrefix(name, `"`); ok {
		name, _, _ = strings.Cut(quoted, `"`)
	} else {
		name, _, _ = strings.Cut(name, ";")
	}
	return name[strings.LastIndexByte(name, '/')+1:]
}

// rawURL returns a URL with its path as it was written.
func rawURL(u *url.URL) string { return "://" + cmp.Or(u.RawPath, u.EscapedPath()) }

func decoded(b *body) (*body, error) {
	plain, err := gzip.NewReader(b.ReadCloser)
	if err != nil {
		b.Close()
		return nil, err
	}
	b.size, b.ReadCloser = -1, readCloser{plain, b.ReadCloser}
	return b, nil
}
