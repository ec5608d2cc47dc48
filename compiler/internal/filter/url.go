package filter

import (
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

var urlFilters = table{
	"urlsplit":  {Params: params{optional("query", empty)}, Run: onString(urlSplit), OnNode: onNodeString(urlSplitOnNode)},
	"urlencode": {Run: urlEncode, OnNode: urlEncodeOnNode},
	"urldecode": withNodeForm(plainText(urlDecode), onNodeString(urlDecodeOnNode)),
}

var urlTests = table{
	"uri": urlTest(func(urlParts) bool { return true }, optional("schemes", none)),
	"url": urlTest(func(u urlParts) bool { return u.netloc != "" || u.scheme == "file" }, optional("schemes", none)),
	"urn": urlTest(func(u urlParts) bool { return u.scheme == "urn" }),
}

// urlParts is what Python's urlsplit finds. It is far more lenient than net/url, and decodes nothing.
type urlParts struct{ scheme, netloc, path, query, fragment string }

var urlSyntax = regexp.MustCompile(`(?s)^[\x00- ]*(?:([A-Za-z][A-Za-z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$`)

func parseURL(text string) (urlParts, bool) {
	m := urlSyntax.FindStringSubmatch(strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(text))
	u := urlParts{strings.ToLower(m[1]), m[2], m[3], m[4], m[5]}
	if !strings.ContainsAny(u.netloc, "[]") {
		return u, true
	}
	host, _ := u.hostAndPort()
	address, err := netip.ParseAddr(host)
	return u, err == nil && address.Is6()
}

var bracketedHost = regexp.MustCompile(`(?s)^\[([^\]]*)\](?::(.*))?$`)

func (u urlParts) hostAndPort() (host, port string) {
	server := u.netloc[strings.LastIndexByte(u.netloc, '@')+1:]
	if m := bracketedHost.FindStringSubmatch(server); m != nil {
		return m[1], m[2]
	}
	host, port, _ = strings.Cut(server, ":")
	return host, port
}

func textIf(present bool, text string) value.Value {
	if !present {
		return none
	}
	return value.String(text)
}

func urlSplit(c *jinja.Call, text string) (value.Value, error) {
	u, ok := parseURL(text)
	if !ok {
		return nil, value.Raise("the brackets in %q hold no IPv6 address", text)
	}
	host, portText := u.hostAndPort()
	name, zone, zoned := strings.Cut(host, "%")
	host = strings.ToLower(name)
	if zoned {
		host += "%" + zone
	}
	port := none
	if number, err := strconv.ParseUint(portText, 10, 16); err == nil {
		port = value.Int(number)
	} else if portText != "" {
		return nil, value.Raise("%q is not a port", portText)
	}
	at := strings.LastIndexByte(u.netloc, '@')
	user, password, hasPassword := strings.Cut(u.netloc[:max(at, 0)], ":")
	parts := value.NewDict().With("fragment", value.String(u.fragment)).With("hostname", textIf(host != "", host)).
		With("netloc", value.String(u.netloc)).With("password", textIf(hasPassword, password)).With("path", value.String(u.path)).
		With("port", port).With("query", value.String(u.query)).With("scheme", value.String(u.scheme)).With("username", textIf(at >= 0, user))
	if !c.Bool("query") {
		return parts, nil
	} else if part, ok := parts.Get(c.Arg("query")); ok {
		return part, nil
	}
	return nil, value.Raise("a URL has no part %q", c.String("query")).
		WithHint("use scheme, netloc, hostname, port, username, password, path, query or fragment")
}

func urlTest(holds func(urlParts) bool, schemes ...jinja.Param) jinja.Function {
	return jinja.Function{Params: schemes, Run: func(c *jinja.Call) (value.Value, error) {
		text, isText := c.Operand.(value.String)
		u, ok := parseURL(string(text))
		if !isText || !ok || !holds(u) {
			return no, nil
		} else if len(schemes) == 0 || !c.Bool("schemes") {
			return yes, nil
		}
		allowed, err := value.Contains(c.Arg("schemes"), value.String(u.scheme))
		return result(c, allowed, err)
	}}
}

func urlEncode(c *jinja.Call) (value.Value, error) {
	if value.IsKey(c.Operand) {
		text, err := operandText(c)
		return value.String(strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(text))), err
	}
	pairs, err := itemsOf(c.Operand)
	if dict, ok := c.Operand.(*value.Dict); ok {
		pairs = dict.Pairs()
	} else if err != nil {
		return nil, err
	}
	fields, err := lists.TryMap(pairs, func(item value.Value) (string, error) {
		sides, _ := itemsOf(item)
		if len(sides) != 2 {
			return "", wrongOperand(c, "a string, a dict or a list of pairs")
		}
		texts, err := lists.TryMap(sides, func(side value.Value) (string, error) { return value.KnownText(side, "a field") })
		return strings.Join(lists.Map(texts, url.QueryEscape), "="), err
	})
	return value.String(strings.Join(fields, "&")), err
}

var percentEscapes = regexp.MustCompile(`(?:%[0-9A-Fa-f]{2})+`)

// urlDecode leaves a broken escape as it is, and replaces bytes that are not UTF-8.
func urlDecode(text string) string {
	return percentEscapes.ReplaceAllStringFunc(strings.ReplaceAll(text, "+", " "), func(escapes string) string {
		bytes, _ := url.PathUnescape(escapes)
		valid, _ := unicode.UTF8.NewDecoder().String(bytes)
		return valid
	})
}
