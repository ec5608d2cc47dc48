#!/bin/sh
# Stands in for ssh under ansible-playbook, which calls it as: OPTION... HOST COMMAND.
set -eu
scripts=$(dirname "$0")
shift $(($# - 2))
exec sh "$scripts/enter.sh" "$scripts/../hosts/$1" "$2"
