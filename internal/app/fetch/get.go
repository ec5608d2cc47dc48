package fetch

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jdx/go-netrc"

	"github.com/rolec/rolec/internal/shared/answers"
)

// Get does a GET as Ansible's lookup url does, except that no credentials follow a redirect to another server.
// loggedIn says that it has sent a user and a password, even if it then fails.
func Get(ctx context.Context, get answers.Fetch) (content io.ReadCloser, loggedIn bool, err error) {
	client, err := clientFor(get)
	if err != nil {
		return nil, false, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, get.URL, nil)
	if err != nil {
		return nil, false, errors.New("the URL is not valid")
	}
	request.Close = true
	for name, text := range get.Headers {
		request.Header.Set(name, text)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	login, atOnce := loginFor(get, request.URL)
	request.URL.User = nil
	send := func(withLogin bool) (*http.Response, error) {
		if password, _ := login.Password(); withLogin {
			request.SetBasicAuth(login.Username(), password)
		}
		loggedIn = withLogin
		return client.Do(request.Clone(ctx))
	}
	response, err := send(atOnce)
	if err == nil && response.StatusCode == http.StatusUnauthorized && login != nil && !atOnce && asksForBasic(response) {
		response.Body.Close()
		response, err = send(true)
	}
	if err != nil {
		return nil, loggedIn, withoutURL(err)
	} else if response.StatusCode/100 != 2 {
		response.Body.Close()
		return nil, loggedIn, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	} else if response.Header.Get("Content-Encoding") != "gzip" {
		return response.Body, loggedIn, nil
	}
	plain, err := decoded(&body{ReadCloser: response.Body})
	return plain, loggedIn, err
}

func asksForBasic(response *http.Response) bool {
	return strings.Contains(strings.ToLower(strings.Join(response.Header.Values("WWW-Authenticate"), ",")), "basic")
}

func clientFor(get answers.Fetch) (*http.Client, error) {
	transport := newTransport(get.Insecure)
	if get.NoProxy {
		transport.Proxy = nil
	}
	if get.CAFile != "" {
		certificates, err := os.ReadFile(get.CAFile)
		if transport.TLSClientConfig.RootCAs = x509.NewCertPool(); err != nil || !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, errors.New("ca_path names no file of certificates")
		}
	}
	client := &http.Client{Transport: watchdog{transport, get.Timeout}, CheckRedirect: followRedirect}
	if get.NoRedirects {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	return client, nil
}

// HasLogin reports whether ~/.netrc has one for a URL.
func HasLogin(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return false
	}
	login, _ := loginFor(answers.Fetch{}, parsed)
	return login != nil
}

// loginFor returns the user and the password, if there are any, and whether they are sent unasked.
func loginFor(get answers.Fetch, address *url.URL) (login *url.Userinfo, atOnce bool) {
	if get.User != "" {
		return url.UserPassword(get.User, get.Password), get.ForceLogin
	} else if address.User != nil {
		return address.User, get.ForceLogin
	} else if get.NoNetrc {
		return nil, false
	}
	home, _ := os.UserHomeDir()
	file, err := netrc.Parse(cmp.Or(os.Getenv("NETRC"), filepath.Join(home, ".netrc")))
	if err != nil { // Most have none.
		return nil, false
	}
	machine := cmp.Or(file.Machine(address.Hostname()), file.Machine("default"))
	if machine == nil || machine.Get("login") == "" || machine.Get("password") == "" {
		return nil, false
	}
	return url.UserPassword(machine.Get("login"), machine.Get("password")), true
}
