#!/bin/sh
play_1() {
task 'A small file' site.yml:4 call write_file path=/etc/small.txt content=hello || return
}
plays() {
play 1 || return
}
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
v(){
[ "$1" ]||[ -e "$state/debts/daemon-reload" ]||return 0
w=$(systemctl daemon-reload 2>&1)&&rm -f "$state/debts/daemon-reload"
}
write_file(){
local path= b= content= b= x= k= t= group= "$@"
[ ! -d "$path" ]||y "$path is a directory"||return
[ "$x" ]||{ x=$work/content&&a0 >"$x";}||y "cannot write $x"||return
b0 "$path" "$x" record
}
main(){
set -f
b= b=' ' c0=0 d0=0 e0=0 b=0
export LC_ALL=C HOME="${HOME:-/root}"
f0
g0
h0
trap 'rm -rf "$work"' EXIT
plays 9>&- </dev/null||[ "$e0" != 0 ]||i0 "$w"
j0
}
j0(){
echo "ok=$c0 changed=$d0 failed=$e0"
[ "$e0" = 0 ]||exit 1
true >"$state/booted"||exit
exit 0
}
i0(){
printf 'error: %s\n' "$1" >&2
e0=$((e0+1))
j0
}
play(){
"play_$1"||return
v||[ ! -d /run/systemd/system ]||i0 "$w"
}
f0(){
[ "$(uname -sm)" = "Linux $machine" ]||i0 "compiled for Linux $machine, not $(uname -sm): see rolec_arch"
}
k0(){
exec "$@"
}
q(){
w=$(k0 "$@" 2>&1)||y "${w:-$1 failed}"
}
g0(){
cd 2>/dev/null||cd /||exit
}
a0(){
printf %s "$content"
}
b0(){
local staged= l0=created
[ ! -L "$1" ]||set -- "$1" "$2"
if [ -f "$1" ]&&[ ! -L "$1" ];then
l0=replaced
if cmp -s "$1" "$2";then
i "$1"
return
fi
fi
o||return 0
[ -d "${1%/*}/" ]||y "Destination directory ${1%/*} does not exist"||return
m0 "$1" "$2"||{
n0
return 1
}
[ "$l0" = replaced ]||restorecon "$1" 2>/dev/null
[ -z "$3" ]||o0 "$1" "$l0"
}
m0(){
p0 "$1"||return
staged=$staged/${1##*/}
q sh -c 'umask 077 && mkdir "${0%/*}" && chmod go-rwx "${0%/*}" && cat >"$0" && sync "$0"' "$staged" <"$2"||return
if [ "$l0" = replaced ];then
q cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
q chown "$(stat -c %u:%g "$1")" "$staged"
q chmod "$(stat -c %a "$1")" "$staged"
else
q chmod '=rw' "$staged"
fi&&i "$staged"||return
q0 "$1"
}
p0(){
staged=${1%/*}/.rolec-$$
printf %s "$staged" >"$state/staged"||y "cannot write to $state"
}
q0(){
q mv -fT "$staged" "$1"&&n0
}
n0(){
[ -s "$state/staged" ]||return 0
r0=$(cat "$state/staged")
case ${r0##*/} in .rolec-*)(k0 rm -rf "$r0");esac
true >"$state/staged"
}
s0(){
(umask 077&&mkdir -p "$state/debts"&&{ [ -s "$state/version" ]||echo "$state_version" >"$state/version";})||i0 "cannot write to $state: run this as root, or set ROLEC_STATE_DIR"
}
h0(){
s0
exec 9>>"$state/lock"
flock -n 9||i0 "another run holds $state/lock"
n0
work=$state/work
{ rm -rf "$work"&&mkdir -m 700 "$work";}||exit
}
o0(){
case $1 in *"$NL"*)return 0;esac
r0=$(sha256sum <"$1")&&(umask 077&&printf '%s %s %s\n' "$2" "${r0%% *}" "$1" >>"$state/files")
return 0
}
task(){
local t0="$1" u0="$2" v0= w0=skipped x0= y0= z0= b= b= b=
shift 2
while [ "${1#*=}" != "$1" ];do
local "${1?}"
shift
done
"$@"||y0=$y0$u0:\ $w$NL
[ -z "$x0" ]||w0=changed
[ -z "$y0" ]||w0=failed
printf '%-8s%s\n%s' "$w0" "$t0" "$z0"
printf %s "$y0" >&2
case $w0 in
skipped);;
failed)e0=$((e0+1))
return 1
;;
*)c0=$((c0+1)) d0=$((d0+${x0:-0}))
esac
}
call(){
changed= a1= skipped= b= w= b1=
"$@"||changed=$a1 y0=$y0$u0:\ ${v0:+($v0) }${w:-failed}${b1:+: $b1}$NL
[ "$skipped" ]||w0=ok
x0=${changed:-$x0}
}
o(){
changed=1
}
y(){
w=$1
return 1
}
main
