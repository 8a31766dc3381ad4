package cairn

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"sort"
	"strconv"
	"sync"
	"unicode/utf8"
)

const mostDepth = 100_000

// For the library's own types. A game's values go through encode.
func marshal(value any) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// Gives what encoding/json does, and also all that it would leave out. The name is for errors.
func encode(name string, value any) json.RawMessage {
	switch common := value.(type) {
	case nil:
		return json.RawMessage("null")
	case int:
		return strconv.AppendInt(nil, int64(common), 10)
	case Fields:
		if text, isFlat := flatText(common); isFlat {
			return text
		}
	}
	e := encoder{tracksPointers: traitsOf(reflect.TypeOf(value)).beyondJSON}
	e.value(reflect.ValueOf(value), &place{name: name})
	return e.text
}

// Most rolls and events have only whole numbers and strings, which need no reflection.
func flatText(fields Fields) (text json.RawMessage, isFlat bool) {
	keys := make([]string, 0, 8)
	for key := range fields {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	e := encoder{text: append(make([]byte, 0, 64), '{')}
	for _, key := range keys {
		e.putKey(key)
		switch value := fields[key].(type) {
		case int:
			e.text = strconv.AppendInt(e.text, int64(value), 10)
		case string:
			e.putString(value)
		default:
			return nil, false
		}
	}
	return append(e.text, '}'), fields != nil && !bytes.Contains(e.text, []byte(`\ufffd`))
}

type encoder struct {
	text           []byte
	tracksPointers bool
	visits         map[address]*visit
	repeatedBytes  int
	// An outline is a value cut short, by which to sort the keys of a map.
	outlines bool
	// Nil unless the value is a state.
	snapshot *snapshot
}

func (e *encoder) put(text string) { e.text = append(e.text, text...) }

func (e *encoder) putJSON(value any) { e.text = append(e.text, marshal(value)...) }

func (e *encoder) putString(text string) {
	for _, each := range []byte(text) {
		if each < ' ' || each > '~' || each == '"' || each == '\\' || each == '<' || each == '>' || each == '&' {
			e.putJSON(text)
			return
		}
	}
	e.text = append(append(append(e.text, '"'), text...), '"')
}

func (e *encoder) separate() {
	if last := e.text[len(e.text)-1]; last != '{' && last != '[' {
		e.put(",")
	}
}

func (e *encoder) putKey(key string) {
	e.separate()
	e.putString(key)
	e.put(":")
}

func (e *encoder) value(v reflect.Value, at *place) {
	const outlineDepth = 3
	t := v.Type()
	if e.outlines && at.depth > outlineDepth {
		e.put("null")
		return
	}
	if at.depth > mostDepth && e.snapshot != nil {
		e.putJSON(e.snapshot.postpone(v, at))
		return
	}
	if at.depth > mostDepth {
		at.fail(t, "is nested too deeply, or holds itself")
	}
	has := traitsOf(t)
	if v.CanInt() && !has.writesItself {
		e.text = strconv.AppendInt(e.text, v.Int(), 10)
		return
	}
	if has.suitsJSON(e.tracksPointers) && e.triesJSON(v) {
		return
	}
	if has.readsItself {
		at = at.asUntyped()
	}
	if has.unexportedField && !v.CanAddr() {
		v = copyOf(v)
	}
	if has.writesItself && (marshals(t) || v.CanAddr()) && (!at.hidden || has.readsItself) {
		e.ownForm(v, at)
	} else {
		e.byKind(v, at)
	}
}

func withMethods(v reflect.Value) any {
	if v.CanAddr() {
		return v.Addr().Interface()
	}
	return v.Interface()
}

// encoding/json writes this escape only for bytes that are not UTF-8.
func (e *encoder) triesJSON(v reflect.Value) bool {
	text, err := json.Marshal(withMethods(v))
	if err != nil || bytes.Contains(text, []byte(`\ufffd`)) {
		e.tracksPointers = true // It may have met a cycle.
		return false
	}
	if e.text == nil {
		e.text = text
	} else {
		e.text = append(e.text, text...)
	}
	return true
}

func (e *encoder) ownForm(v reflect.Value, at *place) {
	text, err := json.Marshal(withMethods(v))
	switch {
	case err == nil:
		e.text = append(e.text, text...)
	case e.snapshot != nil:
		e.byKind(v, at)
	default:
		at.fail(v.Type(), fmt.Sprint("cannot be written: ", err))
	}
}

func (e *encoder) byKind(v reflect.Value, at *place) {
	switch kind := v.Kind(); {
	case isNil(v):
		e.put("null")
	case traitsOf(v.Type()).isHandle:
		e.handle(v, at)
	case kind == reflect.Pointer:
		e.pointer(v, at)
	case kind == reflect.Interface:
		e.dynamic(v, at)
	case v.Type() == typeOf[sync.Map]():
		e.entries(reflect.ValueOf(entriesOf(v.Addr().Interface().(*sync.Map))), at)
	case kind == reflect.Struct:
		e.put("{")
		e.members(v, at, membersOf(v.Type(), at.context))
		e.put("}")
	case kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array:
		e.collection(v, at)
	default:
		e.putJSON(scalar(v))
	}
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Chan, reflect.Func, reflect.Interface, reflect.Map, reflect.Pointer, reflect.Slice, reflect.UnsafePointer:
		return v.IsNil()
	}
	return false
}

