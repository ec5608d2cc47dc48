#!/bin/sh
# archive.sh OUT IMAGE PACKAGE... downloads into OUT/archives, from the sources of an image,
# these packages with all that they depend on or recommend, as for an empty system.
set -eu
out=$1 image=$2
shift 2

mkdir -p "$out/lists/partial" "$out/archives/partial"
apt_get() {
	apt-get -qq -o "Dir::Etc::SourceList=$image/etc/apt/sources.list" -o "Dir::Etc::SourceParts=$image/etc/apt/sources.list.d" \
		-o Dir::State::Status=/dev/null -o "Dir::State::Lists=$out/lists" -o "Dir::Cache=$out" \
		-o Acquire::Check-Valid-Until=false -o APT::Sandbox::User=root -o Debug::NoLocking=true "$@"
}
apt_get update
apt_get install --download-only --install-recommends "$@"
