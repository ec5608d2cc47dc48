package fetch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/rolec/rolec/internal/shared/packages"
)

// relay implements resolve.Relay. It answers only for the sources that it has been given,
// and under paths that other users of this machine cannot guess, since it adds credentials.
type relay struct {
	fetcher *fetcher
	network *network
	server  *http.Server
	address string

	mu sync.Mutex
	// routes is by the first part of the path.
	routes map[string]*route
}

type route struct {
	packages.Source
	url     string
	failure error
}

func startRelay(f *fetcher) (*relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on the loopback interface: %w", err)
	}
	r := &relay{fetcher: f, network: newNetwork(f.Options), address: listener.Addr().String(), routes: map[string]*route{}}
	r.server = &http.Server{Handler: r}
	go r.server.Serve(listener) //nolint:errcheck // It returns when the server is closed.
	return r, nil
}

func (r *relay) Proxy() string { return "http://" + r.address }

func (r *relay) Route(source packages.Source) string {
	// The host stays, as preferences may choose by it.
	host, token := "unnamed.invalid", strings.ToLower(rand.Text())
	if parsed, err := url.Parse(source.URL); err == nil && parsed.Host != "" {
		host = parsed.Host
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.routes[token] = &route{Source: source, url: "http://" + host + "/" + token}
	return r.routes[token].url
}

func (r *relay) Failure(address string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.routes[address[strings.LastIndexByte(address, '/')+1:]].failure
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	token, path, _ := strings.Cut(strings.TrimPrefix(request.URL.EscapedPath(), "/"), "/")
	r.mu.Lock()
	route := r.routes[token]
	r.mu.Unlock()
	if route == nil {
		http.NotFound(w, request)
		return
	}
	// All is read first, so that a transfer that breaks off can be tried again.
	var content []byte
	err := r.fetcher.retrying(request.Context(), func() error {
		b, err := r.network.fromRepository(request.Context(), route.Source, path)
		if err != nil {
			return err
		}
		defer b.Close()
		content, err = io.ReadAll(io.LimitReader(b, maxIndexSize))
		return err
	})
	switch {
	case errors.Is(err, errNotThere):
		http.NotFound(w, request)
	case err != nil:
		r.mu.Lock()
		route.failure = err
		r.mu.Unlock()
		http.Error(w, "", http.StatusForbidden)
	default:
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		_, _ = w.Write(content) // The manager reports what it lacks.
	}
}

// maxIndexSize bounds what a server can make rolec hold. A longer file fails its verification.
const maxIndexSize = 1 << 30
