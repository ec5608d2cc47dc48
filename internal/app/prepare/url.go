package prepare

import (
	"io"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/fetch"
	"github.com/rolec/rolec/internal/shared/answers"
)

// readURL does the GET of the lookup url.
func readURL(b *bench, request answers.Request) (answers.Answer, error) {
	output := &bounded{limit: maxOutput}
	body, loggedIn, err := fetch.Get(b.ctx, *request.Call.Fetch)
	if err == nil {
		defer body.Close()
		_, err = io.Copy(output, body)
	}
	yield := answers.Yield{Output: output.text, Secret: loggedIn}
	switch {
	case b.ctx.Err() != nil:
		return answers.Answer{}, b.ctx.Err()
	case output.isFull:
		return answers.Answer{}, diag.Errorf(request.Pos, "the server sends this lookup more than %d MB", maxOutput>>20).WithHint("download it with get_url")
	case err != nil && request.Shown != "":
		yield.Failure = "the lookup url cannot read " + request.Shown + ": " + err.Error()
	case err != nil:
		yield.Failure = "the lookup url has failed: " + err.Error()
	}
	return request.Call.Keep(yield), nil
}
