#!/bin/sh
# Answers with its argument "json", which it wraps in braces.
. "$1"
printf '{%s}\n' "$json"
