package cairn

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// A place is the path to a value: a field's name, a map's key or an index, after its parent's.
type place struct {
	context
	parent       *place
	name         string
	origin       string // The name of the outermost field on the way here.
	isKey        bool
	untyped      bool // A load leaves it to encoding/json, which follows no reference.
	index, depth int
	knownID      string
}

func (p *place) child(name string) *place {
	child := &place{context: p.context, parent: p, name: name, origin: p.origin, untyped: p.untyped, depth: p.depth + 1}
	if p.parent == nil {
		child.origin = name
	}
	return child
}

func (p *place) field(name string, hidden bool) *place {
	field := p.child(name)
	field.hidden = field.hidden || hidden
	return field
}

func (p *place) entry(key string) *place {
	entry := p.child(key)
	entry.isKey = true
	return entry
}

func (p *place) element(index int) *place {
	element := p.child("")
	element.index = index
	return element
}

func (p *place) asUntyped() *place {
	same := *p
	same.untyped = true
	return &same
}

func (p *place) lastStep() string {
	switch {
	case p.parent == nil:
		return p.name
	case p.isKey:
		return "[" + strconv.Quote(p.name) + "]"
	case p.name != "":
		return "." + strings.TrimPrefix(p.name, ".")
	}
	return "[" + strconv.Itoa(p.index) + "]"
}

func (p *place) String() string {
	steps := make([]string, p.depth+1)
	for ; p != nil; p = p.parent {
		steps[p.depth] = p.lastStep()
	}
	return strings.Join(steps, "")
}

// The path, or a digest of one that is long, as those through a graph are.
func (p *place) id() string {
	const longest = 100
	if p.parent == nil {
		return p.name
	}
	if p.knownID == "" {
		if p.knownID = p.parent.id() + p.lastStep(); len(p.knownID) > longest {
			p.knownID = digest([]byte(p.knownID))
		}
	}
	return p.knownID
}

// A valueError is the panic for what cannot be sent, saved or loaded.
type valueError struct{ error }

func (p *place) fail(t reflect.Type, why any) {
	panic(valueError{fmt.Errorf("%s, of type %v, %v", p.shown(), t, why)})
}

func (p *place) shown() string {
	const mostShown = 200
	path := p.String()
	if len(path) > mostShown {
		return path[:mostShown] + "..."
	}
	return path
}
