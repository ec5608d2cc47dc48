# shellcheck shell=sh
# Users and groups, by way of the shadow tools.

# account_field DATABASE NAME NUMBER
account_field() {
	r=$(getent "$1" -- "$2" | cut -d: -f"$3") #if !apply
	entry_fields "$(getent "$1" -- "$2")" "$3" #if apply
	[ "$r" ]
}

# entry_fields ENTRY NUMBER[,NUMBER]
# Is cut with no process.
entry_fields() {
	local IFS=: numbers="$2" number
	r=
	[ "$1" ] || return 0
	# shellcheck disable=SC2086
	set -- $1
	IFS=,
	for number in $numbers; do eval "r=\$r:\${$number-}"; done
	r=${r#:}
}

# keep_account DATABASE NAME VARIABLE
keep_account() {
	store "$3" "$(getent "$1" -- "$2")"
}

# change_account PROGRAM ARG...
change_account() {
	changing || return 0
	try "$@" -- "$name"
}

# remove_account DATABASE NAME PROGRAM ARG...
remove_account() {
	local name="$2"
	account_field "$1" "$name" 1 || return 0
	shift 2
	change_account "$@"
}

# group_account NAME [gid=] [system=1] [non_unique=1] [gid_min=] [gid_max=]
group_account() {
	local name="$1"
	shift
	local non_unique= gid_min= gid_max= #if group_account.non_unique group_account.gid_min group_account.gid_max
	local gid= system= "$@"
	set -- ${gid:+-g "$gid"} #if group_account.gid
	set -- #if !group_account.gid
	set -- "$@" ${non_unique:+-o} #if group_account.non_unique
	if account_field group "$name" 3; then
		[ "${gid:-$r}" = "$r" ] || change_account groupmod "$@" #if group_account.gid
		return 0 #if !group_account.gid
	else
		set -- "$@" ${gid_min:+-K "GID_MIN=$gid_min"} ${gid_max:+-K "GID_MAX=$gid_max"} #if group_account.gid_min group_account.gid_max
		change_account groupadd "$@" ${system:+-r}
	fi
}

# user_account NAME [uid=] [group=] [groups=A,B [append=1]] [comment=] [home=] [shell=]
#     [system=1] [create_home=1] [password=] [locked=yes|no] [keep_password=1]
#     [move_home=1] [non_unique=1] [skeleton=] [umask=] [uid_min=] [uid_max=]
# An option that is given counts even if it is empty.
user_account() {
	local name="$1" exists= option value
	shift
	local move_home= non_unique= skeleton= umask= uid_min= uid_max= #if rare_user_options
	local password=: locked= keep_password= #if passwords
	local groups= #if check wording
	local group= append= home= system= create_home= "$@"
	! account_field passwd "$name" 1 || exists=1 #if !apply
	#if apply
	local entry
	entry=$(getent passwd -- "$name")
	exists=${entry:+1}
	#end
	# Each of the options gives way to the argument, if any, that it calls for.
	for option; do
		shift
		value=${option#*=}
		case $option in
		uid=*) user_has 3 || set -- "$@" -u "$value" ;; #if user_account.uid
		group=*) is_primary_group || set -- "$@" -g "$group" ;; #if user_account.group
		groups=*) is_in_groups "$value" || set -- "$@" -G "$value" ${exists:+${append:+-a}} ;; #if user_account.groups
		comment=*) user_has 5 || set -- "$@" -c "$value" ;; #if user_account.comment
		home=*) user_has 6 || set -- "$@" -d "$value" ;; #if user_account.home
		shell=*) user_has 7 || set -- "$@" -s "$value" ;; #if user_account.shell
		esac
	done
	# A user who needs no change is in all the groups, so they exist.
	[ $# = 0 ] || { [ "$check" ] && [ -z "$exists" ]; } || groups_exist "$group,$groups" || return #if check wording
	#if passwords
	password_option || return
	[ -z "$option" ] || set -- "$@" "$option"
	[ "$option" != -p ] || set -- "$@" "$value"
	#end
	#if rare_user_options
	case " $* " in *' -u '*) set -- "$@" ${non_unique:+-o} ;; esac
	case "$exists $* " in 1*' -d '*) set -- "$@" ${move_home:+-m} ;; esac
	[ "$exists" ] || set -- "$@" ${uid_min:+-K "UID_MIN=$uid_min"} ${uid_max:+-K "UID_MAX=$uid_max"}
	[ "$exists" ] || [ -z "$create_home" ] || set -- "$@" ${skeleton:+-k "$skeleton"} ${umask:+-K "UMASK=$umask"}
	#end
	#if user_account.create_home
	if [ -z "$exists" ] && [ "$create_home" ] && [ "$home" ] && [ ! -d "$(dirname -- "$home")" ] && changing; then
		try mkdir -p -- "$(dirname -- "$home")" || return
	fi
	#end
	if [ "$exists" ]; then
		[ $# = 0 ] || change_account usermod "$@" || return
		[ -z "$create_home" ] || restore_home #if user_account.create_home
	else
		# useradd would fail to make a group after the user, where there is one.
		if [ -z "$group" ] && account_field group "$name" 1; then set -- "$@" -N; fi
		option=-M
		[ -z "$create_home" ] || option=-m #if user_account.create_home
		change_account useradd "$@" "$option" ${system:+-r}
	fi
}

# groups_exist A,B
# Fails in Ansible's words, where useradd or usermod would in its own.
groups_exist() {
	local IFS=, one
	for one in $1; do
		[ -z "$one" ] || account_field group "$one" 1 || fail "Group $one does not exist" || return
	done
}

