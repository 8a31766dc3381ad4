package cairn

import (
	"bytes"
	"reflect"
	"sync"
	"unsafe"
)

// A layout is what a keeper needs to know of a type.
type layout struct {
	isEquipment bool
	// Whether it leads to other memory, and by which fields.
	refers    bool
	referring []reflect.StructField
	// Whether some of its own bytes must be left alone.
	hasGaps bool
}

var knownLayouts sync.Map

func layoutOf(t reflect.Type) *layout {
	return remembered(&knownLayouts, t, func() *layout {
		found := &layout{isEquipment: isEquipment(t)}
		switch t.Kind() {
		case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Chan:
			found.refers = true
		case reflect.Array:
			found.refers, found.hasGaps = layoutOf(t.Elem()).refers, layoutOf(t.Elem()).hasGaps
		case reflect.Struct:
			found.addFields(t)
		}
		return found
	})
}

func (found *layout) addFields(t reflect.Type) {
	if found.leavesAlone(t) || t == typeOf[sync.Map]() {
		found.refers, found.hasGaps = !found.isEquipment, true
		return
	}
	found.refers = t.PkgPath() == "sync/atomic"
	for i := 0; i < t.NumField(); i++ {
		field := t.Field(i)
		found.hasGaps = found.hasGaps || isFixed(field) || layoutOf(field.Type).hasGaps
		if layoutOf(field.Type).refers && !isFixed(field) {
			found.refers, found.referring = true, append(found.referring, field)
		}
	}
}

func isFixed(field reflect.StructField) bool { return field.Tag.Get("cairn") == "-" }

func isLeftAlone(t reflect.Type) bool { return layoutOf(t).leavesAlone(t) }

func (l *layout) leavesAlone(t reflect.Type) bool {
	switch t {
	case typeOf[sync.Mutex](), typeOf[sync.RWMutex](), typeOf[Clock](), typeOf[Timer]():
		return false
	}
	return l.isEquipment
}

// Lifts reflect's ban on unexported fields. The struct must have an address.
func fieldOf(v reflect.Value, index int) reflect.Value {
	field := v.Field(index)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func bytesOf(first reflect.Value, count int) []byte {
	return unsafe.Slice((*byte)(first.Addr().UnsafePointer()), int(first.Type().Size())*count)
}

// What has not changed is never written to: it may be read-only, or in use by other goroutines.
func putBack(target, kept reflect.Value) {
	switch t := target.Type(); {
	case bytes.Equal(bytesOf(target, 1), bytesOf(kept, 1)):
	case !layoutOf(t).hasGaps:
		target.Set(kept)
	case t.Kind() == reflect.Array:
		putBackElements(target, kept)
	case !isLeftAlone(t) && t != typeOf[sync.Map]():
		for i := 0; i < t.NumField(); i++ {
			if !isFixed(t.Field(i)) {
				putBack(fieldOf(target, i), fieldOf(kept, i))
			}
		}
	}
}

func putBackElements(target, kept reflect.Value) {
	switch count := target.Len(); {
	case bytes.Equal(bytesOf(target.Index(0), count), bytesOf(kept.Index(0), count)):
	case !layoutOf(target.Type().Elem()).hasGaps:
		reflect.Copy(target, kept)
	default:
		for i := 0; i < count; i++ {
			putBack(target.Index(i), kept.Index(i))
		}
	}
}

func putBackEntries(target, keys, values reflect.Value) {
	if holdsEntries(target, keys, values) {
		return
	}
	for _, key := range target.MapKeys() {
		target.SetMapIndex(key, reflect.Value{})
	}
	for i := 0; i < keys.Len(); i++ {
		target.SetMapIndex(keys.Index(i), values.Index(i))
	}
}

func holdsEntries(target, keys, values reflect.Value) bool {
	present := reflect.New(target.Type().Elem()).Elem()
	for i := 0; i < keys.Len(); i++ {
		found := target.MapIndex(keys.Index(i))
		if !found.IsValid() {
			return false
		}
		if present.Set(found); !bytes.Equal(bytesOf(present, 1), bytesOf(values.Index(i), 1)) {
			return false
		}
	}
	return target.Len() == keys.Len()
}
