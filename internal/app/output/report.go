package output

import (
	"fmt"
	"path"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/wording"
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
func AuthorityNotice(hosts []Host) diag.List {
	names := namesOf(hosts, func(host Host, file File) bool {
		return host.AuthorityKey != "" && file.boots && len(file.Secrets) > 0 && !host.DeliverSecrets
	})
	if names == "" {
		return nil
	}
	return diag.List{diag.Noticef(diag.Pos{}, "the boot config of %s carries a CA key, and on most clouds any process on a machine can read its user-data", names).
		WithHint("to keep secrets out of boot configs, set rolec_secrets to deliver")}
}

// DeliveryNotice names the hosts whose boot will wait for secrets, if any will, and the command that brings them.
func DeliveryNotice(hosts []Host, command string) diag.List {
	names := namesOf(hosts, func(_ Host, file File) bool { return file.Target == deliveryName })
	if names == "" {
		return nil
	}
	why := ""
	if slices.ContainsFunc(hosts, func(host Host) bool { return host.DeliversByDefault }) {
		why = ", since a CA key stays out of user-data unless rolec_secrets is embed"
	}
	return diag.List{diag.Noticef(diag.Pos{}, "the boot of %s will wait for its secrets%s", names, why).WithHint("once the machines are started, run: %s", command)}
}

// namesOf lists the hosts that have such a file.
func namesOf(hosts []Host, has func(Host, File) bool) string {
	var names []string
	for _, host := range hosts {
		if slices.ContainsFunc(host.Files, func(file File) bool { return has(host, file) }) {
			names = append(names, host.Name)
		}
	}
	if names == nil {
		return ""
	}
	return wording.List(names, maxNamed)
}
