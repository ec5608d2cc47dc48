#!/bin/sh
# Stands in for the boot script: fetches it, checks it, and becomes it.
# shellcheck disable=SC2154 # url and digest are set by a line that is added here
new=$0.new
if command -v curl >/dev/null; then
	curl -qfsSgL --connect-timeout 30 -y 30 -o "$new" "$url"
else
	wget -nv -t 1 -T 30 -O "$new" "$url"
fi || exit
if [ "$(sha256sum <"$new")" != "$digest  -" ]; then
	rm -f "$new"
	echo "error: the fetched config does not have the SHA-256 that this machine was given, $digest" >&2
	exit 1
fi
chmod 600 "$new" && sync "$new" && mv "$new" "$0" && exec /bin/sh "$0"
