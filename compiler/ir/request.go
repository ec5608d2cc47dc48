package ir

// Request makes an HTTP request. It is never a change, and check mode skips it.
type Request struct {
	URL, Method Expr
	// Body is what is sent, or else BodyFrom is the path of a file that holds it.
	Body, BodyFrom Expr
	Transfer
	// Authorities is the path of the certificates to trust, and Socket that of a
	// Unix socket to connect to.
	Authorities, Socket Expr
	FollowRedirects     bool
	// Accepted is the List of the statuses that are no failure.
	Accepted Expr
	// Status (Int) is -1 with no answer. Redirects (Int) counts those that were
	// followed, to FinalURL (String).
	Status, Redirects, FinalURL *Var
	// Content, Summary and Head are Strings: the body, what happened in Ansible's
	// words, and a line "name:value" for each header, named in lower case.
	Content, Summary, Head *Var
}

// Footprint implements Action. A server can do anything.
func (*Request) Footprint() Footprint { return Footprint{Unbounded: true} }

func (r *Request) operands(v *operandVisitor) {
	v.in(&r.URL, &r.Method, &r.Body, &r.BodyFrom, &r.Authorities, &r.Socket, &r.Accepted)
	r.visit(v)
	v.out(&r.Status, &r.Redirects, &r.FinalURL, &r.Content, &r.Summary, &r.Head)
}
