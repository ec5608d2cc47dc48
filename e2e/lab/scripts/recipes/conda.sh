#!/bin/sh
# conda.sh OUT PACKAGE=VERSION installs a program from conda-forge in OUT/bin.
set -eu
# Compiling all of Ansible's collections ahead would take minutes.
micromamba create --yes --quiet --no-pyc --prefix "$1" --override-channels --channel conda-forge "$2"
