package rollout

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

// maxLine bounds what one line of a host costs. The rest of a longer one is dropped.
const maxLine = 16 << 10

// maxValue bounds a value for other hosts.
const maxValue = 256 << 20

func eachEvent(from io.Reader, mark string, visit func(event)) {
	reader, value := bufio.NewReaderSize(from, maxLine), ""
	for continued := false; ; {
		line, more, err := reader.ReadLine()
		if err != nil {
			return
		}
		switch marked, isMarked := strings.CutPrefix(string(line), mark+" "); {
		case continued || len(line) == 0:
		case !isMarked:
			visit(event{text: string(line)})
		case marked == "value":
			value = readValue(reader, mark)
		default:
			kind, text, _ := strings.Cut(marked, " ")
			visit(event{kind, text, value})
			value = ""
		}
		continued = more
	}
}

// readValue reads up to the next marked line. For a value that is too long it returns one that is not whole.
func readValue(reader *bufio.Reader, mark string) string {
	var value strings.Builder
	for {
		part, err := reader.ReadSlice('\n')
		if value.Len() <= maxValue {
			value.Write(part)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if next, _ := reader.Peek(len(mark)); err != nil || string(next) == mark {
			break
		}
	}
	if value.Len() > maxValue {
		return "["
	}
	return strings.TrimSuffix(value.String(), "\n")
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
