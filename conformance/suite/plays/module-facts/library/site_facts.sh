#!/bin/sh
# Sets the facts in its argument "json", which it wraps in braces.
. "$1"
printf '{"ansible_facts": {%s}, "failed": %s, "msg": ""}\n' "$json" "${fails:-false}"
