package output

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/english"
)

// Sizes returns a line for each provider and format, about its largest file.
func Sizes(files []File) []string {
	var largest []File
	for _, file := range files {
		if file.Provider == nil {
			continue
		}
		i := slices.IndexFunc(largest, func(other File) bool { return other.Provider == file.Provider && other.Target == file.Target })
		if i < 0 {
			largest = append(largest, file)
		} else if file.entry.Size > largest[i].entry.Size {
			largest[i] = file
		}
	}
	lines := make([]string, len(largest))
	for i, file := range largest {
		provider, form := file.Provider, ""
		if file.isGzipped() {
			form = ", in gzip"
		}
		lines[i] = fmt.Sprintf("largest %s for %s: %d of %d %s (%s%s)",
			path.Base(file.Path), provider.Name, file.entry.ProviderSize, provider.Limit, provider.Unit(), file.Host, form)
	}
	return lines
}

func (f File) isGzipped() bool {
	return f.entry.Encoding == "gzip"
}

const maxNamed = 7

// AuthorityNotice names the hosts whose boot config carries the key of a CA, if any does.
func AuthorityNotice(files []File) diag.List {
	isAuthorityKey := func(secret string) bool {
		return path.Base(secret) == "ca.key" || strings.HasSuffix(secret, "-ca.key")
	}
	var hosts []string
	for _, file := range files {
		if file.boots && slices.ContainsFunc(file.Secrets, isAuthorityKey) {
			hosts = append(hosts, file.Host)
		}
	}
	if hosts == nil {
		return nil
	}
	return diag.List{diag.Noticef(diag.Pos{}, "the boot config of %s carries a CA key, and on most clouds any process on a machine can read its user-data", english.List(slices.Compact(hosts), maxNamed)).
		WithHint("to keep secrets out of boot configs, set rolec_secrets to deliver")}
}
