package cairn

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// A baseline is what Start made of a state. A load follows the same start, so a save can refer to it.
type baseline struct {
	root        reflect.Value
	at          *place
	folder      *folder
	fields      map[string][]byte
	pointers    map[address]*visit
	handles     map[string]reflect.Value
	handlePaths map[address]string
	types       map[string]reflect.Type
	parts       map[address]*visit
}

func newBaseline(state any, folder *folder) *baseline {
	b := &baseline{
		folder: folder,
		root:   reflect.ValueOf(state).Elem(), at: &place{context: context{inState: true}, name: "state"},
		fields: map[string][]byte{}, handles: map[string]reflect.Value{},
		handlePaths: map[address]string{}, types: map[string]reflect.Type{},
	}
	for _, common := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), 0.0, json.Number(""), []any{}, []int{}, []string{}, Fields{}, Reject(""), errors.New(""),
	} {
		b.types[reflect.TypeOf(common).String()] = reflect.TypeOf(common)
	}
	if b.isBeyondJSON() {
		b.pointers = b.write(learning).visits
	}
	return b
}

func (b *baseline) isBeyondJSON() bool { return traitsOf(b.root.Type()).beyondJSON }

// Whether the state's fields are written and loaded one by one.
func (b *baseline) hasFields() bool {
	has := traitsOf(b.root.Type())
	return b.root.Kind() == reflect.Struct && has.beyondJSON && !has.writesItself && !has.readsItself
}

// The state's hidden fields and its others. Its own loggers and the like are neither.
func (b *baseline) members() (hidden, others []member) {
	for _, m := range membersOf(b.root.Type(), b.at.context) {
		switch {
		case traitsOf(m.Type).isHandle && m.Type.Kind() != reflect.Func && !m.behindPointer:
		case m.hidden && !m.behindPointer:
			hidden = append(hidden, m)
		default:
			others = append(others, m)
		}
	}
	return hidden, others
}

// A fixture, such as a parsed pack or the time of the start, counts once it has changed.
func isFixture(m member) bool { return traitsOf(m.Type).pointers || traitsOf(m.Type).times }

// Finds a part of the state's own struct, such as the Dice that a rand.Rand points to.
func (b *baseline) partAt(target address) *visit {
	if uintptr(target.at)-b.root.UnsafeAddr() >= b.root.Type().Size() {
		return nil
	}
	return b.allParts()[target]
}

func (b *baseline) allParts() map[address]*visit {
	if b.parts == nil {
		b.parts = map[address]*visit{}
		b.addParts(b.root, b.at)
	}
	return b.parts
}

func (b *baseline) addParts(v reflect.Value, at *place) {
	b.parts[addressOf(v)] = &visit{at: at}
	for i := 0; v.Kind() == reflect.Struct && i < v.NumField(); i++ {
		b.addParts(v.Field(i), at.field("&"+v.Type().Field(i).Name, false))
	}
	for i := 0; v.Kind() == reflect.Array && i < v.Len(); i++ {
		b.addParts(v.Index(i), at.element(i))
	}
}

type purpose int

const (
	learning purpose = iota
	hashing
	saving
)

// A snapshot is one writing of a state.
type snapshot struct {
	*baseline
	purpose         purpose
	changedFields   map[string]bool
	refersToChanged bool
	later           []pendingValue
}

func (b *baseline) save() json.RawMessage { return flatten(b.folder.leftOutOf(b.write(saving).text)) }

func (b *baseline) write(purpose purpose) *encoder {
	s := &snapshot{baseline: b, purpose: purpose, changedFields: map[string]bool{}}
	e := &encoder{snapshot: s, tracksPointers: b.isBeyondJSON() || purpose == saving || traitsOf(b.root.Type()).nests}
	defer s.writePostponed(e)
	e.visits = map[address]*visit{addressOf(b.root): {at: b.at, open: true}}
	if !b.hasFields() {
		e.value(b.root, b.at)
		return e
	}
	hidden, others := b.members()
	e.put("{")
	for i := range hidden {
		s.writeHidden(e, hidden[i:i+1])
	}
	e.members(b.root, b.at, others)
	e.put("}")
	if purpose == learning {
		s.learnOwnHandles()
	}
	return e
}

func (s *snapshot) writeHidden(e *encoder, one []member) {
	key, start := one[0].key, len(e.text)
	s.refersToChanged = false
	e.members(s.root, s.at, one)
	_, text, _ := bytes.Cut(e.text[start:], []byte(":"))
	switch {
	case s.purpose == learning:
		s.fields[key] = append([]byte{}, text...)
	case s.refersToChanged || !bytes.Equal(text, s.fields[key]):
		s.changedFields[key] = true
	case isFixture(one[0]):
		e.text = e.text[:start]
	}
}

// Whatever joins the state later may share its logger.
func (s *snapshot) learnOwnHandles() {
	for _, m := range membersOf(s.root.Type(), s.at.context) {
		if field, found := m.in(s.root, isSet); found && traitsOf(m.Type).isHandle {
			s.handle(field, s.at.field(m.key, true))
		}
	}
}

func (s *snapshot) noteReference(to *place) {
	if s != nil && s.changedFields[to.origin] {
		s.refersToChanged = true
	}
}

type postponed struct {
	Place int `json:"$later"`
}

// The stack has its limit, and a linked list has none.
func (s *snapshot) postpone(v reflect.Value, at *place) postponed {
	s.later = append(s.later, pendingValue{Value: v, at: &place{context: at.context, name: fmt.Sprint("$later", len(s.later))}})
	return postponed{len(s.later) - 1}
}

func (s *snapshot) writePostponed(e *encoder) {
	if len(s.later) == 0 {
		return
	}
	e.text = append([]byte("["), e.text...)
	for i := 0; i < len(s.later); i++ {
		e.put(",")
		e.value(s.later[i].Value, s.later[i].at)
	}
	e.put("]")
}

type keptHandle struct {
	At string `json:"$kept"`
}

func (s *snapshot) handle(v reflect.Value, at *place) any {
	v = copyOf(v)
	// reflect gives only the code of a function, which all its closures share.
	identity := address{*(*unsafe.Pointer)(v.Addr().UnsafePointer()), v.Type()}
	path, known := s.handlePaths[identity]
	switch {
	case known:
	case s.purpose == learning:
		path = at.id()
		s.handles[path], s.handlePaths[identity] = v, path
	default:
		return describeHandle(v)
	}
	return keptHandle{path}
}
