# shellcheck shell=sh
# Regular expressions. The variables $regex_*_awk are the files of internal/base/regex/awk.

# run_awk PROGRAM
# Runs a program that works in an END rule, on the arguments in its input.
run_awk() {
	local program="$regex_text_awk$arguments_awk"
	program=$program$regex_ere_awk #if regex.ere
	program=$program$regex_matcher_awk #if regex.matcher
	program=$program$regex_replace_awk #if regex.replace
	program=$program$regex_words_awk #if regex.words
	program=$program$regex_digits_awk #if regex.digits
	awk "$program$1" 2>&1
}

# awk_value PROGRAM NAME=VALUE...
awk_value() {
	local program="$1"
	shift
	r=$(printf '%s\377' "$@" | run_awk "$program" && echo .) || raise "$r" || return
	r=${r%.}
}

# regex_search regexp= text= [all=1]
regex_search() {
	awk_value "$search_awk" "$@"
}

# regex_replace regexp= with= text= [limit=]
regex_replace() {
	awk_value 'END { printf "%s", substitute(Arg["regexp"], Arg["with"], Arg["text"], Arg["limit"]) }' "$@"
}
