package ignition

import (
	"cmp"
	"encoding/base64"
	"slices"
	"unicode/utf8"

	"github.com/coreos/ignition/v2/config/v3_6/types"
	"github.com/coreos/ignition/v2/config/validate"
	"github.com/vincent-petithory/dataurl"

	"github.com/rolec/rolec/internal/unitfile"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/document"
)

// An encoder puts the content of a file into a config.
type encoder func(content string) types.Resource

// minCompressedSize is the size below which gzip cannot make up for its header.
const minCompressedSize = 128

// verbatim is the shorter of the two kinds of data URL.
func verbatim(content string) types.Resource {
	source := "data:," + dataurl.EscapeString(content)
	if encoded := base64URL([]byte(content)); len(encoded) < len(source) {
		source = encoded
	}
	return types.Resource{Source: &source}
}

// compact also tries gzip.
func compact(content string) types.Resource {
	plain := verbatim(content)
	if len(content) >= minCompressedSize {
		if source := base64URL(document.Gzip(content)); len(source)+len(`"compression":"gzip",`) < len(*plain.Source) {
			return types.Resource{Source: &source, Compression: new("gzip")}
		}
	}
	return plain
}

// reencode gives a snippet's inline files the encoding of rolec's own.
func reencode(files []types.File, encode encoder) {
	for i := range files {
		contents := &files[i].Contents
		if contents.Source == nil || contents.Compression != nil && *contents.Compression != "" {
			continue
		}
		if url, err := dataurl.DecodeString(*contents.Source); err == nil {
			encoded := encode(string(url.Data))
			contents.Source, contents.Compression = encoded.Source, encoded.Compression
		}
	}
}

func base64URL(data []byte) string { return "data:;base64," + base64.StdEncoding.EncodeToString(data) }

func fromImage(image *boot.Image, encode encoder) types.Config {
	var config types.Config
	for _, group := range image.Groups {
		config.Passwd.Groups = append(config.Passwd.Groups, types.PasswdGroup{Name: group.Name, Gid: group.GID, System: optional(group.System)})
	}
	for _, user := range image.Users {
		config.Passwd.Users = append(config.Passwd.Users, fromUser(user))
	}
	storage := &config.Storage
	for _, directory := range image.Directories {
		// Overwriting a folder would delete what is in it.
		storage.Directories = append(storage.Directories, types.Directory{
			Node:               fromEntry(directory.Entry, false),
			DirectoryEmbedded1: types.DirectoryEmbedded1{Mode: directory.Mode},
		})
	}
	for _, file := range image.Files {
		if !addUnitFile(&config.Systemd, file) {
			storage.Files = append(storage.Files, types.File{
				Node:          fromEntry(file.Entry, true),
				FileEmbedded1: types.FileEmbedded1{Mode: &file.Mode, Contents: encode(file.Content)},
			})
		}
	}
	for _, link := range image.Links {
		storage.Links = append(storage.Links, types.Link{
			Node:          fromEntry(boot.Entry{Path: link.Path}, true),
			LinkEmbedded1: types.LinkEmbedded1{Target: &link.Target},
		})
	}
	for _, unit := range image.Units {
		unitNamed(&config.Systemd, unit.Name).Enabled = &unit.Enabled
	}
	return config
}

// optional returns nil for the zero value, which Ignition assumes.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func fromUser(user boot.User) types.PasswdUser {
	converted := types.PasswdUser{
		Name: user.Name, UID: user.UID, PrimaryGroup: optional(user.Group), Gecos: optional(user.Comment),
		HomeDir: optional(user.Home), Shell: optional(user.Shell), PasswordHash: optional(user.PasswordHash),
		System: optional(user.System), NoCreateHome: optional(!user.CreateHome),
	}
	for _, group := range user.Groups {
		if !slices.Contains(converted.Groups, types.Group(group)) {
			converted.Groups = append(converted.Groups, types.Group(group))
		}
	}
	return converted
}

func fromEntry(entry boot.Entry, overwrite bool) types.Node {
	return types.Node{
		Path: entry.Path, Overwrite: optional(overwrite),
		User: fromOwner(entry.Owner), Group: types.NodeGroup(fromOwner(entry.Group)),
	}
}

func fromOwner(owner string) types.NodeUser {
	if id, numeric := boot.Number(owner); numeric {
		return types.NodeUser{ID: &id}
	}
	return types.NodeUser{Name: optional(owner)}
}

// addUnitFile lists a file among the units, if it is one and Ignition would
// write it from there with the same bytes, mode and owners.
func addUnitFile(systemd *types.Systemd, file boot.File) bool {
	place, isUnit := unitfile.Locate(file.Path)
	if !isUnit || place.Folder != unitfile.AdminFolder || file.Mode != boot.FileMode || !file.BelongsToRoot() ||
		file.Content == "" || !utf8.ValidString(file.Content) {
		return false
	}
	alone := types.Unit{Name: place.Unit, Contents: &file.Content}
	if place.DropIn != "" {
		alone = types.Unit{Name: place.Unit, Dropins: []types.Dropin{{Name: place.DropIn, Contents: &file.Content}}}
	}
	// Ignition's parser is stricter than systemd, as about long lines.
	if len(validate.ValidateWithContext(alone, nil).Entries) > 0 {
		return false
	}
	unit := unitNamed(systemd, place.Unit)
	unit.Contents, unit.Dropins = cmp.Or(alone.Contents, unit.Contents), append(unit.Dropins, alone.Dropins...)
	return true
}

func unitNamed(systemd *types.Systemd, name string) *types.Unit {
	i := slices.IndexFunc(systemd.Units, func(unit types.Unit) bool { return unit.Name == name })
	if i < 0 {
		i, systemd.Units = len(systemd.Units), append(systemd.Units, types.Unit{Name: name})
	}
	return &systemd.Units[i]
}
