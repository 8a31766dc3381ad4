package cairn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"sync"
)

// A loader reads what an encoder wrote, in the same order. It never writes through a pointer that
// Start made, since other runs may share what that points to.
type loader struct {
	*baseline
	flattened
	made map[string]reflect.Value
}

func (b *baseline) load(saved json.RawMessage) {
	if len(saved) == 0 {
		b.at.fail(b.root.Type(), "cannot be loaded: the request has none")
	}
	l := loader{b, unflatten(saved), map[string]reflect.Value{}}
	saved = l.Top
	l.made[b.at.id()+b.root.Addr().Type().String()] = b.root.Addr()
	l.addPointers(b.pointers)
	if !b.hasFields() {
		l.value(b.root, saved, b.at)
		return
	}
	object := read[map[string]json.RawMessage](saved, b.root, b.at)
	hidden, others := b.members()
	var changed []member
	for _, m := range hidden {
		if text, found := object[m.key]; isFixture(m) && found || !isFixture(m) && !bytes.Equal(text, b.fields[m.key]) {
			changed = append(changed, m)
		}
	}
	l.members(b.root, object, b.at, append(changed, others...))
}

func (l loader) addPointers(visits map[address]*visit) {
	for target, visit := range visits {
		if target.Kind() == reflect.Pointer {
			l.made[visit.at.id()+target.String()] = reflect.NewAt(target.Elem(), target.at)
		}
	}
}

func mustLoad(err error, v reflect.Value, at *place) {
	if err != nil {
		at.fail(v.Type(), fmt.Sprint("cannot be loaded: ", err))
	}
}

func read[T any](text json.RawMessage, into reflect.Value, at *place) (value T) {
	mustLoad(json.Unmarshal(text, &value), into, at)
	return value
}

func setZero(v reflect.Value) { v.Set(reflect.Zero(v.Type())) }

// Empties what encoding/json is about to fill.
func clearExported(v reflect.Value) {
	if v.Kind() != reflect.Struct && v.CanSet() {
		setZero(v)
	}
	for i := 0; v.Kind() == reflect.Struct && i < v.NumField(); i++ {
		if isForJSON(v.Type().Field(i)) {
			clearExported(v.Field(i))
		}
	}
}

func (l loader) value(v reflect.Value, text json.RawMessage, at *place) {
	has := traitsOf(v.Type())
	text = l.follow(text)
	ownForm := has.readsItself && (!at.hidden || has.writesItself) ||
		v.Kind() == reflect.Interface && !namesItsType(v.Type(), at)
	if ownForm || has.suitsJSON(true) {
		if clearExported(v); ownForm && at.hidden {
			setZero(v)
		}
		err := json.Unmarshal(l.whole(text), v.Addr().Interface())
		if err == nil || ownForm {
			mustLoad(err, v, at)
			return
		}
	}
	if v.Kind() != reflect.Struct {
		setZero(v)
	}
	if string(text) != "null" {
		l.byKind(v, text, at)
	}
}

func (l loader) byKind(v reflect.Value, text json.RawMessage, at *place) {
	switch kind := v.Kind(); {
	case traitsOf(v.Type()).isHandle:
		path := read[keptHandle](text, v, at).At
		setKnown(v, l.handles[path], path, at)
	case kind == reflect.Pointer:
		l.pointer(v, text, at)
	case kind == reflect.Interface:
		l.dynamic(v, text, at)
	case v.Type() == typeOf[sync.Map]():
		var entries map[any]any
		setZero(v)
		l.entries(reflect.ValueOf(&entries).Elem(), text, at)
		for key, value := range entries {
			v.Addr().Interface().(*sync.Map).Store(key, value)
		}
	case kind == reflect.Struct:
		l.members(v, read[map[string]json.RawMessage](text, v, at), at, membersOf(v.Type(), at.context))
	case kind == reflect.Map:
		l.entries(v, text, at)
	case kind == reflect.Slice || kind == reflect.Array:
		elements := read[[]json.RawMessage](text, v, at)
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), len(elements), len(elements)))
		}
		for i := 0; i < len(elements) && i < v.Len(); i++ {
			l.value(v.Index(i), elements[i], at.element(i))
		}
	default:
		loadScalar(v, text, at)
	}
}

