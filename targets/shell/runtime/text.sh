# shellcheck shell=sh
# Those of Python's operations on strings that the shell can do by itself. It sees bytes of UTF-8.

contains() {
	case $1 in *"$2"*) ;; *) return 1 ;; esac
}

has_prefix() {
	case $1 in "$2"*) ;; *) return 1 ;; esac
}

has_suffix() {
	case $1 in *"$2") ;; *) return 1 ;; esac
}

# Bytes of UTF-8 sort as their characters do.
text_less() {
	# shellcheck disable=SC3012
	[ "x$1" \< "x$2" ]
}

text_length() {
	case $1 in
	*[![:print:][:cntrl:]]*) r=$(($(printf %s "$1" | tr -d '\200-\277' | wc -c))) ;;
	*) r=${#1} ;;
	esac
}

# text_find TEXT PART
text_find() {
	r=-1
	! contains "$1" "$2" || text_length "${1%%"$2"*}"
}

# expand_path TEXT
# Replaces $NAME and ${NAME} where they are set, and then a leading ~ or ~USER.
expand_path() {
	local user home
	r=$1
	case $1 in *\$* | \~*) ;; *) return 0 ;; esac
	# shellcheck disable=SC2016
	r=$(exact_path=1 && printf %s "$1" | launch "$(command -v awk)" '
		BEGIN { RS = FS = "\377" }
		{
			for (s = $0; match(s, /[$]([A-Za-z0-9_]+|[{][^}]*[}])/); s = substr(s, RSTART + RLENGTH)) {
				whole = substr(s, RSTART, RLENGTH)
				name = whole ~ /^.[{]/ ? substr(whole, 3, RLENGTH - 3) : substr(whole, 2)
				out = out substr(s, 1, RSTART - 1) (name in ENVIRON ? ENVIRON[name] : whole)
			}
			out = out s
			if (out ~ "^~(/|$)") {
				home = ENVIRON["HOME"]
				sub("/+$", "", home)
				if ((out = home substr(out, 2)) == "") out = "/"
			}
			printf "%s.", out
		}') || raise "cannot expand $1" || return
	r=${r%.}
	user=${r%%/*}
	case $user in \~*[!0-9]*) ;; *) return 0 ;; esac
	home=$(getent passwd -- "${user#?}" | cut -d: -f6)
	[ -z "$home" ] || r=${home%/}${r#"$user"}
	r=${r:-/}
}

# expand_paths LIST
expand_paths() {
	local expanded=
	r=$1
	case $1 in *\$* | *\~*) ;; *) return 0 ;; esac
	spread "$1" expand_each && r=$expanded
}

expand_each() {
	local path
	for path; do
		expand_path "$path" && fits_list "$r" || return
		expanded=$expanded$r$US
	done
}
