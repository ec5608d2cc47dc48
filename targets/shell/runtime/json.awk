# Writing the JSON of facts. All text from the system goes through quoted.

# The bytes \376 and \377 part values in the shell, so they are escaped as Python escapes what is not UTF-8.
function quoted(text, out, c) {
	if (!("\"" in Escape)) {
		for (c = 1; c < 32; c++) Escape[sprintf("%c", c)] = sprintf("\\u%04x", c)
		Escape["\""] = "\\\""; Escape["\\"] = "\\\\"; Escape["\376"] = "\\udcfe"; Escape["\377"] = "\\udcff"
	}
	for (; match(text, "[\001-\037\"\\\\\376\377]"); text = substr(text, RSTART + 1))
		out = out substr(text, 1, RSTART - 1) Escape[substr(text, RSTART, 1)]
	return "\"" out text "\""
}
# unreadable stands for a field that Ansible has and rolec lacks. To use it is an error.
function unreadable(what) { return "!" quoted("rolec does not provide " what) }
function pair(key, text) { return quoted(key) ":" quoted(text) }
function also(items, item) { return items == "" ? item : items "," item }
# words returns the list of this line's fields, from one on.
function words(from, items) {
	for (; from <= NF; from++) items = also(items, quoted($from))
	return "[" items "]"
}
# set gives a key of the named dict its JSON. A key keeps its first place.
function set(dict, key, json) {
	if (!((dict, key) in Json)) Key[dict, ++Size[dict]] = key
	Json[dict, key] = json
}
# append adds to a list in the named dict.
function append(dict, key, json) {
	set(dict, key, (dict, key) in Json ? substr(Json[dict, key], 1, length(Json[dict, key]) - 1) "," json "]" : "[" json "]")
}
# object returns the named dict, or a run of its entries. Adding to one string would take quadratic time.
function object(dict) { return "{" (Size[dict] ? entries(dict, 1, Size[dict]) : "") "}" }
function entries(dict, from, to, half) {
	if (from == to) return quoted(Key[dict, from]) ":" Json[dict, Key[dict, from]]
	half = int((from + to) / 2)
	return entries(dict, from, half) "," entries(dict, half + 1, to)
}