func loadScalar(v reflect.Value, text json.RawMessage, at *place) {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(read[bool](text, v, at))
	case v.CanInt():
		v.SetInt(read[int64](text, v, at))
	case v.CanUint():
		v.SetUint(read[uint64](text, v, at))
	case v.CanFloat():
		number, err := strconv.ParseFloat(string(bytes.Trim(text, `"`)), v.Type().Bits())
		mustLoad(err, v, at)
		v.SetFloat(number)
	case v.CanComplex():
		number, err := strconv.ParseComplex(read[string](text, v, at), v.Type().Bits())
		mustLoad(err, v, at)
		v.SetComplex(number)
	case text[0] == '{':
		v.SetString(string(read[rawString](text, v, at).Bytes))
	default:
		v.SetString(read[string](text, v, at))
	}
}

func (l loader) members(v reflect.Value, object map[string]json.RawMessage, at *place, members []member) {
	for _, m := range members {
		m.in(v, func(embedded reflect.Value) bool {
			setZero(embedded)
			return false
		})
	}
	for _, m := range members {
		text, saved := object[m.key]
		field, found := m.in(v, func(embedded reflect.Value) bool {
			if saved && embedded.IsNil() {
				embedded.Set(reflect.New(embedded.Type().Elem()))
			}
			return isSet(embedded)
		})
		inner := at.field(m.key, m.hidden)
		switch {
		case saved && m.quoted && string(text) != "null":
			l.value(field, json.RawMessage(read[string](text, field, inner)), inner)
		case saved:
			l.value(field, text, inner)
		case found:
			setZero(field)
		}
	}
}

func setKnown(v, known reflect.Value, name string, at *place) {
	if !known.IsValid() || !known.Type().AssignableTo(v.Type()) {
		at.fail(v.Type(), fmt.Sprintf("cannot be loaded: this run has no %s", name))
	}
	v.Set(known)
}

func (l loader) pointer(v reflect.Value, text json.RawMessage, at *place) {
	var earlier reference
	if startsWithKey(text, "$ref") && json.Unmarshal(text, &earlier) == nil {
		key := earlier.To + v.Type().String()
		if !l.made[key].IsValid() {
			l.addPointers(l.allParts())
		}
		// Of a pointer to a pointer, the reference may be the inner one's.
		if l.made[key].IsValid() || v.Type().Elem().Kind() != reflect.Pointer {
			setKnown(v, l.made[key], earlier.To, at)
			return
		}
	}
	v.Set(reflect.New(v.Type().Elem()))
	l.made[at.id()+v.Type().String()] = copyOf(v)
	l.value(v.Elem(), text, at)
}

func (l loader) dynamic(v reflect.Value, text json.RawMessage, at *place) {
	typed := read[struct {
		Type  string          `json:"$type"`
		Value json.RawMessage `json:"$value"`
	}](text, v, at)
	var held reflect.Value
	if t := l.types[typed.Type]; t != nil {
		held = reflect.New(t).Elem()
		l.value(held, typed.Value, at.field("$value", false))
	}
	setKnown(v, held, "type "+typed.Type, at)
}

func (l loader) entries(v reflect.Value, text json.RawMessage, at *place) {
	t := v.Type()
	v.Set(reflect.MakeMap(t))
	loaded := func(t reflect.Type, text json.RawMessage, at *place) reflect.Value {
		value := reflect.New(t).Elem()
		l.value(value, text, at)
		return value
	}
	if text[0] == '[' {
		for i, listed := range read[[]json.RawMessage](text, v, at) {
			pair := read[[2]json.RawMessage](l.follow(listed), v, at)
			key := loaded(t.Key(), pair[0], at.element(i).field("key", true))
			v.SetMapIndex(key, loaded(t.Elem(), pair[1], at.element(i).field("value", true)))
		}
		return
	}
	texts := reflect.New(reflect.MapOf(t.Key(), typeOf[json.RawMessage]()))
	if len(read[map[string]json.RawMessage](text, v, at)) > 0 {
		mustLoad(json.Unmarshal(text, texts.Interface()), v, at)
	}
	entries, _ := sortedEntries(texts.Elem())
	for _, entry := range entries {
		v.SetMapIndex(entry.key, loaded(t.Elem(), entry.value.Bytes(), at.entry(entry.name)))
	}
}
