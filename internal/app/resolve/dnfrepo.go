package resolve

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/rpm"
)

// dnfRepo is a source, and the folder with a copy of its index.
type dnfRepo struct {
	*dnf
	packages.Source
	id string
	// keys has those that may sign it, each on its own.
	keys []publicKey
	// hasKeyring says that rpm has imported them.
	hasKeyring bool
}

func (r *dnfRepo) open(ctx context.Context) (err error) {
	if err := r.readKeys(ctx); err != nil {
		return err
	} else if !r.IsFile {
		return r.copyIndex(ctx)
	}
	content, err := r.get(ctx, r.Source, r.Parts[0])
	if err != nil {
		return r.unreadable(err)
	}
	p, err := rpm.Parse(bytes.NewReader(content))
	if err != nil {
		return r.unreadable(err)
	}
	return r.writeIndex(r.id, p)
}

func (r *dnfRepo) unreadable(err error) error {
	return diag.Errorf(r.Pos, "cannot read %s: %v", r, err).WithHint("check its address, try again, or name a mirror with --mirror")
}

// neededParts are those of an index that decide what is installed. That of modules hides the streams that a new system does not have.
var neededParts = []string{"primary", "filelists", "modules"}

func (r *dnfRepo) copyIndex(ctx context.Context) error {
	text, err := r.get(ctx, r.Source, rpm.ListingFile)
	if err != nil {
		return r.unreadable(err)
	} else if err := r.verifyListing(ctx, text); err != nil {
		return err
	}
	var listing, copied rpm.Listing
	if err := xml.Unmarshal(text, &listing); err != nil {
		return r.unreadable(err)
	}
	for _, part := range listing.Parts {
		if !slices.Contains(neededParts, part.Type) {
			continue
		}
		content, err := r.getChecked(ctx, escapePath(part.Location.Href), part.Checksum)
		if err != nil {
			return err
		}
		part.Location.Href = "repodata/" + part.Type + path.Ext(part.Location.Href) // The ending tells how it is compressed.
		if err := writeFile(r.path(r.id+"/"+part.Location.Href), content); err != nil {
			return err
		}
		copied.Parts = append(copied.Parts, part)
	}
	return writeFile(r.path(r.id+"/"+rpm.ListingFile), copied.Text())
}

// digest returns the one that pins a package. If the index has another kind, only the file can tell.
func (r *dnfRepo) digest(ctx context.Context, path string, sum rpm.Checksum) (string, error) {
	if sum.Type == "sha256" {
		return "sha256:" + sum.Hex, nil
	}
	content, err := r.getChecked(ctx, path, sum)
	return fmt.Sprintf("sha256:%x", sha256.Sum256(content)), err
}

var hashes = map[string]func() hash.Hash{"sha": sha1.New, "sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}

func (r *dnfRepo) getChecked(ctx context.Context, path string, sum rpm.Checksum) ([]byte, error) {
	if hashes[sum.Type] == nil {
		return nil, r.unreadable(fmt.Errorf("rolec does not take digests of the kind %q", sum.Type))
	}
	content, err := r.get(ctx, r.Source, path)
	if err != nil {
		return nil, r.unreadable(err)
	}
	h := hashes[sum.Type]()
	if h.Write(content); hex.EncodeToString(h.Sum(nil)) != sum.Hex {
		return nil, Distrust{diag.Errorf(r.Pos, "%s fails verification: %s is not what its index says", r, path).WithHint("it is forged or half updated: try again later")}
	}
	return content, nil
}

// get reads a file of a source through the relay.
func (d *dnf) get(ctx context.Context, source packages.Source, path string) ([]byte, error) {
	proxy, err := url.Parse(d.Relay.Proxy())
	if err != nil {
		return nil, err
	}
	route := d.Relay.Route(source)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, route+"/"+path, nil)
	if err != nil {
		return nil, errors.New("its URL is not valid")
	}
	response, err := (&http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if failure := d.Relay.Failure(route); failure != nil {
		return nil, failure
	} else if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it has no %s", path)
	}
	return io.ReadAll(response.Body)
}
