package ignition

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/coreos/ignition/v2/config/v3_6/types"

	"github.com/rolec/rolec/internal/unitfile"
	"github.com/rolec/rolec/targets/internal/boot"
)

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
	candidate := unitFile{place.Unit, place.DropIn, file.Content}
	if !soundUnits.Get(candidate) {
		return false
	}
	unit, alone := unitNamed(systemd, place.Unit), candidate.alone()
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
