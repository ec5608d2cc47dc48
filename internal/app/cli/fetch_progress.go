package cli

import (
	"io"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/rolec/rolec/internal/app/fetch"
	"github.com/rolec/rolec/internal/base/wording"
)

const labelWidth = 40

// showBars draws a bar for each transfer, if out is a terminal. It returns what ends that.
func showBars(out io.Writer, options *fetch.Options) (end func()) {
	if !isTerminal(out) {
		return func() {}
	}
	bars := mpb.New(mpb.WithOutput(out))
	options.Watch = func(label string, size int64, content io.ReadCloser) io.ReadCloser {
		if runes := []rune(wording.Printable(label)); len(runes) > labelWidth {
			label = "…" + string(runes[len(runes)-labelWidth+1:])
		} else {
			label = string(runes)
		}
		amount := decor.CountersKibiByte("% .1f / % .1f")
		if size < 0 {
			amount = decor.CurrentKibiByte("% .1f")
		}
		return watched{content, bars.AddBar(max(size, 0), mpb.BarRemoveOnComplete(),
			mpb.PrependDecorators(decor.Name(label, decor.WCSyncSpaceR)), mpb.AppendDecorators(amount))}
	}
	return bars.Wait
}

// watched is a transfer with its bar, which goes however the transfer ends.
type watched struct {
	io.ReadCloser
	bar *mpb.Bar
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	w.bar.IncrBy(n)
	return n, err
}

func (w watched) Close() error {
	w.bar.Abort(true)
	return w.ReadCloser.Close()
}
