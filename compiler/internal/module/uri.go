package module

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	const (
		byCommand = "run curl in a command"
		byGetURL  = "download with get_url, or register the content and write it with copy"
		byStat    = "look at the path with stat, and add a condition"
	)
	register(&Module{
		Name: "uri",
		Options: options("url method body body_format src remote_src headers http_agent status_code return_content timeout follow_redirects force",
			"url_username|user url_password|password force_basic_auth client_cert client_key ca_path validate_certs",
			"unix_socket use_proxy use_netrc decompress"),
		Refused: map[string]string{
			"dest": byGetURL, "mode": byGetURL, "owner": byGetURL, "group": byGetURL, "creates": byStat, "removes": byStat,
			"ciphers": byCommand, "use_gssapi": byCommand,
			"unredirected_headers": "remove it: credentials and cookies never follow a redirect to another host",
		},
		Unsupported: []string{"elapsed", "cookies", "cookies_string"},
		OnFailure:   append(strings.Fields("status url content json redirected"), usualHeaders...),
		Lower:       lowerURI,
	})
}

var (
	httpMethod = regexp.MustCompile(`^[A-Z]+$`)
	httpStatus = regexp.MustCompile(`^(-1|\d{3})$`)
	// usualHeaders are those that the result has, of all that a server may send.
	usualHeaders = strings.Fields(`accept_ranges allow cache_control connection content_disposition content_encoding content_length
		content_type date etag expires last_modified location retry_after server set_cookie vary www_authenticate`)
)

func lowerURI(c *Call) {
	c.Require("url")
	method := strings.ToUpper(c.String("method", "GET"))
	if !httpMethod.MatchString(method) {
		c.Report("method", value.Raise("%q is not an HTTP method", method).WithHint("write one word, such as POST"))
	}
	request := &ir.Request{
		URL: c.settled("url", c.downloadURL("url")), Method: ir.Text(method), Transfer: c.transfer(), Accepted: c.acceptedStatuses(),
		Authorities: c.Path("ca_path"), Socket: c.Path("unix_socket"),
		FollowRedirects: c.followsRedirects(method),
		Status:          c.Output("status", ir.Int), Summary: c.Output("msg", ir.String), FinalURL: c.Output("url", ir.String),
		Redirects: c.Var("redirects", ir.Int), Head: c.Var("headers", ir.String),
	}
	request.TimeoutSeconds = cmp.Or(request.TimeoutSeconds, 30)
	c.requestBody(request)
	request.Content = c.Var("content", ir.String)
	if c.Bool("return_content", false) {
		c.Return("content", c.Unknown(request.Content))
	}
	c.Return("json", c.parsedContent(request))
	c.Emit(request)
	c.skipWith(value.NewDict().With("msg", value.String("This action (uri) does not support check mode.")))
	c.Return("redirected", c.Unknown(ir.OpIntLess.Of(ir.Number(0), request.Redirects)))
	for _, name := range usualHeaders {
		c.Return(name, c.labelled(request.Head, name, ":"))
	}
}

// parsedContent returns the field json, which a response has if it says that it is JSON, and is.
func (c *Call) parsedContent(request *ir.Request) value.Value {
	header := piece(piece(piece(ir.Concat(ir.Text("\n"), request.Head, ir.Text("\ncontent_type:")), "\ncontent_type:", 1), "\n", 0), ";", 0)
	kind := ir.OpLower.Of(stripped(header, blanks))
	isTyped := ir.Or(ir.OpHasSuffix.Of(kind, ir.Text("/json")), ir.OpHasSuffix.Of(kind, ir.Text("+json")), ir.OpHasSuffix.Of(kind, ir.Text("/javascript")))
	return c.fieldIf(ir.And(isTyped, ir.OpIsJSON.Of(request.Content)), "json", ir.OpFromJSON.Of(request.Content))
}

func (c *Call) followsRedirects(method string) bool {
	isSafe := method == "GET" || method == "HEAD"
	// YAML has read a bare yes or no as a boolean.
	switch c.OneOf("follow_redirects", "safe", "all", "safe", "none", "urllib2", "yes", "no", "True", "False") {
	case "safe":
		return isSafe
	case "none", "no", "False":
		return false
	}
	// curl would repeat any other method where Ansible goes on with GET.
	if !isSafe && method != "POST" {
		c.Decline("follow_redirects", "rolec cannot follow a redirect of "+method, "give the final URL")
	}
	return true
}

func (c *Call) acceptedStatuses() ir.Expr {
	if !c.Has("status_code") {
		return ir.Texts("200")
	}
	statuses := c.Strings("status_code")
	for i, status := range statuses {
		statuses[i] = strings.TrimSpace(status)
		if !httpStatus.MatchString(statuses[i]) {
			c.Reject("status_code", fmt.Sprintf("%q is not an HTTP status", status), "write a number such as 200, or a list of them")
		}
	}
	return ir.Texts(statuses...)
}

// addHeader adds a header, unless the task has one of that name.
func addHeader(request *ir.Request, name, text string) {
	lines, _ := request.Headers.(ir.Items)
	for _, line := range lines {
		if strings.HasPrefix(strings.ToLower(outline(line)), strings.ToLower(name)+":") {
			return
		}
	}
	request.Headers = append(lines, ir.Text(name+": "+text))
}

func (c *Call) requestBody(request *ir.Request) {
	c.Exclusive("body", "src")
	format, body := c.OneOf("body_format", "raw", "raw", "json", "form-urlencoded"), c.Shaped("body")
	var err error
	switch fields, isMapping := body.(*value.Dict); {
	case c.Has("src") && c.Bool("remote_src", false):
		request.BodyFrom = c.Path("src")
	case c.Has("src"):
		if source, found := c.source("files"); found {
			request.Body = c.bytesOf(source)
		}
	case body == nil && format == "json":
		request.Body = ir.Text("null")
	case body == nil:
	case format == "json":
		request.Body, err = contentText(body)
	case format == "form-urlencoded" && isMapping:
		request.Body, err = formText(fields)
	default:
		var isText bool
		request.Body, isText = value.StringExpr(body)
		if !isText {
			c.Reject("body", "the body must be text", `for a mapping, add "body_format: json" or "body_format: form-urlencoded"`)
		}
	}
	c.Report("body", err)
	switch format {
	case "json":
		addHeader(request, "Content-Type", "application/json")
	case "form-urlencoded":
		addHeader(request, "Content-Type", "application/x-www-form-urlencoded")
	}
}

// formText encodes a form, in which a list repeats its field.
func formText(fields *value.Dict) (ir.Expr, error) {
	var pairs []string
	for name, field := range fields.All() {
		values := []value.Value{field}
		if list, ok := field.(*value.List); ok {
			values = list.Items()
		}
		for _, v := range values {
			if v == (value.None{}) || v == (value.Omit{}) {
				continue
			}
			text, err := value.KnownText(v, "a field of a form")
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, url.QueryEscape(fmt.Sprint(name))+"="+url.QueryEscape(text))
		}
	}
	return ir.Text(strings.Join(pairs, "&")), nil
}
