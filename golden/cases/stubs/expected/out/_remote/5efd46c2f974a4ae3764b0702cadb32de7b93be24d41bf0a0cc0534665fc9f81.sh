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
if ! flock -n 9;then
read -r r <"$state/programs"&&! m0 "$r"&&n0&&flock -n 9||return
fi
n0
true >"$state/programs"
o0||:
} 2>/dev/null
n0(){
local leftover leftover_task
while read -r leftover leftover_task;do
m0 "$leftover"||continue
printf 'waiting for process %s, which a killed run has left: %s\n' "${leftover%%/*}" "$leftover_task"
while m0 "$leftover";do sleep 0.1;done
done <"$state/programs"
}
o0(){
p0 self&&printf '%s\n' "$r $q0" >>"$state/programs"
} 2>/dev/null
p0(){
local IFS=' '
read -r r <"/proc/$1/stat"||return
set -- "${r%% *}" "${r#*) }"
set -- "$1" $2
r=$1/${21}/$this_boot
[ "$2" != Z ]
} 2>/dev/null
m0(){
p0 "${1%%/*}"&&[ "$r" = "$1" ]
}
main(){
set -f
i= i=' ' r0=0 s0=0 t0=0 i=0
i=${LC_ALL-}
export LC_ALL=C HOME="${HOME:-/root}"
i=$state i=$state/debts
u0
v0
w0
trap : PIPE
trap 'rm -rf "$work"' EXIT
plays 9>&- </dev/null||[ "$t0" != 0 ]||h0 "$b0"
x0
}
x0(){
echo "ok=$r0 changed=$s0 failed=$t0"
[ "$t0" = 0 ]||exit 1
rm -f "$state/booted"&&true >"$state/booted"&&sync "$state"||exit
rm -rf "$state/boot.sh" "$state/preload"
exit 0
}
h0(){
printf 'error: %s\n' "$1" >&2
t0=$((t0+1))
x0
}
play(){
"play_$1"||return
a0||[ ! -d /run/systemd/system ]||h0 "$b0"
}
u0(){
[ "$(uname -sm)" = "Linux $machine" ]||h0 "compiled for Linux $machine, not $(uname -sm): see rolec_arch"
}
y0(){
o0
exec "$@"
}
x(){
b0=$(y0 "$@" 2>&1)||d0 "${b0:-$1 failed}"
}
v0(){
cd 2>/dev/null||cd /||exit
}
e0(){
printf %s "$content"
}
f0(){
local staged= z0=created
[ ! -L "$1" ]||set -- "$1" "$2"
if [ -f "$1" ]&&[ ! -L "$1" ];then
z0=replaced
if cmp -s "$1" "$2";then
l "$1"
return
fi
fi
w||return 0
[ -d "${1%/*}/" ]||d0 "Destination directory ${1%/*} does not exist"||return
a1 "$1" "$2"||{
b1
return 1
}
[ -z "$3" ]||c1 "$1" "$z0"
}
a1(){
d1 "$1"||return
x sh -c 'cat >"$0" && sync "$0"' "$staged" <"$2"||return
if [ "$z0" = replaced ];then
x cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
x chown "$(stat -c %u:%g "$1")" "$staged"
x chmod "$(stat -c %a "$1")" "$staged"
else
x chmod '=rw' "$staged"
fi||return
k0 "$1" "$2"
l "$staged"||return
e1 "$1"
}
d1(){
staged=${1%/*}/.rolec-$$
printf %s "$staged" >"$state/staged"||d0 "cannot write to $state"||return
x sh -c 'umask 077 && mkdir "$0" && chmod go-rwx "$0"' "$staged"||return
j0 "${1%/*}/" "$staged"
staged=$staged/${1##*/}
}
e1(){
x mv -fT "$staged" "$1"&&b1
}
b1(){
[ -s "$state/staged" ]||return 0
r=$(cat "$state/staged")
case ${r##*/} in .rolec-*)(y0 rm -rf "$r");esac
true >"$state/staged"
}
f1(){
(umask 077&&mkdir -p "$state/debts"&&{ [ -s "$state/version" ]||echo 1 >"$state/version";})&&return
g0
}
w0(){
f1
exec 9>>"$state/lock"
l0||h0 "another run holds $state/lock"
b1
work=$state/work
{ rm -rf "$work"&&mkdir -m 700 "$work";}||exit
}
c1(){
case $1 in *"$NL"*)return 0;esac
r=$(sha256sum <"$1")&&(umask 077&&printf '%s %s %s\n' "$2" "${r%% *}" "$1" >>"$state/files")
return 0
}
task(){
local q0="$1" g1="$1"
local h1= i1=skipped j1= k1= l1= i= i= i=
shift
while [ "${1#*=}" != "$1" ];do
local "${1?}"
shift
done
"$@"||k1=$k1$g1:\ $b0$NL
[ -z "$j1" ]||i1=changed
[ -z "$k1" ]||i1=failed
printf '%-8s%s\n%s' "$i1" "$q0" "$l1"
printf %s "$k1" >&2
case $i1 in
skipped);;
failed)t0=$((t0+1))
return 1
;;
*)r0=$((r0+1)) s0=$((s0+${j1:-0}))
esac
}
call(){
changed= m1= skipped= i= b0= n1=
"$@"||changed=$m1 k1=$k1$g1:\ ${h1:+($h1) }${b0:-failed}${n1:+: $n1}$NL
[ "$skipped" ]||i1=ok
j1=${changed:-$j1}
}
w(){
changed=1
}
d0(){
b0=$1
return 1
}
main
