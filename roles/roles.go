// Package roles holds the built-in roles. They are plain Ansible, so
// ansible-playbook runs them too, and are embedded so that rolec is one file.
package roles

import "embed"

// FS has a top-level folder for each role. The pattern leaves out README.md,
// whose links would break in a copy that "rolec roles eject" has made.
//
//go:embed */[a-z]*
var FS embed.FS
