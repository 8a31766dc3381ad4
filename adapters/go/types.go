package cairn

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"time"
)

func typeOf[T any]() reflect.Type { return reflect.TypeOf((*T)(nil)).Elem() }

func marshals(t reflect.Type) bool {
	return t.Implements(typeOf[json.Marshaler]()) || t.Implements(typeOf[encoding.TextMarshaler]())
}

func writesItself(t reflect.Type) bool { return marshals(reflect.PointerTo(t)) }

func readsItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(typeOf[json.Unmarshaler]()) || pointer.Implements(typeOf[encoding.TextUnmarshaler]())
}

var equipmentPackages = map[string]bool{
	"bufio": true, "context": true, "database/sql": true, "embed": true, "html/template": true,
	"log": true, "log/slog": true, "net": true, "net/http": true, "os": true, "reflect": true,
	"regexp": true, "sync": true, "testing": true, "text/template": true, "time": true,
}

// Equipment is a struct that a game works with but that holds none of its data, such as a lock.
func isEquipment(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t == typeOf[sync.Map]() || t == typeOf[sync.Once]() {
		return false
	}
	if t.PkgPath() == typeOf[Tick]().PkgPath() {
		switch name, _, _ := strings.Cut(t.Name(), "["); name {
		case "Clock", "Game", "Loop", "Recorder", "Run", "Tick", "Timer", "ViewWriter":
			return true
		}
	}
	return (equipmentPackages[t.PkgPath()] || isLogger(t)) && hasUnexportedField(t) && !writesItself(t)
}

func isLogger(t reflect.Type) bool {
	if !strings.HasSuffix(strings.ToLower(t.Name()), "logger") {
		return false
	}
	for _, name := range []string{"Info", "Infof", "Log", "Logf", "Print", "Printf", "Println"} {
		if _, found := reflect.PointerTo(t).MethodByName(name); found {
			return true
		}
	}
	return false
}

func hasUnexportedField(t reflect.Type) bool {
	for i := 0; i < t.NumField(); i++ {
		if !t.Field(i).IsExported() {
			return true
		}
	}
	return false
}

// A handle has an identity, and no content that could be written down. A new lock is as good as any.
func isHandle(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return true
	case reflect.Pointer:
		return isEquipment(t.Elem()) && t != typeOf[*sync.Mutex]() && t != typeOf[*sync.RWMutex]()
	}
	return false
}

type traits struct {
	writesItself, readsItself, isHandle, unexportedField, leadsToItself bool

	// These hold if they do of any type within.
	beyondJSON bool // encoding/json would lose some of it, or could not read it back.
	pointers   bool // Interfaces and handles too.
	times      bool
	nests      bool // A type that leads to itself.
}

var knownTraits sync.Map

func traitsOf(t reflect.Type) traits {
	return remembered(&knownTraits, t, func() traits {
		found := traits{
			writesItself: writesItself(t), readsItself: readsItself(t), isHandle: isHandle(t),
			unexportedField: t.Kind() == reflect.Struct && hasUnexportedField(t),
		}
		search := typeSearch{root: t, seen: map[reflect.Type]bool{}, open: map[reflect.Type]bool{}}
		found.add(t, search)
		return found
	})
}

func (has traits) suitsJSON(tracksPointers bool) bool {
	return !has.beyondJSON && !((has.pointers || has.nests) && tracksPointers)
}

type typeSearch struct {
	root       reflect.Type
	seen, open map[reflect.Type]bool
}

func (found *traits) add(t reflect.Type, search typeSearch) {
	if search.seen[t] {
		found.nests, found.leadsToItself = found.nests || search.open[t], found.leadsToItself || t == search.root
		return
	}
	search.seen[t], search.open[t] = true, true
	defer delete(search.open, t)
	switch kind := t.Kind(); {
	case kind == reflect.Interface || isHandle(t):
		found.beyondJSON, found.pointers = true, true
	case writesItself(t) && readsItself(t):
		found.times = found.times || t == typeOf[time.Time]()
		// encoding/json writes a big.Int as {} where it has no address, as in a map.
		found.beyondJSON = found.beyondJSON || kind == reflect.Struct && !marshals(t)
	case kind == reflect.Struct:
		found.beyondJSON = found.beyondJSON || t == typeOf[sync.Map]()
		for _, member := range membersOf(t, context{inState: true}) {
			found.beyondJSON = found.beyondJSON || member.hidden
			found.pointers = found.pointers || member.behindPointer
			found.add(member.Type, search)
		}
	case kind == reflect.Map:
		found.add(t.Key(), search)
		found.add(t.Elem(), search)
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array:
		found.pointers = found.pointers || kind == reflect.Pointer
		found.add(t.Elem(), search)
	}
	found.beyondJSON = found.beyondJSON || writesItself(t) != readsItself(t)
}

func remembered[T any](memory *sync.Map, key any, compute func() T) T {
	known, found := memory.Load(key)
	if !found {
		known, _ = memory.LoadOrStore(key, compute())
	}
	return known.(T)
}
