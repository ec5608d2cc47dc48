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
j=
NL='
'
l(){
local o="$q"
[ ! -L "$1" ]||o=
if t "$1" "$o";then return 0;fi
w||return 0
t "$1"||x chown -h -- "$y${group:+:$group}" "$1"||return
[ -z "$o" ]||x chmod "00$o" "$1"
}
t(){
[ -z "$2$y$group" ]||{
[ "$(find "$1" -prune ${y:+-user "$y"} ${group:+-group "$group"} ${2:+-perm "$2"})" ]
} 2>/dev/null
}
a0(){
[ "$1" ]||[ -e "$state/debts/daemon-reload" ]||return 0
b0=$(systemctl daemon-reload 2>&1)&&rm -f "$state/debts/daemon-reload"
}
write_file(){
local path= name= content= i= c0= q= y= group= "$@"
[ ! -d "$path" ]||d0 "$path is a directory"||return
[ "$c0" ]||{ c0=$work/content&&e0 >"$c0";}||d0 "cannot write $c0"||return
f0 "$path" "$c0" record
}
g0(){
selinuxenabled&&h0=$(selabel_lookup -b file -k "$1")&&h0=${h0##* }
} 2>/dev/null
i0(){
! selinuxenabled 2>/dev/null||x chcon -h "$(stat -c %C "$1")" "$2"||true
}
j0(){
case $j in
*)if { [ "$j" ]||[ ! -e "$1" ];}&&g0 "$1";then x chcon "$h0" "$staged";fi
esac
}
main(){
set -f
i= i=' ' k0=0 l0=0 m0=0 i=0
i=${LC_ALL-}
export LC_ALL=C HOME="${HOME:-/root}"
n0
o0
p0
trap : PIPE
trap 'rm -rf "$work"' EXIT
plays 9>&- </dev/null||[ "$m0" != 0 ]||q0 "$b0"
r0
}
r0(){
echo "ok=$k0 changed=$l0 failed=$m0"
[ "$m0" = 0 ]||exit 1
rm -f "$state/booted"&&true >"$state/booted"&&sync "$state"||exit
rm -rf "$state/boot.sh" "$state/preload"
exit 0
}
q0(){
printf 'error: %s\n' "$1" >&2
m0=$((m0+1))
r0
}
play(){
"play_$1"||return
a0||[ ! -d /run/systemd/system ]||q0 "$b0"
}
n0(){
[ "$(uname -sm)" = "Linux $machine" ]||q0 "compiled for Linux $machine, not $(uname -sm): see rolec_arch"
}
s0(){
exec "$@"
}
x(){
b0=$(s0 "$@" 2>&1)||d0 "${b0:-$1 failed}"
}
o0(){
cd 2>/dev/null||cd /||exit
}
e0(){
printf %s "$content"
}
f0(){
local staged= t0=created
[ ! -L "$1" ]||set -- "$1" "$2"
if [ -f "$1" ]&&[ ! -L "$1" ];then
t0=replaced
if cmp -s "$1" "$2";then
l "$1"
return
fi
fi
w||return 0
[ -d "${1%/*}/" ]||d0 "Destination directory ${1%/*} does not exist"||return
u0 "$1" "$2"||{
v0
return 1
}
[ -z "$3" ]||w0 "$1" "$t0"
}
u0(){
x0 "$1"||return
x sh -c 'cat >"$0" && sync "$0"' "$staged" <"$2"||return
if [ "$t0" = replaced ];then
x cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
x chown "$(stat -c %u:%g "$1")" "$staged"
x chmod "$(stat -c %a "$1")" "$staged"
else
x chmod '=rw' "$staged"
fi||return
j0 "$1" "$2"
l "$staged"||return
y0 "$1"
}
x0(){
staged=${1%/*}/.rolec-$$
printf %s "$staged" >"$state/staged"||d0 "cannot write to $state"||return
x sh -c 'umask 077 && mkdir "$0" && chmod go-rwx "$0"' "$staged"||return
i0 "${1%/*}/" "$staged"
staged=$staged/${1##*/}
}
y0(){
x mv -fT "$staged" "$1"&&v0
}
v0(){
[ -s "$state/staged" ]||return 0
h0=$(cat "$state/staged")
case ${h0##*/} in .rolec-*)(s0 rm -rf "$h0");esac
true >"$state/staged"
}
z0(){
(umask 077&&mkdir -p "$state/debts"&&{ [ -s "$state/version" ]||echo "$state_version" >"$state/version";})&&return
q0 "cannot write to $state"
}
p0(){
z0
exec 9>>"$state/lock"
flock -n 9||q0 "another run holds $state/lock"
v0
work=$state/work
{ rm -rf "$work"&&mkdir -m 700 "$work";}||exit
}
w0(){
case $1 in *"$NL"*)return 0;esac
h0=$(sha256sum <"$1")&&(umask 077&&printf '%s %s %s\n' "$2" "${h0%% *}" "$1" >>"$state/files")
return 0
}
task(){
local a1="$1" b1="$1"
local c1= d1=skipped e1= f1= g1= i= i= i=
shift
while [ "${1#*=}" != "$1" ];do
local "${1?}"
shift
done
"$@"||f1=$f1$b1:\ $b0$NL
[ -z "$e1" ]||d1=changed
[ -z "$f1" ]||d1=failed
printf '%-8s%s\n%s' "$d1" "$a1" "$g1"
printf %s "$f1" >&2
case $d1 in
skipped);;
failed)m0=$((m0+1))
return 1
;;
*)k0=$((k0+1)) l0=$((l0+${e1:-0}))
esac
}
call(){
changed= h1= skipped= i= b0= i1=
"$@"||changed=$h1 f1=$f1$b1:\ ${c1:+($c1) }${b0:-failed}${i1:+: $i1}$NL
[ "$skipped" ]||d1=ok
e1=${changed:-$e1}
}
w(){
changed=1
}
d0(){
b0=$1
return 1
}
main
