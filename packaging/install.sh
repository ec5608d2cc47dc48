#!/bin/sh
# install.sh PROGRAM PREFIX installs rolec, and its completions where each shell
# looks for them. install.sh --remove PREFIX removes them.
set -eu
program=$1 prefix=$2
umask 022

bash=$prefix/share/bash-completion/completions/rolec
zsh=$prefix/share/zsh/site-functions/_rolec
fish=$prefix/share/fish/vendor_completions.d/rolec.fish

if [ "$program" = --remove ]; then
	rm -f "$prefix/bin/rolec" "$bash" "$zsh" "$fish"
	exit
fi

mkdir -p "$prefix/bin" "${bash%/*}" "${zsh%/*}" "${fish%/*}"
install -m 755 "$program" "$prefix/bin/rolec"
"$program" completion bash >"$bash"
"$program" completion zsh >"$zsh"
"$program" completion fish >"$fish"