type rawString struct {
	Bytes []byte `json:"$bytes"`
}

func scalar(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanComplex():
		return fmt.Sprint(v.Complex())
	case v.CanFloat() && (math.IsInf(v.Float(), 0) || math.IsNaN(v.Float())):
		return fmt.Sprint(v.Float())
	case v.Kind() == reflect.Float32:
		return float32(v.Float())
	case v.CanFloat():
		return v.Float()
	case !utf8.ValidString(v.String()):
		return rawString{[]byte(v.String())}
	}
	return v.String()
}

func (e *encoder) members(v reflect.Value, at *place, members []member) {
	for i := range members {
		m := &members[i]
		field, found := m.in(v, isSet)
		if !found || m.omitsEmpty && isEmpty(field) {
			continue
		}
		e.separate()
		e.put(m.written)
		start := len(e.text)
		if e.value(field, at.field(m.key, m.hidden)); m.quoted && !isNil(field) {
			e.text = append(e.text[:start], marshal(string(e.text[start:]))...)
		}
	}
}

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice:
		return v.Len() == 0
	case reflect.Float32, reflect.Float64:
		return v.Float() == 0
	}
	return v.Kind() != reflect.Struct && v.IsZero()
}

func (e *encoder) handle(v reflect.Value, at *place) {
	switch {
	case e.snapshot != nil:
		e.putJSON(e.snapshot.handle(v, at))
	case at.hidden:
		e.putJSON(describeHandle(v))
	default:
		at.fail(v.Type(), "has no form in JSON")
	}
}

func describeHandle(v reflect.Value) string {
	if v.Kind() == reflect.Func {
		return runtime.FuncForPC(v.Pointer()).Name()
	}
	return v.Type().String()
}

func namesItsType(interfaceType reflect.Type, at *place) bool {
	return at.inState && (at.hidden || interfaceType.NumMethod() > 0)
}

func (e *encoder) dynamic(v reflect.Value, at *place) {
	if !namesItsType(v.Type(), at) {
		e.value(v.Elem(), at.asUntyped())
		return
	}
	e.snapshot.types[v.Elem().Type().String()] = v.Elem().Type()
	e.put(`{"$type":`)
	e.putJSON(v.Elem().Type().String())
	e.putKey("$value")
	e.value(v.Elem(), at.field("$value", false))
	e.put("}")
}

// A map is an object if its keys have names, and otherwise a list of pairs.
func (e *encoder) entries(v reflect.Value, at *place) {
	entries, named := sortedEntries(v)
	if named {
		e.put("{")
		for _, entry := range entries {
			e.putKey(entry.name)
			e.value(entry.value, at.entry(entry.name))
		}
		e.put("}")
		return
	}
	e.put("[")
	for i, entry := range entries {
		e.separate()
		e.put("[")
		e.value(entry.key, at.element(i).field("key", true))
		e.put(",")
		e.value(entry.value, at.element(i).field("value", true))
		e.put("]")
	}
	e.put("]")
}

func entriesOf(shared *sync.Map) map[any]any {
	entries := map[any]any{}
	shared.Range(func(key, value any) bool {
		entries[key] = value
		return true
	})
	return entries
}

type mapEntry struct {
	name       string
	key, value reflect.Value
}

func sortedEntries(v reflect.Value) (entries []mapEntry, named bool) {
	named = true
	for each := v.MapRange(); each.Next(); {
		name, hasName := nameOfKey(each.Key())
		entries, named = append(entries, mapEntry{name, each.Key(), each.Value()}), named && hasName
	}
	for i := 0; !named && i < len(entries); i++ {
		entries[i].name = outline(entries[i].key) + outline(entries[i].value)
	}
	sort.Slice(entries, func(i, k int) bool { return entries[i].name < entries[k].name })
	return entries, named
}

func outline(v reflect.Value) string {
	if v.Kind() == reflect.Interface && !v.IsNil() {
		v = v.Elem()
	}
	e := encoder{outlines: true, tracksPointers: true}
	e.value(v, &place{context: context{hidden: true}})
	return v.Type().String() + string(e.text)
}

func nameOfKey(key reflect.Value) (name string, hasName bool) {
	switch {
	case key.Kind() == reflect.String:
		return key.String(), utf8.ValidString(key.String())
	case key.Type().Implements(typeOf[encoding.TextMarshaler]()) && !isNil(key):
		text, err := key.Interface().(encoding.TextMarshaler).MarshalText()
		return string(text), err == nil
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10), true
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10), true
	}
	return "", false
}
