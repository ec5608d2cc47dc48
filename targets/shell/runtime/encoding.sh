# shellcheck shell=sh
# Python's ways to encode, quote and expand text.

base64_encode() {
	r=$(printf %s "$1" | base64 | tr -d '\n')
}

# Characters that are not of the alphabet are ignored, as in Python.
base64_decode() {
	local data
	data=$(printf %s "$1" | tr -cd 'A-Za-z0-9+/=')
	scratch
	case $((${#data} % 4))$data in
	[!0]* | *=[!=]* | *===) false ;;
	*) printf %s "$data" | base64 -d >"$r" ;;
	esac || raise 'the text is not valid base64' || return
	read_text "$r"
}

shell_quote() {
	case $1 in
	'' | *[!A-Za-z0-9_@%+=:,./-]*) r=$(printf %s. "$1" | sed "s/'/'\"'\"'/g") && r="'${r%.}'" ;;
	*) r=$1 ;;
	esac
}

regex_escape() {
	in_awk regex_escape '
		for (i = 1; i <= length(s); i++) {
			c = substr(s, i, 1)
			out = out (index("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", c) ? "\\" : "") c
		}' "$1"
}

shell_words() {
	fits_list "$1" && in_awk shell_words '
		for (i = 1; i <= length(s); i++) {
			c = substr(s, i, 1)
			if (!quote && index(" \t\r\n", c)) {
				if (in_word) out = out "\037"
				in_word = 0
				continue
			}
			in_word = 1
			if (c == "\\" && quote != "\047") {
				if ((c = substr(s, ++i, 1)) == "") refuse("the command ends in a backslash")
				out = out (quote && c != quote && c != "\\" ? "\\" : "") c
			} else if (quote ? c == quote : c == "\"" || c == "\047") quote = quote ? "" : c
			else out = out c
		}
		if (quote) refuse("the command has no closing quotation")
		if (in_word) out = out "\037"' "$1"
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

# Python escapes what Unicode does not call printable. The node knows that of
# ASCII, of Latin and Cyrillic letters, and of the usual signs and ideographs.
text_repr() {
	in_awk text_repr '
		rest = s
		gsub("\302[\241-\254\256-\277]|[\303-\311\320\321].|\342\200[\220-\247]|\342[\206-\213\224-\237].|[\344-\351]..", "", rest)
		if (rest ~ "[\200-\367]") refuse("the node cannot tell how Python prints this text inside a list or dict")
		quote = index(s, "\047") && !index(s, "\"") ? "\"" : "\047"
		for (i = 1; i < 32; i++) escape[sprintf("%c", i)] = sprintf("\\x%02x", i)
		escape["\177"] = "\\x7f"; escape["\t"] = "\\t"; escape["\n"] = "\\n"; escape["\r"] = "\\r"
		escape["\\"] = "\\\\"; escape[quote] = "\\" quote
		for (i = 1; i <= length(s); i++) {
			c = substr(s, i, 1)
			out = out (c in escape ? escape[c] : c)
		}
		out = quote out quote' "$1"
}
