#!/bin/sh
# shellcheck disable=SC1090,SC2154
# Writes its own arguments, one a line, to "dest".
. "$1"
printf '%s\n' "a=${a-unset}" "b=${b-unset}" "c=${c-unset}" "by=${BASH_VERSION+bash}" >"$dest"
echo '{}'
