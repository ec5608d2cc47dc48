#!/bin/sh
printf "%s|" "$@" "${PWD##*/}"
echo
echo warning >&2
