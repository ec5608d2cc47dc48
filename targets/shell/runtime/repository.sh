# shellcheck shell=sh
# Where packages come from, and whose signatures count.

# apt_source line= [path= [mode=] | absent=1] [tries= pause=]
apt_source() {
	local line= path= mode= owner= group= validate= backup= backup_path= absent= tries= pause= file found= touched= "$@"
	local stale="$state/apt-index-stale" wanted_mode="$mode"
	# shellcheck disable=SC2086
	set -- ${line%%#*}
	case $#:$1 in [012]:*) false ;; *:deb | *:deb-src) ;; *) false ;; esac || fail "Invalid repository string: $line" || return
	line=$* mode=
	set +f
	set -- /etc/apt/sources.list /etc/apt/sources.list.d/*.list
	set -f
	for file; do
		[ -f "$file" ] || continue
		apt_revise_source <"$file" >"$work/source"
		case $? in 0) ;; 3) continue ;; *) fail "cannot revise $file" || return ;; esac
		found=1
		cmp -s "$file" "$work/source" || apt_write_source "$file" || return
	done
	if [ -z "$found$absent" ]; then
		{ [ ! -f "$path" ] || awk 1 "$path"; } >"$work/source" && printf '%s\n' "$line" >>"$work/source" || return
		mode=$wanted_mode
		[ -f "$path" ] || mode=${mode:-0644}
		[ -d "${path%/*}" ] || ! changing || try mkdir -p "${path%/*}" || return
		apt_write_source "$path" || return
	fi
	[ "$tries" ] && [ -z "$check" ] && [ -e "$stale" ] || return 0
	apt_index tries="$tries" pause="$pause" && rm -f "$stale" && return
	# A source that cannot be read would fail every later refresh.
	set -- "$message"
	[ -z "$touched" ] || { spread "$touched" apt_restore_sources && rm -f "$stale"; }
	fail "$1"
}

# Copies a list of sources with $line brought back, or with $absent taken out.
# Its status is 3 if the list has no such line.
apt_revise_source() {
	line=$line absent=$absent awk '
		{
			text = $0
			off = sub(/^[ \t]*#/, "", text)
			comment = index(text, "#") ? substr(text, index(text, "#") + 1) : ""
			sub(/#.*/, "", text)
			gsub(/[ \t\r]+/, " ", text)
			gsub(/^ | $/, "", text)
			gsub(/^[ \t]+|[ \t\r]+$/, "", comment)
		}
		text != ENVIRON["line"] || off && ENVIRON["absent"] != "" { print; next }
		{ found = 1 }
		ENVIRON["absent"] == "" { print (off ? text (comment == "" ? "" : " # " comment) : $0) }
		END { exit found ? 0 : 3 }'
}

# apt_write_source PATH
# Installs $work/source, and notes how to undo that.
apt_write_source() {
	if [ "$tries" ] && changing; then
		true >"$stale" || fail "cannot write to $state" || return
	fi
	scratch
	[ ! -e "$1" ] || cp -p "$1" "$r" || fail "cannot read $1" || return
	touched=$touched$1$US$r$US
	if [ -s "$work/source" ]; then install_file "$1" "$work/source"; else remove_path "$1"; fi
}

# apt_restore_sources [PATH COPY]...
apt_restore_sources() {
	while [ $# != 0 ]; do
		if [ -e "$2" ]; then mode=$(stat -c %a "$2") && install_file "$1" "$2"; else rm -f "$1"; fi
		shift 2
	done
}

write_section() {
	if [ "$report" = emptied ]; then remove_path "$path"; else write_edited; fi
}

# edit_section name= [lines=] and the options of edit
edit_section() {
	edit "$edit_section_awk" write_section "$@"
}

# obtain PATH|URL [OPTION=VALUE...]
# $r is the path of a file with that content. The options are those of download.
obtain() {
	r=$1
	#if obtain_url
	case $1 in *://*)
		local headers= user= password= basic= cert= key= insecure= direct= no_netrc= keep_encoding= #if transfer
		local address="$1" timeout=10 since= checksum= answer answer_name answer_size
		shift
		[ $# = 0 ] || local "$@"
		download "$address" && r=$work/content
		;;
	esac
	#end
}

# key_file url= stem= [written=VARIABLE]
key_file() {
	local url= stem= written= mode=0644 owner= group= validate= backup= backup_path= "$@"
	obtain "$url" || return
	if grep -q -e '-----BEGIN PGP' "$r"; then set -- "$stem.asc" "$r"; else set -- "$stem.gpg" "$r"; fi
	store "$written" "$1"
	[ -d "${stem%/*}" ] || ! changing || try mkdir -m 755 "${stem%/*}" || return
	install_file "$@" record
}

# signing_key apt|dnf [from= | keyserver= | given=1 content=] [id=] [fingerprints=LIST] [keyring=] [absent=1] [insecure=1]
signing_key() {
	local manage="$1_key"
	shift
	local from= keyserver= given= content= encoded= id= fingerprints= keyring= absent= insecure= file= held= "$@"
	[ "$id" ] || read_key || return
	case $id in *[!0-9A-F]*) false ;; ????????*) ;; *) false ;; esac || fail "'$id' does not identify a key" || return
	"$manage" list || return
	if contains "$message$NL" "$(key_suffix)$NL"; then
		if [ "$absent" ] && changing; then "$manage" remove; fi
		return
	fi
	[ -z "$absent" ] || return 0
	[ "$file$keyserver" ] || read_key || return
	[ -z "$fingerprints" ] || spread "$fingerprints" is_expected_key || return
	changing || return 0
	"$manage" add && "$manage" list || return
	changed_anyway=1
	contains "$message$NL" "$(key_suffix)$NL" || fail "the key that was added is not $id, or it has expired"
}

