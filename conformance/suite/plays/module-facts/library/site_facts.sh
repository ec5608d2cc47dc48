#!/bin/sh
# shellcheck disable=SC1090,SC2154
# Sets the facts in its argument "json", which it wraps in braces.
. "$1"
printf '{"ansible_facts": {%s}, "failed": %s, "msg": ""}\n' "$json" "${fails:-false}"
