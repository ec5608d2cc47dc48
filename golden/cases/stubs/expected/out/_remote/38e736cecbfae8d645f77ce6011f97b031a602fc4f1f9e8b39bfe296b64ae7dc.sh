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
state=${ROLEC_STATE_DIR:-/var/lib/rolec}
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
h0 "cannot write to $state"
}
i0(){
selinuxenabled&&r=$(selabel_lookup -b file -k "$1")&&r=${r##* }
} 2>/dev/null
j0(){
! selinuxenabled 2>/dev/null||x chcon -h "$(stat -c %C "$1")" "$2"||true
}
k0(){
case $j in
*)if { [ "$j" ]||[ ! -e "$1" ];}&&i0 "$1";then x chcon "$r" "$staged";fi
esac
}
l0(){
read -r this_boot </proc/sys/kernel/random/boot_id
flock -n 9||return
m0
true >"$state/programs"
} 2>/dev/null
m0(){
local leftover task_name
while read -r leftover task_name;do
n0 "$leftover"||continue
printf 'waiting for process %s, which a killed run has left: %s\n' "${leftover%%/*}" "$task_name"
while n0 "$leftover";do sleep 0.1;done
done <"$state/programs"
}
o0(){
p0 self&&printf '%s\n' "$r $task_name" >>"$state/programs"
} 2>/dev/null
p0(){
local IFS=' '
read -r r <"/proc/$1/stat"||return
set -- "${r%% *}" "${r#*) }"
set -- "$1" $2
r=$1/${21}/$this_boot
[ "$2" != Z ]
} 2>/dev/null
n0(){
p0 "${1%%/*}"&&[ "$r" = "$1" ]
}
main(){
set -f
i= i=' ' q0=0 r0=0 s0=0 i=0
i=${LC_ALL-}
export LC_ALL=C HOME="${HOME:-/root}"
t0
u0
v0
trap : PIPE
trap 'rm -rf "$work"' EXIT
plays 9>&- </dev/null||[ "$s0" != 0 ]||h0 "$b0"
w0
}
w0(){
echo "ok=$q0 changed=$r0 failed=$s0"
[ "$s0" = 0 ]||exit 1
rm -f "$state/booted"&&true >"$state/booted"&&sync "$state"||exit
rm -rf "$state/boot.sh" "$state/preload"
exit 0
}
h0(){
printf 'error: %s\n' "$1" >&2
s0=$((s0+1))
w0
}
play(){
"play_$1"||return
a0||[ ! -d /run/systemd/system ]||h0 "$b0"
}
t0(){
[ "$(uname -sm)" = "Linux $machine" ]||h0 "compiled for Linux $machine, not $(uname -sm): see rolec_arch"
}
x0(){
o0
exec "$@"
}
x(){
b0=$(x0 "$@" 2>&1)||d0 "${b0:-$1 failed}"
}
u0(){
cd 2>/dev/null||cd /||exit
}
e0(){
printf %s "$content"
}
f0(){
local staged= y0=created
[ ! -L "$1" ]||set -- "$1" "$2"
if [ -f "$1" ]&&[ ! -L "$1" ];then
y0=replaced
if cmp -s "$1" "$2";then
l "$1"
return
fi
fi
w||return 0
[ -d "${1%/*}/" ]||d0 "Destination directory ${1%/*} does not exist"||return
z0 "$1" "$2"||{
a1
return 1
}
[ -z "$3" ]||b1 "$1" "$y0"
}
z0(){
c1 "$1"||return
x sh -c 'cat >"$0" && sync "$0"' "$staged" <"$2"||return
if [ "$y0" = replaced ];then
x cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
x chown "$(stat -c %u:%g "$1")" "$staged"
x chmod "$(stat -c %a "$1")" "$staged"
else
x chmod '=rw' "$staged"
fi||return
k0 "$1" "$2"
l "$staged"||return
d1 "$1"
}
c1(){
staged=${1%/*}/.rolec-$$
printf %s "$staged" >"$state/staged"||d0 "cannot write to $state"||return
x sh -c 'umask 077 && mkdir "$0" && chmod go-rwx "$0"' "$staged"||return
j0 "${1%/*}/" "$staged"
staged=$staged/${1##*/}
}
d1(){
x mv -fT "$staged" "$1"&&a1
}
a1(){
[ -s "$state/staged" ]||return 0
r=$(cat "$state/staged")
case ${r##*/} in .rolec-*)(x0 rm -rf "$r");esac
true >"$state/staged"
}
e1(){
(umask 077&&mkdir -p "$state/debts"&&{ [ -s "$state/version" ]||echo 1 >"$state/version";})&&return
g0
}
v0(){
e1
exec 9>>"$state/lock"
l0||h0 "another run holds $state/lock"
a1
work=$state/work
{ rm -rf "$work"&&mkdir -m 700 "$work";}||exit
}
b1(){
case $1 in *"$NL"*)return 0;esac
r=$(sha256sum <"$1")&&(umask 077&&printf '%s %s %s\n' "$2" "${r%% *}" "$1" >>"$state/files")
return 0
}
task(){
local task_name="$1" f1="$1"
local g1= h1=skipped i1= j1= k1= i= i= i=
shift
while [ "${1#*=}" != "$1" ];do
local "${1?}"
shift
done
"$@"||j1=$j1$f1:\ $b0$NL
[ -z "$i1" ]||h1=changed
[ -z "$j1" ]||h1=failed
printf '%-8s%s\n%s' "$h1" "$task_name" "$k1"
printf %s "$j1" >&2
case $h1 in
skipped);;
failed)s0=$((s0+1))
return 1
;;
*)q0=$((q0+1)) r0=$((r0+${i1:-0}))
esac
}
call(){
changed= l1= skipped= i= b0= m1=
"$@"||changed=$l1 j1=$j1$f1:\ ${g1:+($g1) }${b0:-failed}${m1:+: $m1}$NL
[ "$skipped" ]||h1=ok
i1=${changed:-$i1}
}
w(){
changed=1
}
d0(){
b0=$1
return 1
}
main
