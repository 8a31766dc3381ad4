package cairn

import (
	"errors"
	"fmt"
	"net"
	"os"
	"reflect"
	"strings"
	"sync"
)

// A keeper notes the contents of all memory that a state leads to, and later puts them back where they
// were. Every pointer thus keeps its meaning, also one that a closure has captured.
type keeper struct {
	// Without it, a walk only looks for what could not be put back.
	copies   bool
	restores []func()
	unsaved  string

	seen map[address]bool
	// For each array behind slices, by its last element, how many of its elements are noted.
	covered map[address]int
	pending []pendingValue
}

type pendingValue struct {
	reflect.Value
	at *place
	// Behind `json:"-"`, a game has said that a file or a socket is no part of its state.
	excused bool
}

func (p pendingValue) leadsTo(v reflect.Value, at *place) pendingValue {
	return pendingValue{v, at, p.excused}
}

func keep(copies bool, roots ...any) *keeper {
	k := &keeper{copies: copies, seen: map[address]bool{}, covered: map[address]int{}}
	for _, root := range roots {
		k.pending = append(k.pending, pendingValue{Value: reflect.ValueOf(root), at: &place{name: "state"}})
	}
	for len(k.pending) > 0 {
		last := k.pending[len(k.pending)-1]
		k.pending = k.pending[:len(k.pending)-1]
		k.walk(last)
	}
	k.seen, k.covered, k.pending = nil, nil, nil
	return k
}

func (k *keeper) restore() {
	for _, restore := range k.restores {
		restore()
	}
}

func (k *keeper) onRestore(restore func()) {
	if k.copies {
		k.restores = append(k.restores, restore)
	}
}

// Map order must not choose among several.
func (k *keeper) refuse(v pendingValue, why string) {
	if text := v.at.shown() + ": " + why; !v.excused && (k.unsaved == "" || text < k.unsaved) {
		k.unsaved = text
	}
}

func (k *keeper) isNew(v reflect.Value) bool {
	target := address{v.UnsafePointer(), v.Type()}
	seen := k.seen[target]
	k.seen[target] = true
	return !seen
}

// Walks what lies within a value at once, and what it refers to later, so that no graph is too deep.
func (k *keeper) walk(v pendingValue) {
	if isNil(v.Value) || !layoutOf(v.Type()).refers {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		k.pointer(v)
	case reflect.Interface:
		k.walk(v.leadsTo(v.Elem(), v.at))
	case reflect.Struct:
		k.fields(v)
	case reflect.Array:
		for i := 0; i < v.Len() && layoutOf(v.Type().Elem()).refers; i++ {
			k.walk(v.leadsTo(v.Index(i), v.at.element(i)))
		}
	case reflect.Slice:
		k.slice(v)
	case reflect.Map:
		k.entries(v)
	case reflect.Chan:
		k.channel(v)
	}
}

func (k *keeper) pointer(v pendingValue) {
	if why := outsideOfProcess(v.Value); why != "" {
		k.refuse(v, why)
	} else if !isLeftAlone(v.Type().Elem()) && v.Type().Elem().Size() > 0 && k.isNew(v.Value) {
		if k.copies {
			target, kept := v.Elem(), copyOf(v.Elem())
			k.onRestore(func() { putBack(target, kept) })
		}
		k.pending = append(k.pending, v.leadsTo(v.Elem(), v.at))
	}
}

func outsideOfProcess(pointer reflect.Value) string {
	if !layoutOf(pointer.Type().Elem()).isEquipment {
		return ""
	}
	switch handle := pointer.Interface().(type) {
	case *os.File:
		if name := handle.Name(); name != "/dev/stdout" && name != "/dev/stderr" {
			return "an open file"
		}
	case net.Conn, net.Listener:
		return "an open socket"
	}
	if pointer.Type().Elem().PkgPath() == "database/sql" {
		return "a database"
	}
	return ""
}

