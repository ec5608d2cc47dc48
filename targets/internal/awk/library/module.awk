# What one of Ansible's modules is given, and what is made of its answer. The
# inputs in Arg come from runtime/module.sh of package shell.

function importedRequest() {
	return "{\"ANSIBLE_MODULE_ARGS\": " requestJSON(moduleArguments()) "}"
}

function jsonRequest() {
	return requestJSON(scriptArguments())
}

function wordsRequest(   all, base, i) {
	all = scriptArguments()
	base = Height
	for (i = 0; i < countOf(all); i += 2)
		put(toText(itemAt(all, i)) "=" shellQuoted(toText(itemAt(all, i + 1))) " ")
	return closeText(base, "")
}

# embeddedRequest never looks for a marker in the arguments.
function embeddedRequest(   json, source, base, i) {
	json = jsonRequest()
	source = replaced(Arg["source"], "\"<<ANSIBLE_VERSION>>\"", textRepr(Arg["version"]))
	source = replaced(source, "<<SELINUX_SPECIAL_FILESYSTEMS>>", SpecialFilesystems)
	base = Height
	putParts(source, "<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>", "")
	for (i = base + 1; i <= Height; i++) {
		source = replaced(Stack[i], "\"<<INCLUDE_ANSIBLE_MODULE_COMPLEX_ARGS>>\"", "b" textRepr(json))
		Stack[i] = source
	}
	return closeText(base, json)
}

function requestJSON(all) {
	return toJSON(all, None, ", ", ": ", 0, 1)
}

BEGIN {
	SpecialFilesystems = "fuse,nfs,vboxsf,ramfs,9p,vfat"
}

function moduleArguments(   given, order, base, i) {
	given = asDict(readHeld(Arg["arguments"]))
	order = sortOrder(iterated(given), 0)
	base = Height
	for (i = 0; i < countOf(order); i++) {
		put(itemAt(given, 2 * asInt(itemAt(order, i))))
		put(itemAt(given, 2 * asInt(itemAt(order, i)) + 1))
	}
	putSetting("check_mode", fromBool(Arg["check"] != ""))
	putSetting("no_log", fromBool(Arg["unlogged"] != ""))
	putSetting("debug", False)
	putSetting("diff", fromBool(Arg["diff"] != ""))
	putSetting("verbosity", "i0")
	putSetting("version", "s" Arg["version"])
	putSetting("module_name", "s" Arg["name"])
	putSetting("syslog_facility", "sLOG_USER")
	putSetting("selinux_special_fs", splitAt(SpecialFilesystems, ","))
	putSetting("socket", None)
	putSetting("shell_executable", "s/bin/sh")
	putSetting("keep_remote_files", False)
	putSetting("tmpdir", "s" Arg["folder"] "/")
	putSetting("remote_tmp", "s~/.ansible/tmp")
	return closeDict(base)
}

# scriptArguments adds the settings that an older module_utils would refuse, and a newer one assumes.
function scriptArguments(   base) {
	base = Height
	putCells(moduleArguments())
	putSetting("ignore_unknown_opts", False)
	putSetting("target_log_info", None)
	putSetting("tracebacks_for", listOf())
	return closeDict(base)
}

function putSetting(name, v) {
	put("s_ansible_" name)
	put(v)
}

# moduleOutcome returns cells, each ended by \376: the answer, "ok", "skipped" or "failed", whether it is a
# change, the reason, and its detail. Five more follow for each note and each diff, and then one that is empty.
function moduleOutcome(   result, failed, outcome, changed, base) {
	Warnings = listOf()
	result = completed(tidied(printedAnswer()))
	failed = isTrue(fieldOf(result, "failed"))
	outcome = failed ? "failed" : isTrue(fieldOf(result, "skipped")) ? "skipped" : "ok"
	changed = outcome != "skipped" && isTrue(fieldOf(result, "changed"))
	base = Height
	put(heldText(result))
	put(outcome)
	put(changed ? 1 : "")
	put(failed ? readable(toText(fieldOf(result, "msg"))) : "")
	put(failed ? failureDetail(result) : "")
	putNotes(fieldOf(result, "warnings"), "warning: ")
	putNotes(fieldOf(result, "deprecations"), "deprecated: ")
	if (changed && Arg["diff"] != "")
		putDiffs(fieldOf(result, "diff"))
	return closeText(base, "\376") "\376\376"
}

