package module

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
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
		Unsupported: []string{"src", "elapsed", "checksum_dest", "response", "secontext"},
		OnFailure:   []string{"url", "dest", "status_code"},
		Lower:       lowerGetURL,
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
	c.Return("status_code", c.fieldIf(ir.OpIntLess.Of(ir.Number(0), fetch.Status), "status_code", fetch.Status))
	c.describePath(fetch.Written)
	if c.Register == "" {
		return
	}
	// In check mode Ansible asks only for the headers, and has the digest of no content.
	const ofNothing = ir.Text("da39a3ee5e6b4b0d3255bfef95601890afd80709")
	fetched := ir.OpHasPrefix.Of(fetch.Summary, ir.Text("OK"))
	digest := inspection{call: c, path: fetch.Written, follow: true}.digest("checksum_src", "sha1", ir.String)
	c.Return("checksum_src", value.Choose(fetched, c.Unknown(ir.Select(c.Checking, ofNothing, digest)), value.None{}, c.Source()))
	c.returnDigest("md5sum", "md5", fetch.Written)
	c.onlyIf(ir.And(fetched, ir.Not(c.Checking)), "md5sum")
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
		c.Decline("checksum", fmt.Sprintf("rolec cannot check a digest of the kind %q", algorithm),
			wording.Hint(algorithm, digestAlgorithms, "use one of: "+strings.Join(digestAlgorithms, ", ")))
	case !downloadable.MatchString(digest):
		digest = strings.ToLower(notInDigest.ReplaceAllString(digest, ""))
		if len(digest) != length || strings.Trim(digest, "0123456789abcdef") != "" {
			c.Report("checksum", value.Raise("the checksum is not %d hexadecimal digits, as one of %s is", length, algorithm).
				WithHint("copy it from what %ssum prints", algorithm))
		}
	}
	return ir.Text(algorithm + ":" + digest)
}
