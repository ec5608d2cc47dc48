#!/bin/sh
# shellcheck disable=SC1090,SC2154
# Answers with its argument "json", which it wraps in braces.
. "$1"
printf '{%s}\n' "$json"