# delegatedOutcome returns the cells of moduleOutcome from the second to the fifth, for the result of an errand.
function delegatedOutcome(   result, failed, outcome, base) {
	result = readHeld(Arg["result"])
	failed = isTrue(fieldOf(result, "failed"))
	outcome = failed ? "failed" : isTrue(fieldOf(result, "skipped")) ? "skipped" : "ok"
	base = Height
	put(failed && isTrue(fieldOf(result, "aborted")) ? "aborted" : outcome)
	put(outcome != "skipped" && isTrue(fieldOf(result, "changed")) ? 1 : "")
	put(failed ? readable(printedText(fieldOf(result, "msg"))) : "")
	put(failed ? failureDetail(result) : "")
	return closeText(base, "\376") "\376\376"
}

# printedAnswer reads from the first line that starts with a brace to the last that ends with one.
function printedAnswer(   lines, last, start, end, base, i, json, result) {
	if (Arg["problem"] != "")
		return noAnswer(Arg["problem"])
	last = split(Arg["stdout"], lines, "\n")
	for (start = 1; start <= last && lines[start] !~ /^[ \t\r]*[{]/; start++)
		continue
	if (start > last && Arg["status"] + 0 == 127 && Arg["interpreter"] != "" && index(Arg["stderr"], Arg["interpreter"]))
		return noAnswer("The module interpreter \047" Arg["interpreter"] "\047 was not found.")
	if (start > last)
		return notAnAnswer("No start of json char found")
	for (end = last; end >= start && lines[end] !~ /[}][ \t\r]*$/; end--)
		continue
	if (end < start)
		return notAnAnswer("No end of json char found")
	base = Height
	for (i = start; i <= end; i++)
		put(lines[i])
	checkInput(json = closeText(base, "\n"))
	result = parseJSON(json, 0)
	if ((json = Error) != "") {
		Error = ""
		return notAnAnswer(json)
	}
	for (i = end + 1; i <= last; i++)
		put(lines[i])
	if ((json = trimLeft(trimRight(validText(closeText(base, "\n")), " \t\r\n"), " \t\r\n")) != "")
		addWarning("Module invocation had junk after the JSON data: " json)
	return result
}

function notAnAnswer(why) {
	return noAnswer("Module result deserialization failed: " validText(why))
}

function noAnswer(why,   base) {
	base = Height
	put("sfailed"); put(True)
	put("smsg"); put("s" why)
	put("smodule_stdout"); put("s" validText(Arg["stdout"]))
	put("smodule_stderr"); put("s" validText(Arg["stderr"]))
	put("src"); put("i" Arg["status"])
	return closeDict(base)
}

# tidied leaves out what Ansible keeps to itself.
function tidied(result,   base, i, key, v) {
	base = Height
	for (i = 0; i < countOf(result); i += 2) {
		key = substr(itemAt(result, i), 2)
		v = itemAt(result, i + 1)
		if (key ~ /^_ansible_/ || key == "invocation" && Arg["invocation"] == "" || key == "add_host" || key == "add_group")
			continue
		if (key == "results" && v !~ /^l/) {
			key = "ansible_module_results"
			addWarning("Found internal \047results\047 key in module return, renamed to \047" key "\047.")
		}
		put("s" key)
		put(v)
	}
	return closeDict(base)
}

# completed adds what Ansible adds.
function completed(result,   rc, own) {
	result = withLines(withLines(result, "stdout"), "stderr")
	rc = hasField(result, "rc") ? fieldOf(result, "rc") : "i0"
	if (isTrue(fieldOf(result, "failed")))
		result = withDefault(withField(result, "failed", True), "msg", "sTask failed: Module failed: Unknown error.")
	else if (!hasField(result, "failed") && rc != "s0" && (rc !~ /^[bif]/ || isTrue(rc)))
		result = withDefault(withField(result, "failed", True), "msg", "sTask failed: Action failed: Unknown error.")
	result = withDefault(withDefault(result, "failed", False), "changed", False)
	if (isTrue(fieldOf(result, "failed")) || hasField(result, "exception"))
		result = withField(result, "exception", "s(traceback unavailable)")
	if (countOf(own = plainNotices(fieldOf(result, "warnings"), 0)) + countOf(Warnings))
		result = withField(result, "warnings", joined(Warnings, own))
	else
		result = without(result, "swarnings", 1)
	if (countOf(own = plainNotices(fieldOf(result, "deprecations"), 1)))
		return withField(result, "deprecations", own)
	return without(result, "sdeprecations", 1)
}

