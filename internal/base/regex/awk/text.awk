# What every program needs. Under LC_ALL=C awk counts bytes. Globals are capitalised.

BEGIN {
	# One character of UTF-8 beyond ASCII.
	Wide = "([\302-\337]|\340[\240-\277]|[\341-\354\356\357][\200-\277]|\355[\200-\237]|" \
		"(\360[\220-\277]|[\361-\363][\200-\277]|\364[\200-\217])[\200-\277])[\200-\277]"
	# Python's white space.
	Space = "([\t-\r\034- ]|\302[\205\240]|\341\232\200|\342\200[\200-\212\250\251\257]|\342\201\237|\343\200\200)"
}

function fail(message) {
	print message > "/dev/stderr"
	exit 1
}

function octal(digits,   value) {
	for (value = 0; digits != ""; digits = substr(digits, 2))
		value = value * 8 + substr(digits, 1, 1)
	return value
}
