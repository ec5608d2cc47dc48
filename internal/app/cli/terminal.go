package cli

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// isTerminal reports whether a stream is a terminal that understands escape
// sequences, so that progress may be drawn on it.
func isTerminal(stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	if kind := os.Getenv("TERM"); !isFile || kind == "" || kind == "dumb" {
		return false
	}
	_, err := unix.IoctlGetWinsize(int(file.Fd()), unix.TIOCGWINSZ)
	return err == nil
}

// takesColour reports whether a stream is a terminal whose user has not said no to colour.
func takesColour(stream io.Writer) bool { return isTerminal(stream) && os.Getenv("NO_COLOR") == "" }
