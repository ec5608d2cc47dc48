#!/bin/sh
# debs.sh OUT IMAGE PACKAGE... downloads what an image lacks of these packages
# and their dependencies, and packs it in OUT/debs.tar.
set -eu
out=$1 image=$2
shift 2

mkdir -p "$out/lists/partial" "$out/archives/partial"
apt_get() {
	apt-get -qq -o "Dir::Etc::SourceList=$image/etc/apt/sources.list" -o "Dir::Etc::SourceParts=$image/etc/apt/sources.list.d" \
		-o "Dir::State::Status=$image/var/lib/dpkg/status" -o "Dir::State::Lists=$out/lists" -o "Dir::Cache=$out" \
		-o Acquire::Check-Valid-Until=false -o APT::Sandbox::User=root -o Debug::NoLocking=true "$@"
}
apt_get update
apt_get install --download-only --no-install-recommends "$@"
cd "$out/archives"
tar -cf ../debs.tar ./*.deb