func (k *keeper) fields(v pendingValue) {
	if !v.CanAddr() {
		v.Value = copyOf(v.Value)
	}
	switch t := v.Type(); {
	case t == typeOf[sync.Map]():
		k.sharedMap(v)
	case t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer["):
		k.walk(v.leadsTo(v.Addr().MethodByName("Load").Call(nil)[0], v.at))
	default:
		for _, field := range layoutOf(t).referring {
			k.walk(pendingValue{fieldOf(v.Value, field.Index[0]), v.at.child(field.Name), v.excused || field.Tag.Get("json") == "-"})
		}
	}
}

// Beyond its length too, since append writes there, and another slice may show it.
func (k *keeper) slice(v pendingValue) {
	if v.Cap() == 0 || v.Type().Elem().Size() == 0 {
		return
	}
	whole := v.Slice(0, v.Cap())
	last := addressOf(whole.Index(whole.Len() - 1))
	count := whole.Len() - k.covered[last]
	if count <= 0 {
		return
	}
	k.covered[last] = whole.Len()
	if target := whole.Slice(0, count); k.copies {
		kept := reflect.MakeSlice(v.Type(), count, count)
		reflect.Copy(kept, target)
		k.onRestore(func() { putBackElements(target, kept) })
	}
	for i := 0; i < count && layoutOf(v.Type().Elem()).refers; i++ {
		k.pending = append(k.pending, v.leadsTo(whole.Index(i), v.at.element(i)))
	}
}

func (k *keeper) entries(v pendingValue) {
	t := v.Type()
	refers := layoutOf(t.Key()).refers || layoutOf(t.Elem()).refers
	if !refers && !k.copies || !k.isNew(v.Value) {
		return
	}
	keys := reflect.MakeSlice(reflect.SliceOf(t.Key()), v.Len(), v.Len())
	values := reflect.MakeSlice(reflect.SliceOf(t.Elem()), v.Len(), v.Len())
	for i, each := 0, v.MapRange(); each.Next(); i++ {
		keys.Index(i).SetIterKey(each)
		values.Index(i).SetIterValue(each)
		if refers {
			name, _ := nameOfKey(keys.Index(i))
			at := v.at.entry(name)
			k.pending = append(k.pending, v.leadsTo(keys.Index(i), at), v.leadsTo(values.Index(i), at))
		}
	}
	target := copyOf(v.Value)
	k.onRestore(func() { putBackEntries(target, keys, values) })
}

func (k *keeper) sharedMap(v pendingValue) {
	target := v.Addr().Interface().(*sync.Map)
	kept := entriesOf(target)
	k.entries(v.leadsTo(reflect.ValueOf(kept), v.at))
	k.onRestore(func() {
		for key := range entriesOf(target) {
			target.Delete(key)
		}
		for key, value := range kept {
			target.Store(key, value)
		}
	})
}

// A channel with a buffer may be a queue of commands. Its contents can be seen only by taking them out.
func (k *keeper) channel(v pendingValue) {
	if v.Cap() == 0 {
		return
	}
	bothWays := reflect.ChanOf(reflect.BothDir, v.Type().Elem())
	channel := reflect.NewAt(bothWays, copyOf(v.Value).Addr().UnsafePointer()).Elem()
	if !k.isNew(channel) {
		return
	}
	count := channel.Len()
	if count > 0 && trySend(channel, reflect.Zero(bothWays.Elem())) != nil {
		k.refuse(v, "a closed channel that still holds values")
		return
	}
	kept := drain(channel, channel.Len())[:count]
	for i, each := range kept {
		channel.Send(each)
		k.pending = append(k.pending, v.leadsTo(each, v.at.element(i)))
	}
	k.onRestore(func() {
		drain(channel, channel.Len())
		for _, each := range kept {
			if err := trySend(channel, each); err != nil {
				v.at.fail(v.Type(), fmt.Sprint("cannot be loaded: ", err))
			}
		}
	})
}

func trySend(channel, value reflect.Value) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it has been closed")
		}
	}()
	channel.TrySend(value)
	return nil
}

func drain(channel reflect.Value, count int) []reflect.Value {
	values := make([]reflect.Value, count)
	for i := range values {
		values[i], _ = channel.Recv()
	}
	return values
}
