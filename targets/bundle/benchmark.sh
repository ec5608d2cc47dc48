#!/bin/bash
# benchmark.sh ROLEC PROGRAM... bundles 2 GiB, and times tar and sha256sum on the same files.
# Half is random, as archives and layers are, and half is the programs, over and over.
set -eu
rolec=$(realpath "$1")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export ROLEC_CACHE_DIR=$scratch/cache
mkdir "$scratch/files"
printf -- '- hosts: all\n  gather_facts: false\n  tasks:\n' >"$scratch/site.yml"
for n in 1 2 3 4; do
	head -c 256M /dev/urandom >"$scratch/files/random$n"
	{ echo "$n" && while cat "$@"; do :; done; } | head -c 256M >"$scratch/files/programs$n"
	printf '  - get_url: {url: "http://files.test/%s", dest: /opt/}\n' "random$n" "programs$n" >>"$scratch/site.yml"
done
cd "$scratch"
"$rolec" fetch -i host, --from files >/dev/null
rm -r files

measure() {
	python3 -c '
import resource, subprocess, sys, time
start = time.time()
subprocess.run(sys.argv[2:], check=True, stdout=subprocess.DEVNULL)
use = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{sys.argv[1]:18} {time.time() - start:5.1f} s {use.ru_utime + use.ru_stime:5.1f} CPU-s {use.ru_maxrss >> 10:4} MiB")' "$@"
	rm -rf out*
}
measure 'tar + sha256sum' sh -c 'tar -cf out.tar cache && sha256sum cache/v1/*/sha256/*'
for name in out.tar.zst out.tar.gz out; do
	measure "$name" "$rolec" bundle -i host, -o "$name"
done
