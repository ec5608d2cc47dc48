// Package unitfile knows where systemd keeps unit files, and how it reads them.
package unitfile

import (
	"path"
	"slices"
	"strings"
)

// AdminFolder holds the units of the machine's own administrator.
const AdminFolder = "/etc/systemd/system"

// Folders lists where the system manager looks for units.
var Folders = []string{
	AdminFolder, "/run/systemd/system", "/usr/local/lib/systemd/system", "/usr/lib/systemd/system", "/lib/systemd/system",
}

// ownSection maps each type of unit to the section that only it has.
var ownSection = map[string]string{
	".service": "Service", ".socket": "Socket", ".timer": "Timer", ".path": "Path", ".mount": "Mount",
	".automount": "Automount", ".swap": "Swap", ".slice": "Slice", ".scope": "Scope", ".target": "", ".device": "",
}

func isUnitName(name string) bool {
	_, ok := ownSection[path.Ext(name)]
	return ok
}

// FullName adds the suffix that systemctl assumes where a name has none.
func FullName(name string) string {
	if isUnitName(name) {
		return name
	}
	return name + ".service"
}

// Place is what a path means to systemd.
type Place struct {
	// Folder is one of Folders.
	Folder, Unit string
	// DropIn is the name of a drop-in, or empty for the unit's own file.
	DropIn string
}

// Locate reports whether a clean path is that of a unit file or a drop-in.
func Locate(file string) (Place, bool) {
	folder, name := path.Dir(file), path.Base(file)
	place := Place{Folder: folder, Unit: name}
	if unit, ok := strings.CutSuffix(path.Base(folder), ".d"); ok && path.Ext(name) == ".conf" {
		place = Place{Folder: path.Dir(folder), Unit: unit, DropIn: name}
	}
	return place, slices.Contains(Folders, place.Folder) && isUnitName(place.Unit)
}

// Path is the inverse of Locate.
func (p Place) Path() string {
	if p.DropIn == "" {
		return p.Folder + "/" + p.Unit
	}
	return p.Folder + "/" + p.Unit + ".d/" + p.DropIn
}
