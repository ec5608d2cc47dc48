package shell

import (
	"cmp"
	"path"
	"regexp"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	action((*emitter).fetch)
	action((*emitter).unpack)
}

var (
	plainChecksum = regexp.MustCompile(`^(md5|sha\d+):[0-9a-f]+$`)
	tarName       = regexp.MustCompile(`\.(tar(\.\w+)?|t[gbx]z2?)$`)
)

func (e *emitter) fetch(f *ir.Fetch) {
	e.need("cmp")
	checksum, _ := ir.Known(f.Checksum)
	pinned := plainChecksum.FindStringSubmatch(checksum)
	if pinned != nil {
		e.need(pinned[1] + "sum")
	} else if f.Checksum != nil {
		e.enable("loose_checksum")
	}
	// A pinned file that keeps its name needs nothing of the server but its bytes.
	_, outputs := ir.Operands(f)
	if !e.boot || pinned == nil || !keepsName(f.URL, f.Path) || f.Force || len(outputs) > 0 {
		e.enable("response")
	}
	e.call("fetch", e.option("url", f.URL), e.pathOption("path", f.Path), e.option("checksum", f.Checksum), flag("force", f.Force),
		e.download(f.Transfer, f.Pin), e.attributes(f.Attributes), e.safeguards(ir.Safeguards{Backup: f.Backup}, f.BackupPath),
		e.into("written", f.Written), e.into("summary", f.Summary), e.into("status", f.Status))
}

// transfer returns the options for "download".
func (e *emitter) transfer(t ir.Transfer) word {
	if t.User != nil || t.ClientCert != nil || t.NoNetrc {
		e.need("curl")
	} else {
		e.need("curl|wget")
	}
	options := together(e.option("headers", t.Headers), e.option("user", t.User), e.option("password", t.Password),
		flag("basic", t.SendCredentials), e.pathOption("cert", t.ClientCert), e.pathOption("key", t.ClientKey),
		flag("insecure", t.Insecure), flag("direct", t.NoProxy), flag("no_netrc", t.NoNetrc), flag("keep_encoding", t.KeepEncoding))
	if options != "" {
		e.enable("transfer")
	}
	if t.TimeoutSeconds == 0 {
		return options
	}
	return together(e.amount("timeout", t.TimeoutSeconds), options)
}

func (e *emitter) unpack(u *ir.Unpack) {
	var source word
	switch {
	case u.URL != nil:
		e.enable("response")
		source = together(e.option("url", u.URL), e.download(u.Transfer, u.Pin))
	case u.Content != nil:
		source = e.content(u.Content)
	case u.Stocked:
		source = e.option("stocked", u.Archive)
	default:
		source = e.pathOption("archive", u.Archive)
	}
	e.needUnpacker(cmp.Or(u.URL, u.Archive))
	options := e.archiveOptions(u)
	if u.Attributes != (ir.Attributes{}) {
		e.enable("member_attributes")
	}
	e.call("unpack", e.pathOption("into", u.Into), e.pathOption("creates", u.Creates), options, e.attributes(u.Attributes),
		e.into("members", u.Members), source)
}

// needUnpacker judges an archive by the end of its path or URL.
func (e *emitter) needUnpacker(archive ir.Expr) {
	name := ir.KnownEnd(archive)
	if tarName.MatchString(name) {
		e.need("tar")
	} else if path.Ext(name) == ".zip" {
		e.need("unzip")
	}
	if !e.boot || !tarName.MatchString(name) {
		e.enable("zip")
	}
}

// archiveOptions returns the options for "extract".
func (e *emitter) archiveOptions(u *ir.Unpack) word {
	options := together(e.option("options", u.Options), e.option("include", u.Include), e.option("exclude", u.Exclude), flag("keep_newer", u.KeepNewer))
	if options != "" {
		e.enable("archive_options")
	}
	return options
}
