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
set_attributes(){
local bits="$mode"
[ ! -L "$1" ]||bits=
! has_attributes "$1" "$bits"||return 0
changing||return 0
has_attributes "$1"||try chown -h -- "$owner${group:+:$group}" "$1"||return
[ -z "$bits" ]||try chmod "00$bits" "$1"
}
has_attributes(){
[ -z "$2$owner$group" ]||{
[ "$(find "$1" -prune ${owner:+-user "$owner"} ${group:+-group "$group"} ${2:+-perm "$2"})" ]
} 2>/dev/null
}
reload_systemd(){
[ "$1" ]||[ -e "$state/debts/daemon-reload" ]||return 0
message=$(systemctl daemon-reload 2>&1)&&rm -f "$state/debts/daemon-reload"
}
write_file(){
local path= name= content= encoded= from= mode= owner= group= "$@"
[ ! -d "$path" ]||fail "$path is a directory"||return
[ "$from" ]||{ from=$work/content&&print_content >"$from";}||fail "cannot write $from"||return
install_file "$path" "$from" record
}
main(){
set -f
check= owed=' ' count_ok=0 count_changed=0 count_failed=0 count_scratch=0
export LC_ALL=C HOME="${HOME:-/root}"
check_node
go_home
lock_state
trap 'rm -rf "$work"' EXIT
plays 9>&- </dev/null||[ "$count_failed" != 0 ]||die "$message"
finish
}
finish(){
echo "ok=$count_ok changed=$count_changed failed=$count_failed"
[ "$count_failed" = 0 ]||exit 1
true >"$state/booted"||exit
exit 0
}
die(){
printf 'error: %s\n' "$1" >&2
count_failed=$((count_failed+1))
finish
}
play(){
"play_$1"||return
reload_systemd||[ ! -d /run/systemd/system ]||die "$message"
}
check_node(){
[ "$(uname -sm)" = "Linux $machine" ]||die "compiled for Linux $machine, not $(uname -sm): see rolec_arch"
}
launch(){
exec "$@"
}
try(){
message=$(launch "$@" 2>&1)||fail "${message:-$1 failed}"
}
go_home(){
cd 2>/dev/null||cd /||exit
}
print_content(){
printf %s "$content"
}
install_file(){
local staged= origin=created
[ ! -L "$1" ]||set -- "$1" "$2"
if [ -f "$1" ]&&[ ! -L "$1" ];then
origin=replaced
if cmp -s "$1" "$2";then
set_attributes "$1"
return
fi
fi
changing||return 0
[ -d "${1%/*}/" ]||fail "Destination directory ${1%/*} does not exist"||return
replace_file "$1" "$2"||{
discard_staged
return 1
}
[ "$origin" = replaced ]||restorecon "$1" 2>/dev/null
[ -z "$3" ]||record_file "$1" "$origin"
}
replace_file(){
stage "$1"||return
staged=$staged/${1##*/}
try sh -c 'umask 077 && mkdir "${0%/*}" && chmod go-rwx "${0%/*}" && cat >"$0" && sync "$0"' "$staged" <"$2"||return
if [ "$origin" = replaced ];then
try cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
try chown "$(stat -c %u:%g "$1")" "$staged"
try chmod "$(stat -c %a "$1")" "$staged"
else
try chmod '=rw' "$staged"
fi&&set_attributes "$staged"||return
commit_staged "$1"
}
stage(){
staged=${1%/*}/.rolec-$$
printf %s "$staged" >"$state/staged"||fail "cannot write to $state"
}
commit_staged(){
try mv -fT "$staged" "$1"&&discard_staged
}
discard_staged(){
[ -s "$state/staged" ]||return 0
r=$(cat "$state/staged")
case ${r##*/} in .rolec-*)(launch rm -rf "$r");esac
true >"$state/staged"
}
create_state(){
(umask 077&&mkdir -p "$state/debts"&&{ [ -s "$state/version" ]||echo "$state_version" >"$state/version";})||die "cannot write to $state: run this as root, or set ROLEC_STATE_DIR"
}
lock_state(){
create_state
exec 9>>"$state/lock"
flock -n 9||die "another run holds $state/lock"
discard_staged
work=$state/work
{ rm -rf "$work"&&mkdir -m 700 "$work";}||exit
}
record_file(){
case $1 in *"$NL"*)return 0;esac
r=$(sha256sum <"$1")&&(umask 077&&printf '%s %s %s\n' "$2" "${r%% *}" "$1" >>"$state/files")
return 0
}
task(){
local task_name="$1" task_place="$2" task_item= task_result=skipped task_changed= task_errors= task_notes= task_debts= task_began= notify=
shift 2
while [ "${1#*=}" != "$1" ];do
local "${1?}"
shift
done
"$@"||task_errors=$task_errors$task_place:\ $message$NL
[ -z "$task_changed" ]||task_result=changed
[ -z "$task_errors" ]||task_result=failed
printf '%-8s%s\n%s' "$task_result" "$task_name" "$task_notes"
printf %s "$task_errors" >&2
case $task_result in
skipped);;
failed)count_failed=$((count_failed+1))
return 1
;;
*)count_ok=$((count_ok+1)) count_changed=$((count_changed+${task_changed:-0}))
esac
}
call(){
changed= changed_anyway= skipped= settled= message= detail=
"$@"||changed=$changed_anyway task_errors=$task_errors$task_place:\ ${task_item:+($task_item) }${message:-failed}${detail:+: $detail}$NL
[ "$skipped" ]||task_result=ok
task_changed=${changed:-$task_changed}
}
changing(){
changed=1
}
fail(){
message=$1
return 1
}
main
