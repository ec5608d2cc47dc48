package lower

import (
	"errors"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// declareNeeds notes what a role's meta/rolec.yml says for a bundle.
func (l *lowerer) declareNeeds(role *activeRole, f frame) {
	if len(role.Images)+len(role.Packages)+len(role.Programs)+len(role.Downloads) == 0 && role.Containerd == nil || l.skips(f) {
		return
	}
	s := l.scope(f)
	for _, entry := range role.Images {
		var names, namespace []string
		var err error
		read := s.tracking(func() { names, err = s.neededNames(entry, "an image's name") })
		if len(names) > 0 && entry.Namespace != nil {
			namespace, err = s.textsUnlessSecret(entry.Namespace, "an image's namespace")
		}
		l.report(entry.Name.Pos, err)
		for _, name := range names {
			l.offline.Images = append(l.offline.Images, ir.Image{Pos: entry.Name.Pos, Name: name, Namespace: strings.Join(namespace, " "), MayBeSecret: read.Any()})
		}
	}
	for _, entry := range role.Packages {
		var names []string
		var err error
		read := s.tracking(func() { names, err = s.neededNames(entry, "a package's name") })
		l.offline.ReadsSecrets = l.offline.ReadsSecrets || read.Any()
		l.report(entry.Name.Pos, err)
		for _, name := range names {
			l.offline.Packages = append(l.offline.Packages, ir.DeclaredPackage{Pos: entry.Name.Pos, Role: role.Name, Name: name})
		}
	}
	for _, entry := range role.Programs {
		names, err := s.neededNames(entry, "a program's name")
		if at := slices.IndexFunc(names, func(name string) bool { return name == "" || strings.ContainsAny(name, " \t\n") }); at >= 0 {
			err = diag.Errorf(entry.Name.Pos, "this is not the name of a program").WithHint("write it with no arguments, and no secret")
		}
		l.report(entry.Name.Pos, err)
		l.offline.Programs = append(l.offline.Programs, names...)
	}
	for _, entry := range role.Downloads {
		l.report(entry.Pos, s.declareDownload(role, entry))
	}
	if role.Containerd != nil {
		l.report(role.Containerd.Pos, s.declareContainerd(role))
	}
}

// declareDownload makes the task that a bundle adds. What only the node knows of it troubles no other target.
func (s *scope) declareDownload(role *activeRole, entry *playbook.Declaration) error {
	if wanted, err := s.conditions(entry.When); err != nil || wanted == ir.Truth(false) {
		return err
	}
	fetch := &ir.Fetch{Attributes: ir.Attributes{Mode: ir.Text("0644")}}
	var urlErr, checksumErr error
	inURL := s.tracking(func() { fetch.URL, urlErr = s.declaredText(entry.Get("url"), "url") })
	if node := entry.Get("checksum"); !node.IsNull() {
		fetch.Checksum, checksumErr = s.declaredChecksum(node)
	}
	dest, destErr := s.declaredPath(entry.Get("dest"), "dest")
	if err := errors.Join(urlErr, checksumErr, destErr); err != nil {
		return err
	} else if url, known := ir.Known(fetch.URL); known && !strings.Contains(url, "://") {
		return diag.Errorf(entry.Get("url").Pos, "this is not a URL").WithHint("start it with https://")
	}
	fetch.Path = ir.Text(dest)
	task := &ir.Task{
		Origin:  ir.Origin{Role: ir.Role{Name: role.Name}, Name: "Copy " + dest + " from the bundle", Pos: entry.Pos},
		Steps:   []ir.Step{&ir.Call{Steps: []ir.Step{&ir.Directory{Path: ir.Text(path.Dir(dest))}, fetch}}},
		Secrets: inURL.Names(), SecretArguments: inURL.Any(),
		SecretURL: slices.ContainsFunc(inURL.Names(), func(name string) bool { return name != secrecy.URLCredential }),
	}
	// A role may run twice.
	if !slices.ContainsFunc(s.offline.Downloads, func(other *ir.Task) bool { return reflect.DeepEqual(other, task) }) {
		s.offline.Downloads = append(s.offline.Downloads, task)
	}
	return nil
}

func (s *scope) declareContainerd(role *activeRole) error {
	entry := role.Containerd
	if wanted, err := s.conditions(entry.When); err != nil || wanted == ir.Truth(false) {
		return err
	}
	socket, socketErr := s.declaredPath(entry.Get("socket"), "socket")
	root, rootErr := s.declaredPath(entry.Get("root"), "root")
	ctr, ctrErr := s.declaredPath(entry.Get("ctr"), "ctr")
	if err := errors.Join(socketErr, rootErr, ctrErr); err != nil {
		return err
	} else if other := s.offline.Containerd; other != nil && other.Socket != socket {
		return diag.Errorf(entry.Pos, "the role %s has already given this host's kubelet another containerd", other.Role).WithHint("use only one of the roles")
	}
	s.offline.Containerd = &ir.Containerd{Role: role.Name, Socket: socket, Root: root, Ctr: ctr}
	return nil
}

func (s *scope) declaredText(node *yaml.Node, key string) (ir.Expr, error) {
	v, err := s.finish(node)
	if err != nil {
		return nil, value.At(node.Pos, err)
	} else if text, isText := value.StringExpr(v); isText {
		return text, nil
	}
	return nil, diag.Errorf(node.Pos, "%s must be a text", key).WithHint("put it in quotes")
}

// declaredChecksum returns nil for an empty one.
func (s *scope) declaredChecksum(node *yaml.Node) (ir.Expr, error) {
	checksum, err := s.declaredText(node, "checksum")
	switch text, known := ir.Known(checksum); {
	case err != nil || !known:
		return checksum, err
	case text == "":
		return nil, nil
	case lockfile.IsDigest(strings.ToLower(text)):
		return ir.Text(strings.ToLower(text)), nil
	}
	return nil, diag.Errorf(node.Pos, "this checksum is no SHA-256").WithHint(`write it as "sha256:DIGEST", or leave it empty`)
}

func (s *scope) declaredPath(node *yaml.Node, key string) (string, error) {
	var text ir.Expr
	var err error
	read := s.tracking(func() { text, err = s.declaredText(node, key) })
	name, known := ir.Known(text)
	if err == nil && (!known || read.Any() || !path.IsAbs(name) || strings.HasSuffix(name, "/") || strings.ContainsAny(name, "\t\n")) {
		err = diag.Errorf(node.Pos, "%s must be an absolute path that is known now, with no secret and no final slash", key).WithHint("take it from plain variables")
	}
	return name, err
}

// neededNames renders an entry's names, unless its condition is known to be false.
func (s *scope) neededNames(entry *playbook.Need, what string) ([]string, error) {
	if wanted, err := s.conditions(entry.When); err != nil || wanted == ir.Truth(false) {
		return nil, err
	}
	return s.textsUnlessSecret(entry.Name, what)
}

// textsUnlessSecret leaves out empty texts, and returns one in place of what a missing secret hides.
func (s *scope) textsUnlessSecret(node *yaml.Node, what string) ([]string, error) {
	texts, withheld, err := s.DeclaredTexts(node, what)
	if withheld {
		return []string{""}, nil
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" }), err
}
