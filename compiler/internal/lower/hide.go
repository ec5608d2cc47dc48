package lower

import (
	"errors"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// This file has what is done with a secret that the compiler has read, since it is written
// in the project. A real build marks the evaluation. A review withholds the value too,
// and from there on it is as one from a vault. credential.go says which values those are.

// Withholds implements lookup.Context.
func (s *scope) Withholds() bool { return s.Redact && !s.picks }

// picking returns a scope for the name of a host, a role, a file or a platform, without which
// there would be nothing to review. It sees the secrets that are at hand, as a name
// only picks among what the project has. A project that is not trusted could tell them so.
func (s *scope) picking() *scope {
	if !s.Redact || s.Root.IsConfined() {
		return s
	}
	inner := s.withLocals(nil)
	inner.picks = true
	return inner
}

// Mark implements lookup.Context.
func (s *scope) Mark(name string) {
	read := marks.Of(name)
	read.InReview = s.Redact
	s.mark(read)
}

// hide returns a value that is a secret as a whole. The current evaluation has read all that it came from.
func (s *scope) hide(name string, v value.Value) value.Value {
	if isSlight(v) {
		return v
	} else if !s.Withholds() {
		s.Mark(name)
		return v
	}
	switch v := v.(type) {
	case value.Unknown:
		v.Expr = s.hideExpr(name, v.Expr)
		return v
	case value.Data:
		v.Expr = s.hideExpr(name, v.Expr)
		return v
	case *value.Choice:
		return &value.Choice{If: v.If, Then: s.hide(name, v.Then), Else: s.hide(name, v.Else), From: v.From}
	case *value.List:
		if value.MeasureWhole(v).Err() == nil {
			return value.MapItems(v, func(item value.Value) value.Value { return s.hide(name, item) })
		}
	}
	return s.Withhold(name, s.fingerprint(v)) // A mapping's keys may be the secret.
}

// isSlight reports whether a value has too little in it to be a secret.
func isSlight(v value.Value) bool {
	switch v := v.(type) {
	case nil, value.None, value.Omit, value.Bool, value.Undefined, value.Invalid:
		return true
	case value.String, value.Int:
		text, _ := value.KnownText(v, "")
		return secrecy.IsSwitch(text)
	case value.Unknown:
		return isSlightExpr(v.Expr)
	case value.Data:
		return isSlightExpr(v.Expr)
	case *value.List:
		return v.Len() == 0
	case *value.Dict:
		return v.Len() == 0
	}
	return false
}

func isSlightExpr(e ir.Expr) bool {
	return ir.AllParts(e, func(part ir.Expr) bool {
		switch part := part.(type) {
		case ir.Text:
			return secrecy.IsSwitch(string(part))
		case ir.Number:
			return isSlight(value.Int(part))
		case *ir.Secret, *ir.Abort:
			return false
		}
		return true
	})
}

// hideExpr keeps the secrets in a text apart, and the terms of a condition, so that a review can tell which has changed.
func (s *scope) hideExpr(name string, e ir.Expr) ir.Expr {
	if isSlightExpr(e) {
		return e
	}
	each := func(parts []ir.Expr) []ir.Expr {
		return lists.Map(parts, func(part ir.Expr) ir.Expr { return s.hideExpr(name, part) })
	}
	switch e := e.(type) {
	case *ir.Secret:
		if e.Fingerprint == "" || strings.Contains(e.Fingerprint, secrecy.KeyedMark) || slices.Contains(s.read.Fingerprints(), e.Fingerprint) {
			return e
		}
		name = e.Name // It was derived, and its fingerprint is a hash of what went into it.
	case ir.Items:
		return ir.Items(each(e))
	case *ir.Apply:
		switch e.Op {
		case ir.OpConcat:
			return ir.Concat(each(betweenSecrets(e.Args))...)
		case ir.OpAnd, ir.OpOr, ir.OpNot:
			return e.Op.Of(each(e.Args)...)
		default:
		}
	}
	secret := s.Withhold(name, s.fingerprint(value.Unknown{Expr: e})).(value.Data).Expr.(*ir.Secret)
	if e.Type() == ir.List {
		secret.Of = ir.String
		return ir.Items{secret}
	}
	secret.Of = e.Type()
	return secret
}

// betweenSecrets returns the pieces of a text, with each run of those that are no secret as one.
func betweenSecrets(pieces []ir.Expr) (runs []ir.Expr) {
	for len(pieces) > 0 {
		end := slices.IndexFunc(pieces, func(piece ir.Expr) bool {
			_, isSecret := piece.(*ir.Secret)
			return isSecret
		})
		if end < 0 {
			end = len(pieces)
		}
		run := pieces[0]
		if end > 1 {
			run = ir.OpJoin.Of(ir.Items(pieces[:end]), ir.Text(""))
		}
		runs, pieces = append(runs, run), pieces[max(end, 1):]
	}
	return runs
}

// fingerprint returns one that no guess at v can be tried against. It follows the
// vaults and pinned files that v comes from, and with a key all the rest too.
func (s *scope) fingerprint(v value.Value) string {
	whole, sources := s.Key.Fingerprint(value.Fingerprint("", v)), ""
	if !value.HoldsSecret(v) {
		return whole
	}
	public := slices.DeleteFunc(s.read.Fingerprints(), func(one string) bool { return strings.HasPrefix(one, secrecy.KeyedMark) })
	for i, one := range public {
		public[i], _, _ = strings.Cut(one, " ")
	}
	if len(public) > 0 {
		sources = value.Fingerprint(strings.Join(lists.Distinct(public), " "))
	}
	return strings.TrimSpace(sources + " " + whole)
}

// hideWithin returns a text with the secrets hidden that it shows by their looks.
func (s *scope) hideWithin(v value.Value) value.Value {
	switch text := v.(type) {
	case value.String:
		if spans := secrecy.Find(string(text)); spans != nil {
			return s.hideSpans(text, spans)
		}
	case value.Unknown:
		text.Expr = s.hideWithinExpr(text.Expr)
		return text
	case value.Data:
		text.Expr = s.hideWithinExpr(text.Expr)
		return text
	case *value.Choice:
		return &value.Choice{If: text.If, Then: s.hideWithin(text.Then), Else: s.hideWithin(text.Else), From: text.From}
	}
	return v
}

func (s *scope) hideSpans(text value.String, spans []secrecy.Span) value.Value {
	return value.FromExpr(s.withoutSpans([]ir.Expr{ir.Text(text)}, spans), value.Source{What: "the secret " + spans[0].Name})
}

func (s *scope) hideWithinExpr(e ir.Expr) ir.Expr {
	return ir.Replace(e, func(part ir.Expr) ir.Expr {
		pieces := ir.Pieces(part)
		if _, isText := part.(ir.Text); !isText && len(pieces) == 1 {
			return nil
		}
		if spans := secrecy.Find(strings.Join(lists.Map(pieces, searched), "")); spans != nil {
			return s.withoutSpans(pieces, spans)
		}
		return nil
	})
}

// searched returns what stands for a piece in the text that secrecy.Find is given.
func searched(piece ir.Expr) string {
	if text, known := ir.Known(piece); known {
		return text
	}
	return secrecy.Gap
}

// withoutSpans joins the pieces of a text, in which secrecy.Find has found these spans.
func (s *scope) withoutSpans(pieces []ir.Expr, spans []secrecy.Span) ir.Expr {
	if !s.Withholds() {
		for _, span := range spans {
			s.Mark(span.Name)
		}
		return ir.Concat(pieces...)
	}
	var parts []ir.Expr
	start := 0
	for _, piece := range pieces {
		text, known := ir.Known(piece)
		done := 0
		for _, span := range spans {
			from, to := max(span.Start-start, 0), min(span.End-start, len(searched(piece)))
			if from < to && !known {
				piece = s.hideExpr(span.Name, piece)
			} else if from < to {
				secret := s.Withhold(span.Name, s.Key.SpanFingerprint(span.Name, text[from:to])).(value.Data)
				parts, done = append(parts, ir.Text(text[done:from]), secret.Apply(ir.OpText)), to
			}
		}
		if known {
			parts, start = append(parts, ir.Text(text[done:])), start+len(text)
		} else {
			parts, start = append(parts, s.hideWithinExpr(piece)), start+len(secrecy.Gap)
		}
	}
	return ir.Concat(parts...)
}

// concealed returns an error as a review may show it, if it could quote the secret of that name.
// One for what rolec cannot do names a feature, and no value.
func (s *scope) concealed(name string, err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return errors.Join(lists.Map(joined.Unwrap(), func(part error) error { return s.concealed(name, part) })...)
	} else if !s.Redact || !value.IsRaised(err) {
		return err
	}
	own := value.At(diag.Pos{}, err)
	if blanked := own.Concealed(name); blanked != &own.Diagnostic {
		return &value.Error{Kind: own.Kind, Diagnostic: *blanked}
	}
	return err
}
