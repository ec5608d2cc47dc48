#!/bin/sh
# conda.sh OUT PACKAGE=VERSION installs a program from conda-forge in OUT/bin.
set -eu
micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2"
