# The types that YAML 1.1 gives to plain scalars, as PyYAML has them. The last such scalar starts in YAMLPlainRow.

# yamlType returns nothing for a string.
function yamlType(text) {
	if (text !~ /^[-+.0-9]/) {
		if (length(text) > 5)
			return ""
		if (text ~ /^(yes|Yes|YES|true|True|TRUE|on|On|ON)$/)
			return "true"
		if (text ~ /^(no|No|NO|false|False|FALSE|off|Off|OFF)$/)
			return "false"
		return text == "" || text ~ /^(~|null|Null|NULL)$/ ? "null" : text == "<<" || text == "=" ? "special" : ""
	}
	if (text ~ /^[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*)$/)
		return "int"
	if (text ~ /^([-+]?[0-9][0-9_]*[.]|[.][0-9])[0-9_]*([eE][-+][0-9]+)?$/ || text ~ /^[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+[.][0-9_]*$/ ||
		text ~ /^([-+]?[.](inf|Inf|INF)|[.](nan|NaN|NAN))$/)
		return "float"
	if (text ~ /^[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]$/ ||
		text ~ /^[0-9][0-9][0-9][0-9]-[0-9][0-9]?-[0-9][0-9]?([Tt]|[ \t]+)[0-9][0-9]?:[0-9][0-9]:[0-9][0-9]([.][0-9]*)?([ \t]*(Z|[-+][0-9][0-9]?(:[0-9][0-9])?))?$/)
		return "time"
	return ""
}

function badYAMLScalar(why) {
	raise(yamlAt(YAMLPlainRow, why))
}

function yamlPlainValue(text,   type) {
	if ((type = yamlType(text)) == "")
		return "s" text
	if (type == "int" || type == "float")
		return yamlNumber(replaced(text, "_", ""), type)
	if (type == "time")
		return yamlTime(text)
	if (type == "special")
		badYAMLScalar("the node does not read merge keys, or a bare " text)
	return type == "true" ? True : type == "false" ? False : None
}

function yamlPlainKey(text,   key) {
	if ((key = text == "=" ? "s=" : yamlPlainValue(text)) !~ /^(x|fnan)/)
		return key
	badYAMLScalar("the node does not read a date, a time or NaN as a key")
	return None
}

function yamlNumber(digits, type,   sign, isDecimal) {
	sign = digits ~ /^-/ ? "-" : ""
	sub(/^[-+]/, "", digits)
	isDecimal = !index(digits, ":") && (type == "float" || digits !~ /^0./)
	# Python has the first limit too.
	if (length(digits) > (isDecimal ? 4300 : 130) || digits ~ /^0[bx]$/) {
		badYAMLScalar("a number has too many digits, or none")
		return None
	}
	if (type == "int") {
		digits = isDecimal ? digits : intText(yamlInteger(digits))
		return digits "" == "0" ? "i0" : "i" sign digits
	}
	if (digits ~ /[nN]/)
		return "f" sign tolower(substr(digits, 2))
	if (!isDecimal)
		return "f" sign sprintf("%.17e", yamlSixtieths(digits))
	sub(/^0+/, "", digits)
	return "f" sign (digits ~ /^[.]/ ? "0" : "") digits
}

# yamlInteger reads the bases 2, 8, 16 and 60.
function yamlInteger(text,   radix, digits, count, i, n) {
	radix = text ~ /^0b/ ? 2 : text ~ /^0x/ ? 16 : text ~ /^0/ ? 8 : 60
	count = radix == 60 ? split(text, digits, ":") : split(substr(text, radix == 8 ? 2 : 3), digits, "")
	n = 0
	for (i = 1; i <= count; i++)
		n = plus(times(n, radix), radix < 60 ? hexValue(digits[i]) : i > 1 ? decimal(digits[i]) : readInt(digits[i]))
	return n
}

function yamlSixtieths(text,   digits, i, weight, x) {
	weight = 1
	for (i = split(text, digits, ":"); i; i--) {
		x += decimal(digits[i]) * weight
		weight *= 60
	}
	return x
}

# yamlTime gives an item that it is an error to use, as Python has an object for it. The rest of the document is still good.
function yamlTime(text,   fields, year, month, day, days) {
	split(text, fields, /[-Tt \t]/)
	year = decimal(fields[1])
	month = decimal(fields[2])
	day = decimal(fields[3])
	days = month == 2 ? 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)) : 30 + (month + (month > 7)) % 2
	if (!year || month < 1 || month > 12 || day < 1 || day > days || text ~ /[Tt \t](2[4-9]|[3-9][0-9]):|:[6-9][0-9]|:.*[-+](2[4-9]|[3-9][0-9])/)
		badYAMLScalar("there is no such date or time")
	return "x" yamlAt(YAMLPlainRow, "the node cannot use a date or time that is not in quotes")
}
