package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// watchdog is a transport that gives up on a server that is silent for too long.
// Unlike a client's timeout, it lets a large file take as long as it needs.
type watchdog struct {
	inner    http.RoundTripper
	patience time.Duration
}

// newTransport follows the proxy variables, and asks for no compression, as a node does not.
func newTransport(insecure bool) *http.Transport {
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, DisableCompression: true, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute,
		TLSClientConfig: &tls.Config{InsecureSkipVerify: insecure},
	}
}

func (w watchdog) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	b := &watchedBody{ctx: ctx, cancel: cancel, patience: w.patience}
	b.timer = time.AfterFunc(w.patience, func() { cancel(fmt.Errorf("the server was silent for %v", w.patience)) })
	defer b.timer.Stop()
	response, err := w.inner.RoundTrip(request.WithContext(ctx))
	if err != nil {
		defer cancel(nil)
		return nil, b.explain(err)
	}
	b.ReadCloser, response.Body = response.Body, b
	return response, nil
}

type watchedBody struct {
	io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	patience time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.patience)
	defer b.timer.Stop()
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.explain(err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

// explain words a failure of the connection, and says whether to try again.
func (b *watchedBody) explain(err error) error {
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case b.ctx.Err() != nil:
		err = context.Cause(b.ctx)
	case isUntrusted:
		return refuse("if the server has a private CA, name its certificate in SSL_CERT_FILE", "%v", err)
	case isLookup && lookup.IsNotFound:
		return lookup
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		err = errors.New("the reply was cut short")
	}
	return &transient{error: err}
}

// withoutURL removes the URL that net/http adds to an error, which may hold credentials.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

// statusError returns the failure that an HTTP status stands for.
func statusError(status int, header http.Header, loginHint string) error {
	err := fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	switch {
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return &transient{err, retryAfter(header.Get("Retry-After"))}
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return refuse(loginHint, "%v", err)
	case status == http.StatusNotFound:
		return refuse("check the name and the version, or "+byHand, "%v", err)
	}
	return err
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	return 0
}
