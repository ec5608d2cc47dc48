# Reports the certificates that end within so many days of now. Each record of the input has the way
# to renew, a label that is shown in place of the path, and the path, on a line each.
# Nothing of a file is printed but dates.

BEGIN {
	RS = "\377"
	FS = "\n"
	Mark = ENVIRON["event_mark"]
	for (i = 0; i < 64; i++) Digit[substr("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", i + 1, 1)] = i
}

{
	Path = substr($0, length($1 $2) + 3)
	if (!(Path in Renewal)) {
		Paths[++PathCount] = Path
		Renewal[Path] = $1
		Label[Path] = $2
	}
}

END {
	RS = "\n"
	for (i = 1; i <= PathCount; i++) {
		Count = 0
		is_read = read_file(Paths[i])
		for (n = 1; n <= Count; n++) report(Paths[i], n, Ends[n])
		if (!is_read) report(Paths[i], 0, "")
	}
	show_renewal("")
}

# Fills Ends with the end of each certificate in a file, or "" for a damaged one.
function read_file(path,    line, status, lines) {
	while ((status = (getline line < path)) > 0) {
		if (!lines++ && (index(line, "0\201") == 1 || index(line, "0\202") == 1)) {
			read_binary(path)
			break
		}
		if (line !~ /^[ \t]*#/) {
			read_embedded(line)
			read_pem(line)
		}
	}
	close(path)
	end_embedded()
	if (InPem) end_pem("")
	return status >= 0
}

# Not every awk can hold a NUL. Keys start as certificates do, so what is not one is passed over.
function read_binary(path,    command, line, text) {
	gsub(/'/, "'\"'\"'", path)
	command = "base64 <'" path "'"
	while ((command | getline line) > 0) text = text line
	close(command)
	if ((text = not_after(text)) != "") Ends[++Count] = text
}

# Takes any text. A certificate may be indented, or in a string with \n for its line ends.
function read_pem(text,    at) {
	while (text != "") {
		if (!InPem) {
			if (!match(text, /-----BEGIN (TRUSTED |X509 )?CERTIFICATE-----/)) return
			text = substr(text, RSTART + RLENGTH)
			InPem = 1
		} else if (at = index(text, "-----")) {
			Pem = Pem substr(text, 1, at - 1)
			text = substr(text, at)
			end_pem(index(text, "-----END ") == 1 ? Pem : "")
		} else {
			Pem = Pem text
			return
		}
	}
}

function end_pem(text) {
	gsub(/\\[rn]|[\\ \t\r\n]/, "", text)
	Ends[++Count] = not_after(text)
	InPem = 0
	Pem = ""
}

