package jinja

import "github.com/rolec/rolec/compiler/internal/value"

// offset is the place of a node, in bytes from the start of its template.
type offset int

func (o offset) place() offset { return o }

type expression interface {
	place() offset
	evaluate(site) (value.Value, error)
}

type (
	constant struct {
		offset
		value value.Value
	}
	// stringLiteral is a constant that holds markup, which a dialect may render.
	stringLiteral struct {
		offset
		text string
	}
	variable struct {
		offset
		name string
		// isLocal hides the host's variable of the name (see symbols).
		isLocal bool
	}
	listLiteral struct {
		offset
		items []expression
		tuple bool
	}
	dictLiteral struct {
		offset
		keys, values []expression
	}
	attribute struct {
		offset
		of   expression
		name value.Value
	}
	subscript struct {
		offset
		of, key expression
	}
	slicing struct {
		offset
		// operands are the sequence and the three bounds.
		operands []expression
	}
	unary struct {
		offset
		operator string
		operand  expression
	}
	binary struct {
		offset
		operator    string
		left, right expression
	}
	// logical is "and" or "or".
	logical struct {
		offset
		isOr        bool
		left, right expression
	}
	// comparison is one link of a chain such as a < b < c. Only the first has a left.
	comparison struct {
		offset
		operator    string
		left, right expression
		next        *comparison
	}
	conditional struct {
		offset
		test, then, otherwise expression
	}
	invocation struct {
		offset
		callee expression
		arguments
	}
	// application is a filter or a test.
	application struct {
		offset
		isTest  bool
		name    string
		operand expression
		arguments
	}
	// captured is the output of statements, as in a block set.
	captured struct {
		offset
		body []statement
	}
	macroLiteral struct {
		offset
		name     string
		params   []string
		defaults []expression
		body     []statement
		// The special variables that the body reads, and so accepts.
		usesVarargs, usesKwargs, usesCaller bool
	}
)

type arguments struct {
	positional []expression
	names      []string
	named      []expression
	// spread and spreadNamed are what follows * and **.
	spread, spreadNamed expression
}

type statement interface {
	place() offset
	execute(site, *output) error
}

type (
	textStatement struct {
		offset
		text value.Value
	}
	printStatement struct {
		offset
		value expression
		// source is the expression as it is written, here and in the next two. A loop has all of itself.
		source  string
		results results
	}
	ifStatement struct {
		offset
		test            expression
		then, otherwise []statement
		source          string
	}
	forStatement struct {
		offset
		target              target
		items, filter       expression
		body, otherwise     []statement
		recursive, usesLoop bool
		source              string
		results             results
	}
	setStatement struct {
		offset
		target target
		value  expression
	}
	withStatement struct {
		offset
		bindings []*setStatement
		body     []statement
	}
	includeStatement struct {
		offset
		name                       expression
		ignoreMissing, withContext bool
	}
	// importStatement binds the module to alias, or else its names to aliases.
	importStatement struct {
		offset
		name           expression
		alias          string
		names, aliases []string
		withContext    bool
	}
	extendsStatement struct {
		offset
		name expression
	}
	blockStatement struct {
		offset
		name             string
		body             []statement
		scoped, required bool
	}
)

// target is what is assigned to: a name, a namespace's attribute, or several targets.
type target struct {
	name, attribute string
	parts           []target
}
