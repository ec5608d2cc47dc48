package shell

import "github.com/rolec/rolec/compiler/ir"

func init() { action((*emitter).request) }

func (e *emitter) request(r *ir.Request) {
	e.need("curl")
	var body word
	if r.Body != nil {
		body = together("body=1", e.content(r.Body))
	}
	e.call("request", e.option("url", r.URL), e.option("method", r.Method), e.option("accepted", ir.Join(r.Accepted, ",")),
		flag("follow", r.FollowRedirects), e.transfer(r.Transfer), e.pathOption("authorities", r.Authorities), e.pathOption("socket", r.Socket),
		e.into("status", r.Status), e.into("redirects", r.Redirects), e.into("final_url", r.FinalURL),
		e.into("answered", r.Content), e.into("summary", r.Summary), e.into("head", r.Head), e.pathOption("body_from", r.BodyFrom), body)
}
