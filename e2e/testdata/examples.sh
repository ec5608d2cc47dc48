#!/bin/sh
# Starts and builds every example that the rolec on the PATH offers, in an empty
# folder, and prints the name of each.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

examples=$(rolec __complete init --example '' 2>/dev/null | grep -v '^:' | cut -f 1)
[ -n "$examples" ] || { echo "rolec offers no example" >&2; exit 1; }
for example in $examples; do
	rolec init "$example" --example "$example" >&2
	rolec build -C "$example" --strict >&2
	for script in "$example"/out/*/apply.sh; do
		sh -n "$script"
	done
	echo "$example"
done
