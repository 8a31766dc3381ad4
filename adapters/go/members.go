package cairn

import (
	"reflect"
	"strings"
	"sync"
)

// A member is a field of a struct, or of one that it embeds. Those that encoding/json writes have
// its names and its order. The others are hidden.
type member struct {
	reflect.StructField
	key, fullName                 string
	written                       string // The key and its colon.
	hidden, tagged, behindPointer bool
	omitsEmpty, quoted            bool
}

// Whether a value is part of a state, and whether the way to it leads through a hidden member.
type context struct{ inState, hidden bool }

var knownMembers sync.Map

func membersOf(t reflect.Type, within context) []member {
	type question struct {
		reflect.Type
		context
	}
	return remembered(&knownMembers, question{t, within}, func() []member {
		listed := listMembers(t, within, member{}, map[reflect.Type]bool{})
		members := append([]member{}, listed...)
		for i := range members {
			if isShadowed(listed, i) {
				members[i].key, members[i].hidden = members[i].fullName, true
			}
			members[i].written = string(marshal(members[i].key)) + ":"
		}
		return members
	})
}

func listMembers(t reflect.Type, within context, outer member, embedding map[reflect.Type]bool) (members []member) {
	embedding[t] = true
	defer delete(embedding, t)
	for i := 0; i < t.NumField() && !isEquipment(t); i++ {
		field := t.Field(i)
		if field.Tag.Get("json") == "-" || field.Name == "_" || isEquipment(field.Type) {
			continue
		}
		m := newMember(field, outer)
		embedded := pointee(field.Type)
		switch isPointer := embedded != field.Type; {
		case !field.Anonymous || embedded.Kind() != reflect.Struct:
			members = append(members, m)
		case m.tagged:
			m.hidden = false
			members = append(members, m)
		case embedding[embedded] || writesItself(embedded) || embedded == typeOf[sync.Map]() || isEquipment(embedded),
			isPointer && (within.hidden || within.inState && m.hidden):
			m.hidden = true
			members = append(members, m)
		default:
			m.behindPointer = m.behindPointer || isPointer
			members = append(members, listMembers(embedded, within, m, embedding)...)
		}
	}
	return members
}

func newMember(field reflect.StructField, outer member) member {
	key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	has := func(option string) bool { return strings.Contains(","+options+",", ","+option+",") }
	kind := pointee(field.Type).Kind()
	isScalar := kind >= reflect.Bool && kind <= reflect.Float64 || kind == reflect.String
	field.Index = append(append([]int{}, outer.Index...), field.Index...)
	m := member{
		StructField: field, key: key, fullName: outer.fullName + "." + field.Name,
		hidden: !field.IsExported(), tagged: key != "", behindPointer: outer.behindPointer,
		omitsEmpty: has("omitempty") && field.IsExported(), quoted: has("string") && isScalar && !writesItself(pointee(field.Type)),
	}
	if !m.tagged {
		m.key = field.Name
	}
	return m
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func isShadowed(members []member, place int) bool {
	for i, other := range members {
		if i != place && other.key == members[place].key && !members[place].outranks(other) {
			return true
		}
	}
	return false
}

func (m member) outranks(other member) bool {
	switch {
	case m.hidden != other.hidden:
		return other.hidden
	case len(m.Index) != len(other.Index):
		return len(m.Index) < len(other.Index)
	}
	return m.tagged && !other.tagged
}

// Finds the member in a struct, and lifts reflect's ban on unexported fields, for which the struct
// must have an address. `cross` is asked whether to go on at each embedded pointer.
func (m *member) in(value reflect.Value, cross func(pointer reflect.Value) bool) (field reflect.Value, found bool) {
	for _, i := range m.Index {
		if value.Kind() == reflect.Pointer {
			if !cross(value) {
				return value, false
			}
			value = value.Elem()
		}
		if value = value.Field(i); value.CanAddr() && !value.CanSet() {
			value = reflect.NewAt(value.Type(), value.Addr().UnsafePointer()).Elem()
		}
	}
	return value, true
}

func isSet(pointer reflect.Value) bool { return !pointer.IsNil() }

func copyOf(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	return copied
}
