package artifacts

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// kubeletNamespace is the only one of containerd's that the kubelet sees.
const kubeletNamespace = "k8s.io"

// Image is a container image that a host runs.
type Image struct {
	// Name is in full, as containerd knows it: docker.io/library/busybox:latest.
	Name, Namespace string
	// Aliases are the other full names that it is declared by, such as NAME:TAG@DIGEST.
	// The kubelet would look for Name, but ctr looks for just what it is given.
	Aliases []string
	Host    ir.Host
	Pos     diag.Pos
}

// Errorf returns an error at the place that declares the image.
func (i *Image) Errorf(format string, args ...any) *diag.Diagnostic {
	return ForHost(i.Host, diag.Errorf(i.Pos, format, args...))
}

// IsForKubelet reports whether the kubelet sees the image.
func (i *Image) IsForKubelet() bool { return i.Namespace == kubeletNamespace }

func (i *Image) sameAs(other *Image) bool {
	return i.Name == other.Name && i.Namespace == other.Namespace
}

var (
	imageName     = regexp.MustCompile(`^((?:[\w.-]+(?::\d+)?/)?[a-z0-9][a-z0-9._-]*(?:/[a-z0-9][a-z0-9._-]*)*)(:\w[\w.-]{0,127})?(@sha256:[0-9a-f]{64})?$`)
	namespaceName = regexp.MustCompile(`^[A-Za-z0-9]+([._-][A-Za-z0-9]+)*$`)
)

func parseImage(declared ir.Image, host ir.Host) (*Image, *diag.Diagnostic) {
	name, ok := FullImageName(declared.Name)
	namespace := cmp.Or(declared.Namespace, kubeletNamespace)
	switch {
	case declared.Name == "":
		return nil, diag.Errorf(declared.Pos, "the name of this image has a secret that is not at hand").WithHint("make the secret with: rolec secrets")
	case !ok:
		return nil, diag.Errorf(declared.Pos, "this is not the name of an image").WithHint("write it as in registry.k8s.io/pause:3.10.1, with no scheme and no user")
	case !namespaceName.MatchString(namespace):
		return nil, diag.Errorf(declared.Pos, "%q cannot be a namespace of containerd", namespace).WithHint("use letters and digits, with dots or dashes between them")
	}
	image := &Image{Name: name, Namespace: namespace, Host: host, Pos: declared.Pos}
	// ctr completes no name, so it can use only one with a registry, and a tag or digest.
	if parts := imageName.FindStringSubmatch(declared.Name); declared.Name != name && hasRegistry(parts[1]) && parts[2]+parts[3] != "" {
		image.Aliases = []string{declared.Name}
	}
	return image, nil
}

func hasRegistry(name string) bool {
	first, _, ok := strings.Cut(name, "/")
	return ok && (strings.ContainsAny(first, ".:") || first == "localhost")
}

// FullImageName completes an image's name as the kubelet does: a digest takes the place of a tag.
func FullImageName(name string) (string, bool) {
	parts := imageName.FindStringSubmatch(name)
	if parts == nil {
		return "", false
	}
	registry, repository, _ := strings.Cut(parts[1], "/")
	if !hasRegistry(parts[1]) {
		registry, repository = "docker.io", parts[1]
	}
	if registry == "index.docker.io" {
		registry = "docker.io"
	}
	if registry == "docker.io" && !strings.Contains(repository, "/") {
		repository = "library/" + repository
	}
	return registry + "/" + repository + cmp.Or(parts[3], parts[2], ":latest"), true
}