# Prints as much of $id as the manager's list has.
key_suffix() {
	if [ "$manage" = dnf_key ]; then printf %s "$id" | tail -c 8; else printf %s "$id" | tail -c 16; fi
}

# Puts the key in $file and its fingerprints in $held, and sets $id unless that is given.
read_key() {
	file=$work/key
	if [ "$given" ]; then
		print_content >"$file"
	else
		[ "$from" ] || fail "the key $id is missing, and the task does not say where to get it" || return
		obtain "$from" ${insecure:+insecure=1} && try cp -- "$r" "$file" || return
	fi
	[ -d "$work/gnupg" ] || mkdir -m 700 "$work/gnupg"
	try gpg --homedir "$work/gnupg" --batch --with-colons --show-keys "$file" || return
	held=$(printf '%s\n' "$message" | awk -F: '$1 == "fpr" { print $10 }')
	[ "$held" ] || fail "${from:-the text} is not a public key" || return
	id=${id:-${held%%"$NL"*}}
}

# is_expected_key FINGERPRINT...
is_expected_key() {
	local one
	for one; do ! contains "$NL$held$NL" "$NL$one$NL" || return 0; done
	fail "The specified fingerprint, '$*', does not match any key fingerprints in '$held'"
}

# apt_key list|add|remove
# The list is left in $message, an ID a line.
apt_key() {
	command -v apt-key >/dev/null || fail 'this system has no apt-key: use deb822_repository, with signed_by' || return
	set -- "$1" apt-key ${keyring:+--keyring "$keyring"}
	case $1 in
	list)
		message=
		[ -z "$keyring" ] || [ -e "$keyring" ] || return 0
		shift && try "$@" adv --list-public-keys --with-colons || return
		message=$(printf '%s\n' "$message" | awk -F: '$1 ~ /^[ps]ub$/ && $2 != "e" { print $5 }')
		;;
	remove) shift && try "$@" del "$id" ;;
	add) shift && if [ "$keyserver" ]; then try "$@" adv --no-tty --keyserver "$keyserver" --recv "$id"; else try "$@" add "$file"; fi ;;
	esac
}

# dnf_key list|add|remove
dnf_key() {
	case $1 in
	list) try rpm -qa --qf '%{VERSION}\n' gpg-pubkey && message=$(printf %s "$message" | tr a-f A-F) ;;
	remove) try rpm --erase --allmatches "gpg-pubkey-$(printf '%s\n' "$message" | grep -m 1 "$(key_suffix)\$" | tr A-F a-f)" ;;
	add) try rpm --import "$file" ;;
	esac
}

# debconf_answer package= question= kind= value= [any_order=1] [unseen=1]
debconf_answer() {
	local package= question= kind= value= any_order= unseen= "$@"
	case $package$question in *[[:space:]]*) fail "'$package $question' is not a package and a question" || return ;; esac
	! contains "$value" "$NL" || fail 'an answer cannot have several lines' || return
	try debconf-show "$package" || return
	if r=$(printf '%s\n' "$message" | label=$question: awk '
		{ $0 = substr($0, 3) }
		$1 == ENVIRON["label"] { sub(/^[^ ]+ */, ""); print; found = 1 }
		END { exit !found }'); then
		case $kind$any_order in
		password) [ "$(printf 'GET %s\n' "$question" | launch debconf-communicate -f noninteractive)" != "0 $value" ] ;;
		multiselect1) [ "$(sorted_choices "$r")" != "$(sorted_choices "$value")" ] ;;
		*) [ "$r" != "$value" ] ;;
		esac || return 0
	fi
	changing || return 0
	printf '%s\n' "$package $question $kind $value" >"$work/answer" || fail "cannot write to $work" || return
	try debconf-set-selections ${unseen:+-u} <"$work/answer"
}

sorted_choices() {
	printf '%s\n' "$1" | awk -F', ' '{ for (i = 1; i <= NF; i++) print $i }' | sort
}
