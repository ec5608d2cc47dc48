// Package unitfile knows where systemd keeps unit files, and how it reads them.
package unitfile

// AdminFolder holds the units of the machine's own administrator.
const AdminFolder = "/etc/systemd/system"

// Folders lists where the system manager looks for units.
var Folders = []string{
	AdminFolder, "/run/systemd/system", "/usr/local/lib/systemd/system", "/usr/lib/systemd/system", "/lib/systemd/system",
}
