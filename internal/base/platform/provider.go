package platform

import (
	"slices"

	"github.com/rolec/rolec/internal/base/lists"
)

// Provider is one value of rolec_provider: a cloud, as far as it limits user-data.
type Provider struct {
	Name string
	// Limit is the most bytes of user-data that it takes.
	Limit int
	// CountsBase64 says that the limit holds for the user-data in base64.
	CountsBase64 bool
	// PassesGzip says that user-data may be any bytes, so that cloud-init's can
	// be compressed whole. Ignition's never can.
	PassesGzip bool
}

var providers = []*Provider{
	{Name: "aws", Limit: 16384, PassesGzip: true},
	{Name: "azure", Limit: 65535, PassesGzip: true},
	{Name: "gce", Limit: 262144},
	{Name: "hetzner", Limit: 32768},
	{Name: "digitalocean", Limit: 65536},
	{Name: "openstack", Limit: 65535, CountsBase64: true, PassesGzip: true},
}

// FindProvider returns the provider of that name.
func FindProvider(name string) (*Provider, bool) {
	i := slices.IndexFunc(providers, func(p *Provider) bool { return p.Name == name })
	if i < 0 {
		return nil, false
	}
	return providers[i], true
}

// ProviderNames lists the providers.
func ProviderNames() []string {
	return lists.Map(providers, func(p *Provider) string { return p.Name })
}

// Unit names what the provider counts.
func (p *Provider) Unit() string {
	if p.CountsBase64 {
		return "bytes of base64"
	}
	return "bytes"
}

// Count returns the size that the provider sees in so many bytes of user-data.
func (p *Provider) Count(bytes int) int {
	if p.CountsBase64 {
		return (bytes + 2) / 3 * 4
	}
	return bytes
}
