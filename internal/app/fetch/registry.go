package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/rolec/rolec/internal/shared/artifacts"
)

// go-containerregistry finds credentials and logs in. The requests are made here,
// so that images have the same retries and time limits as files.

const (
	manifestTypes = "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json, " +
		"application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json"
	loginHint = "check the image's name, and log in with docker login or podman login"
)

func (n *network) root(ctx context.Context, image *artifacts.Image, _ string) (*body, error) {
	_, reference := splitImage(image.Name)
	return n.manifest(ctx, image, reference)
}

func (n *network) manifest(ctx context.Context, image *artifacts.Image, reference string) (*body, error) {
	return n.ask(ctx, image, "manifests/"+reference, manifestTypes)
}

func (n *network) blob(ctx context.Context, image *artifacts.Image, digest string) (*body, error) {
	return n.ask(ctx, image, "blobs/"+digest, "*/*")
}

// splitImage parts a full name into its repository and its tag or digest.
func splitImage(image string) (repository, reference string) {
	if repository, digest, ok := strings.Cut(image, "@"); ok {
		return repository, digest
	}
	colon := strings.LastIndexByte(image, ':')
	return image[:colon], image[colon+1:]
}

func (n *network) ask(ctx context.Context, image *artifacts.Image, path, accept string) (*body, error) {
	repository, err := n.repository(image)
	if err != nil {
		return nil, err
	}
	client, err := n.session(ctx, repository)
	if err != nil {
		return nil, registryError(err)
	}
	url := fmt.Sprintf("%s://%s/v2/%s/%s", repository.Scheme(), repository.RegistryStr(), repository.RepositoryStr(), path)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", accept)
	response, err := client.Do(request)
	if err != nil {
		return nil, registryError(err)
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, statusError(response.StatusCode, response.Header, loginHint)
	}
	return &body{ReadCloser: response.Body, size: response.ContentLength, origin: "the registry's answer"}, nil
}

// repository returns where an image is asked for. A mirror may start with http://.
func (n *network) repository(image *artifacts.Image) (name.Repository, error) {
	place, _ := splitImage(image.Name)
	place, _ = mirrored(n.mirrors, place)
	var options []name.Option
	place, isPlain := strings.CutPrefix(strings.TrimPrefix(place, "https://"), "http://")
	if isPlain {
		options = append(options, name.Insecure)
	}
	repository, err := name.NewRepository(place, options...)
	if err != nil {
		return repository, refuse("write an image's mirror as in docker.io=mirror.example/hub, with no user", "its name, after any mirror, is not valid")
	}
	return repository, nil
}

func (n *network) session(ctx context.Context, repository name.Repository) (*http.Client, error) {
	if client, ok := n.sessions.Load(repository.Name()); ok {
		return client.(*http.Client), nil
	}
	login, err := authn.Resolve(ctx, authn.DefaultKeychain, repository)
	if err != nil {
		return nil, refuse("check ~/.docker/config.json, and any credential helper that it names", "cannot read the registry's credentials: %v", err)
	}
	inner := transport.NewUserAgent(watchdog{n.secure, n.timeout}, "rolec")
	authorized, err := transport.NewWithContext(ctx, repository.Registry, login, inner, []string{repository.Scope(transport.PullScope)})
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: authorized, CheckRedirect: followRedirect}
	n.sessions.Store(repository.Name(), client)
	return client, nil
}

func registryError(err error) error {
	if answer, ok := errors.AsType[*transport.Error](err); ok {
		return statusError(answer.StatusCode, nil, loginHint)
	}
	return withoutURL(err)
}
