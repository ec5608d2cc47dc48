package module

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/spell"
)

func init() {
	const byCommand = "run curl in a command"
	register(&Module{
		Name: "get_url",
		Options: options("url dest checksum force backup timeout headers http_agent tmp_dest decompress", attributeOptions,
			"url_username|username url_password|password force_basic_auth client_cert client_key validate_certs use_proxy use_netrc"),
		Refused: refusedAttributes(map[string]string{
			"ciphers": byCommand, "use_gssapi": byCommand,
			"unredirected_headers": "remove it: credentials and cookies never follow a redirect to another host",
			"sha256sum":            `write it as "checksum: sha256:DIGEST"`,
		}),
		Withheld: []string{"src", "elapsed", "checksum_dest", "response", "secontext"},
		Lower:    lowerGetURL,
	})
}

// lowerGetURL has no use for tmp_dest, which only says where the download waits.
func lowerGetURL(c *Call) {
	c.Require("url", "dest")
	fetch := &ir.Fetch{
		URL: c.downloadURL("url"), Path: expanded(c.textOr("dest", "")), Checksum: c.checksum(), Force: c.Bool("force", false),
		Transfer: c.transfer(), Attributes: c.Attributes(), Backup: c.Bool("backup", false),
		Written: c.Output("dest", ir.String), Summary: c.Output("msg", ir.String), Status: c.Var("status_code", ir.Int),
	}
	fetch.BackupPath = c.backupPath(fetch.Backup)
	c.Return("url", c.Unknown(c.settled("url", fetch.URL)))
	c.Emit(fetch)
	c.Return("status_code", c.fieldIf(ir.Not(ir.OpIntEqual.Of(fetch.Status, ir.Number(0))), "status_code", fetch.Status))
	c.describePath(fetch.Written)
	c.returnDigest("checksum_src", "sha1", fetch.Written)
	c.returnDigest("md5sum", "md5", fetch.Written)
}

var downloadable = regexp.MustCompile(`^(?i:https?|ftp|file)://`)

func (c *Call) downloadURL(name string) ir.Expr {
	url := c.textOr(name, "")
	if known, ok := ir.Known(url); ok && c.Value(name) != nil {
		if url = ir.Text(strings.TrimSpace(known)); !downloadable.MatchString(strings.TrimSpace(known)) {
			c.Report(name, value.Raise("%s is not a URL that can be downloaded", name).WithHint("start it with https://, http://, ftp:// or file://"))
		}
	}
	return url
}

// digestLengths maps each algorithm that a node has a program for to the digits of its digests.
var digestLengths = map[string]int{"md5": 32, "sha1": 40, "sha224": 56, "sha256": 64, "sha384": 96, "sha512": 128}

var (
	digestAlgorithms = slices.Sorted(maps.Keys(digestLengths))
	notInDigest      = regexp.MustCompile(`\W+`)
)

func (c *Call) checksum() ir.Expr {
	text := c.Text("checksum")
	known, ok := ir.Known(text)
	if !ok {
		return text
	}
	if known == "" {
		return nil
	}
	algorithm, digest, hasBoth := strings.Cut(known, ":")
	algorithm = strings.ToLower(algorithm)
	length := digestLengths[algorithm]
	switch {
	case !hasBoth:
		c.Report("checksum", value.Raise("the checksum does not name its algorithm").WithHint(`write it as "sha256:DIGEST" or "sha256:URL"`))
	case length == 0:
		c.Reject("checksum", fmt.Sprintf("rolec cannot check a digest of the kind %q", algorithm),
			spell.Hint(algorithm, digestAlgorithms, "use one of: "+strings.Join(digestAlgorithms, ", ")))
	case !downloadable.MatchString(digest):
		digest = strings.ToLower(notInDigest.ReplaceAllString(digest, ""))
		if len(digest) != length || strings.Trim(digest, "0123456789abcdef") != "" {
			c.Report("checksum", value.Raise("the checksum is not %d hexadecimal digits, as one of %s is", length, algorithm).
				WithHint("copy it from what %ssum prints", algorithm))
		}
	}
	return ir.Text(algorithm + ":" + digest)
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
			if c.Report("headers", err); err == nil && v != (value.Omit{}) {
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
