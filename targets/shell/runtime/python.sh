# shellcheck shell=sh
# The interpreters of Ansible's modules.

# Sets $found_python, which is empty if there is none. The order is Ansible's.
find_python() {
	local IFS=: name folder
	for name in python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 /usr/bin/python3 python3; do
		for folder in $PATH; do
			case $name in /*) found_python=$name ;; *) found_python=$folder/$name ;; esac
			case $found_python in /*) [ ! -f "$found_python" ] || [ ! -x "$found_python" ] || return 0 ;; esac
		done
	done
	found_python=
}

# Looks before any task, as Ansible does, so that a Python which one installs does not displace the system's.
discover_python() {
	good_pythons=$NL
	find_python
	found_python=${named_python:-$found_python} #if errand
	#if first_python
	local python="$first_python" interpreter="$first_interpreter"
	choose_python env || die "$message"
	#end
}

# choose_python LAUNCHER
# Leaves in $interpreter a Python of the version $python or later: the one that it names, or else the node's.
choose_python() {
	if [ "$interpreter" ]; then
		expand_interpreter
		check_python "$1"
		return
	fi
	interpreter=$found_python
	[ "$interpreter" ] && [ -x "$interpreter" ] && check_python "$1" && return
	# A task may have installed one since.
	find_python
	interpreter=$found_python
	[ "$interpreter" ] || fail "Ansible's modules need Python $python or later, and none was found: install it first, or set ansible_python_interpreter" || return
	check_python "$1"
}

# check_python LAUNCHER
check_python() {
	local IFS=' '
	case $good_pythons in *"$NL$python $interpreter$NL"*) return 0 ;; esac
	# shellcheck disable=SC2086
	r=$("$1" $interpreter -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null </dev/null)
	r=${r##*"$NL"}
	case $r in
	[0-9].[0-9] | [0-9].[0-9][0-9]) ;;
	*) fail "The module interpreter '$interpreter' was not found." || return ;;
	esac
	[ $((${r%.*} * 100 + ${r#*.})) -ge $((${python%.*} * 100 + ${python#*.})) ] ||
		fail "Ansible's modules need Python $python or later, and $interpreter is $r: install a newer one first, or set ansible_python_interpreter" || return
	good_pythons="$good_pythons$python $interpreter$NL"
}

# Ansible passes the interpreter through a shell.
expand_interpreter() {
	r=$HOME
	[ -z "$become_user" ] || r=$become_home #if become
	case $interpreter in \~/*) interpreter=$r${interpreter#?} ;; esac
}
