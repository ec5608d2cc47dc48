# Prints Python's float for the seconds and then the date, which alone has their
# fraction. The 1 keeps awk from reading leading zeros as octal.

{
	Seconds = $1
	sub(/.*\./, 1)
	print sprintf("%.17e", Seconds + ($1 - 1e9) * 1e-9)
}
