package module

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is what the modules that reach a server share.

var downloadable = regexp.MustCompile(`^(?i:https?|ftp|file)://`)

func (c *Call) downloadURL(name string) ir.Expr {
	url := c.textOr(name, "")
	if known, ok := ir.Known(url); ok && c.Value(name) != nil {
		url = ir.Text(strings.TrimSpace(known))
		if !downloadable.MatchString(strings.TrimSpace(known)) {
			c.Report(name, value.Raise("%s is not a URL that can be downloaded", name).WithHint("start it with https://, http://, ftp:// or file://"))
		}
	}
	return url
}

func (c *Call) transfer() ir.Transfer {
	transfer := ir.Transfer{
		Headers: c.downloadHeaders(), TimeoutSeconds: c.Int("timeout", 0),
		ClientCert: c.Path("client_cert"), ClientKey: c.Path("client_key"),
		Insecure: !c.Bool("validate_certs", true), NoProxy: !c.Bool("use_proxy", true), NoNetrc: !c.Bool("use_netrc", true),
		KeepEncoding: !c.Bool("decompress", true),
	}
	if c.Has("timeout") && c.Int("timeout", 1) < 1 {
		c.Reject("timeout", "the timeout must be at least 1", "give it in seconds")
	}
	if user := c.Text("url_username"); user != nil && user != ir.Text("") {
		transfer.User, transfer.Password, transfer.SendCredentials = user, c.Text("url_password"), c.Bool("force_basic_auth", false)
	}
	return transfer
}

func (c *Call) downloadHeaders() ir.Expr {
	var lines ir.Items
	if c.Bool("force", false) {
		lines = append(lines, ir.Text("Cache-Control: no-cache"))
	}
	if agent := c.Text("http_agent"); agent != nil {
		lines = append(lines, ir.Concat(ir.Text("User-Agent: "), agent))
	}
	switch headers := c.Shaped("headers").(type) {
	case nil:
	case *value.Dict:
		for name, v := range headers.All() {
			text, err := value.Text(v)
			c.Report("headers", err)
			if err == nil && v != (value.Omit{}) {
				lines = append(lines, ir.Concat(ir.Text(fmt.Sprint(name)+": "), text))
			}
		}
	default:
		c.Reject("headers", "headers must be a mapping", `write one "Name: value" a line`)
	}
	if len(lines) == 0 {
		return nil
	}
	return lines
}
