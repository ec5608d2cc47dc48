// Package examples holds the projects that "rolec init" writes.
package examples

import "embed"

// FS has a top-level folder for each example. The patterns name the sources,
// so that an example that was built in place keeps its output and secrets out.
//
//go:embed */*.cfg */*.ini */*.yml */group_vars */templates
var FS embed.FS
