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
