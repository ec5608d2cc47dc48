package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/rpm"
)

// This file reads the repositories whose address is that of a list of their mirrors.

// mirrorList is one of dnf's plain lists, or a metalink.
type mirrorList struct {
	URLs []string `xml:"files>file>resources>url"`
	// Current and Earlier vouch for the repository's listing.
	Current []rpm.Checksum `xml:"files>file>verification>hash"`
	Earlier []rpm.Checksum `xml:"files>file>alternates>alternate>verification>hash"`
}

const (
	mirrorsToTry    = 5
	maxMirrorList   = 1 << 20
	maxListingBytes = 1 << 20
)

func parseMirrorList(content []byte) (list mirrorList) {
	if xml.Unmarshal(content, &list) != nil {
		list = mirrorList{URLs: strings.Split(string(content), "\n")}
	}
	var secure, plain []string
	for _, url := range list.URLs {
		if url = strings.TrimSuffix(strings.TrimSpace(url), rpm.ListingFile); strings.HasPrefix(url, "https://") {
			secure = append(secure, url)
		} else if strings.HasPrefix(url, "http://") {
			plain = append(plain, url)
		}
	}
	list.URLs = append(secure, plain...)
	list.URLs = list.URLs[:min(len(list.URLs), mirrorsToTry)]
	return list
}

// mirrorsOf reads a list once, so that all files come from the same mirror as far as they can.
func (n *network) mirrorsOf(ctx context.Context, source packages.Source) (mirrorList, error) {
	if list, isRead := n.mirrorLists.Load(source.URL); isRead {
		return list.(mirrorList), nil
	}
	b, err := n.repositoryFile(ctx, source.URL, source.Hidden)
	if err != nil {
		return mirrorList{}, err
	}
	defer b.Close()
	content, err := io.ReadAll(io.LimitReader(b, maxMirrorList))
	if err != nil {
		return mirrorList{}, err
	}
	list, _ := n.mirrorLists.LoadOrStore(source.URL, parseMirrorList(content))
	return list.(mirrorList), nil
}

// fromMirrors gets a file from the first mirror that has it.
func (n *network) fromMirrors(ctx context.Context, source packages.Source, path string) (*body, error) {
	list, err := n.mirrorsOf(ctx, source)
	if err != nil {
		return nil, err
	}
	failure := refuse("check the repository's address", "its list has no mirror")
	for _, url := range list.URLs {
		b, err := n.repositoryFile(ctx, fileURL(url, path), source.Hidden)
		if err == nil && path == rpm.ListingFile {
			err = list.verify(b)
		}
		if err == nil {
			return b, nil
		} else if !errors.Is(failure, errNotThere) { // A mirror that is down tells less than one that answers.
			failure = err
		}
	}
	return nil, failure
}

// verify reads a listing, and leaves it to be read again.
func (l mirrorList) verify(b *body) error {
	content, err := io.ReadAll(io.LimitReader(b, maxListingBytes))
	b.Close()
	b.ReadCloser = io.NopCloser(bytes.NewReader(content))
	if sum := (rpm.Checksum{Type: "sha256", Hex: fmt.Sprintf("%x", sha256.Sum256(content))}); err == nil && len(l.Current) > 0 && !slices.Contains(slices.Concat(l.Current, l.Earlier), sum) {
		return refuse("try again later", "no mirror has the index that its metalink names")
	}
	return err
}