function withLines(result, stream,   v) {
	v = fieldOf(result, stream)
	if (!hasField(result, stream) || v !~ /^s/ && isTrue(v))
		return result
	return withDefault(result, stream "_lines", v ~ /^s/ ? splitLines(substr(v, 2)) : listOf())
}

# plainNotices undoes the objects in which module_utils wraps warnings and deprecations.
function plainNotices(list, deprecates,   base, i, notice, text) {
	base = Height
	for (i = 0; list ~ /^l/ && i < countOf(list); i++) {
		notice = itemAt(list, i)
		text = fieldOf(fieldOf(notice, "event"), "msg")
		if (text == None)
			put(notice)
		else if (deprecates)
			put(plainDeprecation(withField(without(notice, "sevent"), "msg", text), fieldOf(notice, "deprecator")))
		else
			put(text)
	}
	return closeList(base)
}

function plainDeprecation(notice, source) {
	notice = withField(without(notice, "s__ansible_type", 1), "collection_name", fieldOf(source, "resolved_name"))
	return source ~ /^d/ ? withField(notice, "deprecator", without(source, "s__ansible_type", 1)) : notice
}

function addWarning(text) {
	Warnings = joined(Warnings, listOf("s" text))
}

# failureDetail is the end of what the module, or the program that it ran, had to say.
function failureDetail(result,   text, lines, count, i, base) {
	text = hasField(result, "module_stdout") ? printedText(fieldOf(result, "module_stdout")) "\n" : ""
	text = text printedText(fieldOf(result, "stderr"))
	if (index(toText(fieldOf(result, "msg")), trimRight(text, "\n")))
		text = ""
	count = split(trimRight(text "\n" validText(Arg["stderr"]), "\n"), lines, "\n")
	base = Height
	for (i = count > 20 ? count - 19 : 1; i <= count; i++)
		if (lines[i] != "")
			put(lines[i])
	return readable(closeText(base, "\n"))
}

function putNotes(list, heading,   i, remark) {
	for (i = 0; list ~ /^l/ && i < countOf(list); i++) {
		remark = itemAt(list, i)
		putItem("note", heading toText(remark ~ /^d/ ? fieldOf(remark, "msg") : remark), "", "", "")
	}
}

function putDiffs(diff,   i, label) {
	for (i = 0; diff ~ /^l/ && i < countOf(diff); i++)
		putDiffs(itemAt(diff, i))
	if (diff !~ /^d/)
		return
	label = printedText(fieldOf(diff, hasField(diff, "after_header") ? "after_header" : "before_header"))
	if (hasField(diff, "dst_binary") || hasField(diff, "src_binary") || hasField(diff, "dst_larger") || hasField(diff, "src_larger"))
		putItem("note", "(the difference is not shown, as the file is binary or large)", "", "", "")
	else if (hasField(diff, "before") && hasField(diff, "after"))
		putItem("diff", label, diffSide(fieldOf(diff, "before")), diffSide(fieldOf(diff, "after")), printedText(fieldOf(diff, "prepared")))
	else
		putItem("diff", label, "", "", printedText(fieldOf(diff, "prepared")))
}

function diffSide(v) {
	return v ~ /^[dl]/ ? toJSON(v, "s    ", ",", ": ", 1, 0) "\n" : printedText(v)
}

function putItem(kind, a, b, c, d) {
	put(kind); put(readable(a)); put(readable(b)); put(readable(c)); put(readable(d))
}

# readable replaces what the shell cannot be given.
function readable(text) {
	return unified(text, "\300\200|\355[\240-\277].", "?")
}

# validText keeps only the ASCII of a text that is not UTF-8.
function validText(text,   earlier) {
	earlier = Error
	Error = ""
	checkUTF8(text)
	if (Error != "")
		text = unified(text, "[\200-\377]", "?")
	Error = earlier
	return text
}

function hasField(v, name) {
	return v ~ /^d/ && placeOf(v, "s" name, 2)
}

function fieldOf(v, name) {
	return hasField(v, name) ? getItem(v, "s" name) : None
}

function withField(dict, name, v) {
	return updated(dict, dictOf(listOf("s" name, v)))
}

function withDefault(dict, name, v) {
	return hasField(dict, name) ? dict : withField(dict, name, v)
}
