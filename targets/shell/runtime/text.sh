# shellcheck shell=sh
# Python's operations on strings. The shell sees bytes of UTF-8.

contains() {
	case $1 in *"$2"*) ;; *) return 1 ;; esac
}

has_prefix() {
	case $1 in "$2"*) ;; *) return 1 ;; esac
}

has_suffix() {
	case $1 in *"$2") ;; *) return 1 ;; esac
}