# Finds PEM that is in base64 again, as in a kubeconfig. That may go on over further lines.
function read_embedded(line) {
	if (Embedded != "" && line ~ "^[ \t]*[A-Za-z0-9+/=]+\r?$") {
		gsub(/[ \t\r]/, "", line)
		Embedded = Embedded line
		return
	}
	end_embedded()
	while (match(line, "(certificate|authority)-data[\"']?: *[\"']?[A-Za-z0-9+/=]+|LS0tLS1CRUdJTiB[A-Za-z0-9+/=]*")) {
		Embedded = substr(line, RSTART, RLENGTH)
		line = substr(line, RSTART + RLENGTH)
		sub(/.*[ :"']/, "", Embedded)
		if (line !~ /^\r?$/) end_embedded()
	}
}

function end_embedded(    at, size, text) {
	if (Embedded == "") return
	size = load(Embedded)
	if (!size && index(Embedded, "LS0t") == 1) end_pem("")
	Embedded = ""
	for (at = 0; at < size; at++) text = text sprintf("%c", byte(at))
	read_pem(text)
	if (InPem) end_pem("")
}

# Makes a text in base64 the one that byte reads, and returns its number of bytes.
function load(text) {
	sub(/=+$/, "", text)
	Encoded = text
	return text ~ "[^A-Za-z0-9+/]" ? 0 : int(length(text) * 3 / 4)
}

# A byte lies in two digits, from bit 0, 2 or 4 of the first.
function byte(at,    first, both) {
	first = int(at * 4 / 3) + 1
	both = Digit[substr(Encoded, first, 1)] * 64 + Digit[substr(Encoded, first + 1, 1)]
	return int(both / (at % 3 == 0 ? 16 : at % 3 == 1 ? 4 : 1)) % 256
}

# Moves At into the DER element there, if that has the tag and ends by Limit, and sets Size.
function enter(tag,    digits) {
	if (At + 2 > Limit || byte(At) != tag) return 0
	Size = byte(At + 1)
	At += 2
	if (Size >= 128) {
		digits = Size - 128
		if (digits < 1 || digits > 3) return 0
		for (Size = 0; digits--; At++) Size = Size * 256 + byte(At)
	}
	return At + Size <= Limit
}

function descend() {
	if (!enter(48)) return 0
	Limit = At + Size
	return 1
}

function skip(tag) {
	if (!enter(tag)) return 0
	At += Size
	return 1
}

# Returns the end of a certificate in base64 as YYYYMMDDhhmmss, or "". See RFC 5280, section 4.1.
function not_after(text,    time) {
	At = 0
	Limit = load(text)
	if (!descend() || !descend()) return ""
	# The version, which the first lacks; the serial number, the algorithm and the issuer; the start.
	if (byte(At) == 160 && !skip(160)) return ""
	if (!skip(2) || !skip(48) || !skip(48) || !descend() || !skip(byte(At))) return ""
	if (!enter(byte(At) == 23 ? 23 : 24)) return ""
	for (time = ""; Size--; At++) time = time sprintf("%c", byte(At) ? byte(At) : 32)
	if (time !~ /^[0-9]+Z$/) return ""
	if (length(time) == 13) time = (substr(time, 1, 2) + 0 < 50 ? "20" : "19") time
	if (length(time) != 15 || time !~ /^....(0[1-9]|1[0-2])(0[1-9]|[12].|3[01])([01].|2[0-3])[0-5].[0-5].Z$/) return ""
	return substr(time, 1, 14)
}

# Counts years from March, so that a leap day comes last.
function seconds(time,    year, month, day) {
	month = substr(time, 5, 2) - 3
	year = substr(time, 1, 4) - (month < 0)
	day = year * 365 + int(year / 4) - int(year / 100) + int(year / 400) + int(((month + 12) % 12 * 153 + 2) / 5) + substr(time, 7, 2) - 719469
	return ((day * 24 + substr(time, 9, 2)) * 60 + substr(time, 11, 2)) * 60 + substr(time, 13, 2)
}

function report(path, number, time,    status, shown, date) {
	if (time != "" && seconds(time) > now + days * 86400) return
	status = time == "" ? "unreadable" : seconds(time) < now + 0 ? "expired" : "expiring"
	shown = Label[path] != "" ? Label[path] : path
	gsub(/[\001-\037\177]/, "?", shown)
	date = substr(time, 1, 4) "-" substr(time, 5, 2) "-" substr(time, 7, 2)
	if (Mark != "") {
		date = time == "" ? "-" : date "T" substr(time, 9, 2) ":" substr(time, 11, 2) ":" substr(time, 13, 2) "Z"
		print Mark " certificate " status " " date " " number " " Count " " shown "\t" (time == "" ? "" : Renewal[path])
		return
	}
	show_renewal(time == "" ? "" : Renewal[path])
	if (Count > 1) shown = shown " (" number " of " Count ")"
	print "certificate: " shown " " (time == "" ? "cannot be read" : (status == "expired" ? "expired" : "expires") " on " date)
}

# Prints the way to renew once, below the certificates that share it.
function show_renewal(next_renewal) {
	if (Pending != "" && Pending != next_renewal) print "  hint: " Pending
	Pending = next_renewal
}
