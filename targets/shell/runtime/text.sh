# shellcheck shell=sh
# Python's operations on strings. The shell sees bytes of UTF-8.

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

# in_awk NAME STATEMENTS ARG...
# Runs awk statements that find the arguments in a[], the first also in s, and
# leave the answer in out. A loop asks the same again and again, so the last
# answer under each name is kept.
in_awk() {
	local name="$1" statements="$2" question= previous=
	shift 2
	for r; do question=$question$r$NOT_TEXT; done
	eval "previous=\$asked_$name r=\$answer_$name"
	[ "$question" != "$previous" ] || return 0
	r=$(printf %s "$question" | awk '
		function refuse(why) { printf "%s", why; exit 1 }
		BEGIN {
			RS = FS = "\377"
			letter = "[^\200-\277][\200-\277]*"
			space = "[\t-\r\034-\037 ]|\302[\205\240]|\341\232\200|\342\200[\200-\212\250\251\257]|\342\201\237|\343\200\200"
		}
		{ a[NR] = $0 "" }
		END { s = a[1]; out = ""'"$NL$statements"'
			printf "%s.", out
		}') || raise "$r" || return
	r=${r%.}
	eval "asked_$name=\$question answer_$name=\$r"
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

# substring TEXT FROM TO
substring() {
	in_awk substring '
		gsub(letter, "&\377", s)
		count = split(s, letters, "\377") - (s != "")
		from = a[2] + (a[2] ~ /^-/) * count; to = a[3] + (a[3] ~ /^-/) * count
		for (i = from > 0 ? from : 0; i < to && i < count; i++) out = out letters[i + 1]' "$@"
}

lower() {
	change_case "$1" lower
}

upper() {
	change_case "$1" upper
}

# change_case TEXT lower|upper
# It knows ASCII, Latin-1, and the symbols and scripts of East Asia, which have no case.
change_case() {
	in_awk change_case '
		up = a[2] == "upper"
		out = s
		gsub("\302[^\265]|\303[^\277]|\342[\200-\203\206-\221\224-\257].|[\343-\351]..|\360\237..", "", s)
		if (s ~ "[\200-\367]") refuse("the node cannot change the case of letters beyond Latin-1")
		if (up) gsub("\303\237", "SS", out)
		for (i = 128; i < 159; i++) if (i != 151) gsub(sprintf("\303%c", up ? i + 32 : i), sprintf("\303%c", up ? i : i + 32), out)
		out = up ? toupper(out) : tolower(out)' "$@"
}

# trim_left TEXT CHARACTERS
trim_left() {
	in_awk trim_left '
		while (match(s, "^" letter) && index(a[2], substr(s, 1, RLENGTH))) s = substr(s, RLENGTH + 1)
		out = s' "$@"
}

# trim_right TEXT CHARACTERS
trim_right() {
	in_awk trim_right '
		for (n = length(s); n; n -= RLENGTH) {
			last = substr(s, n > 4 ? n - 3 : 1, n > 4 ? 4 : n)
			if (!match(last, letter "$") || !index(a[2], substr(last, RSTART))) break
		}
		out = substr(s, 1, n)' "$@"
}

# text_replace TEXT OLD NEW
text_replace() {
	r=$1
	! contains "$1" "$2" || in_awk text_replace '
		if (a[2] == "") { gsub(letter, "&\377", s); s = "\377" s; a[2] = "\377" }
		for (; at = index(s, a[2]); s = substr(s, at + length(a[2]))) out = out substr(s, 1, at - 1) a[3]
		out = out s' "$@"
}

# text_split TEXT SEPARATOR
text_split() {
	[ "$2" ] || raise 'empty separator' || return
	fits_list "$1" && text_replace "$1" "$2" "$US" && r=$r$US
}

text_fields() {
	in_awk text_fields '
		out = " " s " "
		gsub("(" space ")+", "\037", out)
		out = substr(out, 2)' "$1"
}

text_lines() {
	fits_list "$1" && in_awk text_lines '
		gsub("\r\n|[\n-\r\034-\036]|\302\205|\342\200[\250\251]", "\037", s)
		out = s ~ "[^\037]$" ? s "\037" : s' "$1"
}
