# shellcheck shell=sh
# Regular expressions. The variables $regex_*_awk are the files of internal/base/regex/awk.

# Gives what every awk program starts with.
awk_prelude() {
	r=$regex_text_awk$arguments_awk
	r=$r$regex_ere_awk #if regex.ere
	r=$r$regex_matcher_awk #if regex.matcher
	r=$r$regex_replace_awk #if regex.replace
	r=$r$regex_words_awk #if regex.words
	r=$r$regex_digits_awk #if regex.digits
}

# run_awk PROGRAM
# Runs a program that works in an END rule, on the arguments in its input.
run_awk() {
	awk_prelude
	awk "$r$1" 2>&1
}
