#!/bin/sh
play_1() {
task 'A small file' call write_file path=/etc/small.txt content=hello || return
}
plays() {
play 1 || return
}
set -f
for name in $(export -p); do
case ${name%%=*} in
"$name" | *_proxy | *[!abcdefghijklmnopqrstuvwxyz0123456789_]*) ;;
[[:lower:]]*) unset -v "${name%%=*}" ;;
esac
done
unset INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID MEMORY_PRESSURE_WATCH MEMORY_PRESSURE_WRITE
state=${ROLEC_STATE_DIR:-/var/lib/rolec} state_version=1
machine=x86_64
NL='
'
i(){
local j="$k"
[ ! -L "$1" ]||j=
! l "$1" "$j"||return 0
o||return 0
l "$1"||q chown -h -- "$t${group:+:$group}" "$1"||return
[ -z "$j" ]||q chmod "00$j" "$1"
}
l(){
[ -z "$2$t$group" ]||{
[ "$(find "$1" -prune ${t:+-user "$t"} ${group:+-group "$group"} ${2:+-perm "$2"})" ]
} 2>/dev/null
}
w(){
[ "$1" ]||[ -e "$state/debts/daemon-reload" ]||return 0
x=$(systemctl daemon-reload 2>&1)&&rm -f "$state/debts/daemon-reload"
}
write_file(){
local path= name= content= b= y= k= t= group= "$@"
[ ! -d "$path" ]||a0 "$path is a directory"||return
[ "$y" ]||{ y=$work/content&&b0 >"$y";}||a0 "cannot write $y"||return
c0 "$path" "$y" record
}
main(){
set -f
b= b=' ' d0=0 e0=0 f0=0 b=0
b=${LC_ALL-}
export LC_ALL=C HOME="${HOME:-/root}"
g0
h0
i0
trap : PIPE
trap 'rm -rf "$work"' EXIT
plays 9>&- </dev/null||[ "$f0" != 0 ]||j0 "$x"
k0
}
k0(){
echo "ok=$d0 changed=$e0 failed=$f0"
[ "$f0" = 0 ]||exit 1
rm -f "$state/booted"&&true >"$state/booted"&&sync "$state"||exit
rm -rf "$state/boot.sh" "$state/preload"
exit 0
}
j0(){
printf 'error: %s\n' "$1" >&2
f0=$((f0+1))
k0
}
play(){
"play_$1"||return
w||[ ! -d /run/systemd/system ]||j0 "$x"
}
g0(){
[ "$(uname -sm)" = "Linux $machine" ]||j0 "compiled for Linux $machine, not $(uname -sm): see rolec_arch"
}
l0(){
exec "$@"
}
q(){
x=$(l0 "$@" 2>&1)||a0 "${x:-$1 failed}"
}
h0(){
cd 2>/dev/null||cd /||exit
}
b0(){
printf %s "$content"
}
c0(){
local staged= m0=created
[ ! -L "$1" ]||set -- "$1" "$2"
if [ -f "$1" ]&&[ ! -L "$1" ];then
m0=replaced
if cmp -s "$1" "$2";then
i "$1"
return
fi
fi
o||return 0
[ -d "${1%/*}/" ]||a0 "Destination directory ${1%/*} does not exist"||return
n0 "$1" "$2"||{
o0
return 1
}
[ "$m0" = replaced ]||restorecon "$1" 2>/dev/null
[ -z "$3" ]||p0 "$1" "$m0"
}
n0(){
q0 "$1"||return
q sh -c 'cat >"$0" && sync "$0"' "$staged" <"$2"||return
if [ "$m0" = replaced ];then
q cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
q chown "$(stat -c %u:%g "$1")" "$staged"
q chmod "$(stat -c %a "$1")" "$staged"
else
q chmod '=rw' "$staged"
fi||return
i "$staged"||return
r0 "$1"
}
q0(){
staged=${1%/*}/.rolec-$$
printf %s "$staged" >"$state/staged"||a0 "cannot write to $state"||return
q sh -c 'umask 077 && mkdir "$0" && chmod go-rwx "$0"' "$staged"||return
staged=$staged/${1##*/}
}
r0(){
q mv -fT "$staged" "$1"&&o0
}
o0(){
[ -s "$state/staged" ]||return 0
s0=$(cat "$state/staged")
case ${s0##*/} in .rolec-*)(l0 rm -rf "$s0");esac
true >"$state/staged"
}
t0(){
(umask 077&&mkdir -p "$state/debts"&&{ [ -s "$state/version" ]||echo "$state_version" >"$state/version";})&&return
j0 "cannot write to $state"
}
i0(){
t0
exec 9>>"$state/lock"
flock -n 9||j0 "another run holds $state/lock"
o0
work=$state/work
{ rm -rf "$work"&&mkdir -m 700 "$work";}||exit
}
p0(){
case $1 in *"$NL"*)return 0;esac
s0=$(sha256sum <"$1")&&(umask 077&&printf '%s %s %s\n' "$2" "${s0%% *}" "$1" >>"$state/files")
return 0
}
task(){
local u0="$1" v0="$1"
local w0= x0=skipped y0= z0= a1= b= b= b=
shift
while [ "${1#*=}" != "$1" ];do
local "${1?}"
shift
done
"$@"||z0=$z0$v0:\ $x$NL
[ -z "$y0" ]||x0=changed
[ -z "$z0" ]||x0=failed
printf '%-8s%s\n%s' "$x0" "$u0" "$a1"
printf %s "$z0" >&2
case $x0 in
skipped);;
failed)f0=$((f0+1))
return 1
;;
*)d0=$((d0+1)) e0=$((e0+${y0:-0}))
esac
}
call(){
changed= b1= skipped= b= x= c1=
"$@"||changed=$b1 z0=$z0$v0:\ ${w0:+($w0) }${x:-failed}${c1:+: $c1}$NL
[ "$skipped" ]||x0=ok
y0=${changed:-$y0}
}
o(){
changed=1
}
a0(){
x=$1
return 1
}
main
