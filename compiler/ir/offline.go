package ir

import "github.com/rolec/rolec/compiler/diag"

// Offline is what a bundle must know of a host, and its steps do not tell.
type Offline struct {
	// Images are the container images that the host runs.
	Images []Image
	// Packages are those that the roles install with commands, and those of rolec_packages.
	Packages []DeclaredPackage
	// Downloads are tasks that only a bundle runs. Each makes a Directory, and has a Fetch into it.
	Downloads []*Task
	// Programs are those that the roles' scripts and units run, and that the roles do not install.
	Programs []string
	// Containerd, if set, takes the kubelet's images in place of containerd.service.
	Containerd *Containerd
	// Preinstalled, ReachableURLs and OnlineOnly are the values of
	// rolec_preinstalled_packages, rolec_reachable_urls and rolec_online_only.
	Preinstalled, ReachableURLs, OnlineOnly []string
	// Repositories and RepositoryKeys are the values of rolec_repositories and rolec_repository_keys.
	Repositories   []Repository
	RepositoryKeys []string
	// NoRepositories says that rolec_repositories is an empty list, so that no packages are fetched.
	NoRepositories bool
	// ReadsSecrets says that a secret was read to make Repositories or Packages.
	ReadsSecrets bool
}

// Repository is a source of packages, in the notation of its package manager.
type Repository struct {
	Pos  diag.Pos
	Text string
}

// Image is a container image that a role or the inventory declares.
type Image struct {
	Pos diag.Pos
	// Name is as it was written. It is empty if it depends on a secret that is not at hand.
	Name string
	// Namespace is containerd's, and empty for the kubelet's.
	Namespace string
	// MayBeSecret says that a secret was read to make the name.
	MayBeSecret bool
}

// Containerd is one that comes with a distribution of Kubernetes, such as k3s.
type Containerd struct {
	// Role is the one that starts it.
	Role string
	// Root is where it keeps images. Ctr is its client, or a program that has that as the command "ctr".
	Socket, Root, Ctr string
}

// DeclaredPackage is a package that a role installs with a command. Role is empty for one that the inventory declares.
type DeclaredPackage struct {
	Pos        diag.Pos
	Role, Name string
}

// Pin ties a step's download to known bytes. The zero Pin accepts any.
type Pin struct {
	// SHA256 is their digest, in hexadecimal.
	SHA256 string
	// BundledAs, if set, says that they come from the bundle and not from the URL.
	// It is the name that the server gave the file.
	BundledAs string
}
