package rollout

import (
	"bufio"
	"io"
	"strings"
)

// maxLine bounds what one line of a host costs. The rest of a longer one is dropped.
const maxLine = 16 << 10

func eachLine(from io.Reader, visit func(string)) {
	reader := bufio.NewReaderSize(from, maxLine)
	for continued := false; ; {
		line, more, err := reader.ReadLine()
		if err != nil {
			return
		} else if !continued {
			visit(string(line))
		}
		continued = more
	}
}

// lastLines keeps the end of what is written to it.
type lastLines struct{ text []byte }

func (l *lastLines) Write(more []byte) (int, error) {
	l.text = append(l.text, more...)
	l.text = l.text[max(0, len(l.text)-maxLine):]
	return len(more), nil
}

func (l *lastLines) lines() []string {
	return strings.FieldsFunc(string(l.text), func(r rune) bool { return r == '\n' || r == '\r' })
}