# user_has NUMBER
# Tells whether that field of the user's entry is $value.
user_has() {
	account_field passwd "$name" "$1" #if !apply
	entry_fields "$entry" "$1" #if apply
	[ "$exists" ] && [ "$r" = "$value" ]
}

is_primary_group() {
	account_field group "$group" 3 && value=$r && user_has 4
}

# is_in_groups A,B
# Only the lists of members count, and not the primary group.
is_in_groups() {
	[ "$exists" ] || {
		[ -z "$1" ]
		return
	}
	local IFS=, wanted= present one
	present=$(getent group | name=$name awk -F: 'index("," $4 ",", "," ENVIRON["name"] ",") { printf "%s,", $1 }')
	for one in $1; do
		#if apply
		# Only a number, or a name that the list lacks, can stand for another name.
		case $one in *[!0-9]*) ! contains ",$present" ",$one," || { wanted=$wanted$one, && continue; } ;; esac
		#end
		account_field group "$one" 1 && contains ",$present" ",$r," || return
		wanted=$wanted$r,
	done
	[ "$append" ] || for one in $present; do contains ",$wanted" ",$one," || return; done
}

# Sets $option to what makes the password right, if anything, and $value to its hash.
# No hash has a colon, which stands for none being given.
password_option() {
	local bare
	option= value=$password
	[ "$locked" != yes ] || value=!$password
	if [ -z "$exists" ]; then
		[ "$password" = : ] || option=-p
		return 0
	fi
	account_field shadow "$name" 1 || [ "$(id -u)" = 0 ] || fail 'only root can read passwords' || return
	account_field shadow "$name" 2
	case $locked:$r in yes:!*) ;; yes:*) option=-L ;; no:!*) option=-U ;; esac
	[ "$password" != : ] && [ -z "$keep_password" ] || return 0
	bare=${r#"${r%%[!!]*}"}
	[ "$bare" = "${password#"${password%%[!!]*}"}" ] || option=-p
}

# Gives a user whose home is missing a new one, which appears whole or not at all.
restore_home() {
	[ "$home" ] || { account_field passwd "$name" 6 && home=$r; } #if !apply
	[ "$home" ] || { entry_fields "$entry" 6 && home=$r; } #if apply
	[ ! -e "$home" ] && changing || return 0
	local skel=/etc/skel home_mode
	skel=${skeleton:-$skel} #if rare_user_options
	home_mode=$(awk '$1 == "HOME_MODE" { mode = $2 } $1 == "UMASK" { mask = $2 }
		END { print mode != "" ? "0" mode : mask != "" ? "0777 & ~0" mask : "0755" }' /etc/login.defs)
	account_field passwd "$name" 3,4
	# shellcheck disable=SC2016
	try sh -ec 'new=$0.rolec-new; rm -rf "$new"; mkdir -p "$new"; [ ! -d "$1" ] || cp -PRp "$1/." "$new"
		chown -hR "$2" "$new"; chmod "$3" "$new"; mv "$new" "$0"' "${home%/}" "$skel" "$r" "$(printf %o $((${home_mode:-0755})))"
}

# password_ages NAME [expires=] [min=] [max=] [warn=] [inactive=]
password_ages() {
	local name="$1" option value
	shift
	# As in Ansible, a user with no shadow entry has no ages. An expiry makes the entry, or fails.
	if ! account_field shadow "$name" 1 && [ "$(id -u)" = 0 ]; then
		case $1 in expires=*) change_account usermod -e "${1#*=}" || return ;; esac
		account_field shadow "$name" 1 || return 0
	fi
	for option; do
		shift
		value=${option#*=}
		case $option in
		min=*) option=4m ;;
		max=*) option=5M ;;
		warn=*) option=6W ;;
		inactive=*) option=7I ;;
		expires=*) option=8E ;;
		esac
		account_field shadow "$name" "${option%?}"
		[ "${r:--1}" = "$value" ] || set -- "$@" "-${option#?}" "$value"
	done
	[ $# = 0 ] || change_account chage "$@"
}

# user_key name= path= type= [bits=] [comment=] [force=1] [file=VARIABLE] [public=VARIABLE] [fingerprint=VARIABLE]
user_key() {
	local name= path= type= bits= comment= force= file= public= fingerprint= ids "$@"
	comment=${comment:-ansible-generated on $(uname -n)}
	account_field passwd "$name" 3,4 || return 0
	ids=$r
	account_field passwd "$name" 6
	case $path in /*) ;; *) path=$r/$path ;; esac
	store "$file" "$path"
	if { [ "$force" ] || { [ ! -e "$path" ] && [ ! -e "$path.pub" ]; }; } && changing; then
		if [ ! -d "$r" ] && has_prefix "$path" "$r/"; then
			fail "User $name home directory does not exist" || return
		fi
		if [ ! -d "${path%/*}" ]; then
			try mkdir -m 700 -- "${path%/*}" && try chown -h "$ids" "${path%/*}" || return
		fi
		try rm -f -- "$path" "$path.pub" && try ssh-keygen -q -t "$type" ${bits:+-b "$bits"} -C "$comment" -N '' -f "$path" &&
			try chown -h "$ids" "$path" "$path.pub" || return
	fi
	store "$public" "$(cat "$path.pub" 2>/dev/null)"
	store "$fingerprint" "$(ssh-keygen -l -f "$path" 2>/dev/null)"
}
