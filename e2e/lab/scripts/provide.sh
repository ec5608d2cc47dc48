#!/bin/sh
# provide.sh RECIPE [ARG...] prints the folder that recipes/RECIPE.sh makes from
# the arguments. It is made once, and again when the recipe changes.
set -eu
recipe=$(cd "$(dirname "$0")" && pwd)/recipes/$1.sh
cache=${ROLEC_LAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rolec-lab}
out=$cache/$1-$({ cat "$recipe"; echo "$*"; } | sha256sum | cut -c-12)
shift

mkdir -p "$cache"
exec 9>"$out.lock"
flock 9
if [ ! -e "$out.done" ]; then
	# Recipes mount only in namespaces of their own, so nothing is mounted here.
	rm -rf --one-file-system "$out"
	sh "$recipe" "$out" "$@" >&2 9>&-
	: >"$out.done"
fi
echo "$out"
