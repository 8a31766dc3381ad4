package cairn

import (
	"reflect"
	"unsafe"
)

type address struct {
	at unsafe.Pointer
	reflect.Type
}

func addressOf(v reflect.Value) address { return address{v.Addr().UnsafePointer(), v.Addr().Type()} }

type visit struct {
	at     *place
	open   bool
	length int // Of a slice or a map.
}

type reference struct {
	To string `json:"$ref"`
}

// A save marks every pointer that it has met before. A hash writes again what exported fields alone
// lead to, as encoding/json does, unless that could take exponential time.
func (e *encoder) pointer(v reflect.Value, at *place) {
	target := address{v.UnsafePointer(), v.Type()}
	earlier := e.visits[target]
	if earlier == nil && at.hidden && e.snapshot != nil {
		earlier = e.snapshot.partAt(target)
	}
	mustRefer := earlier != nil && (earlier.at.hidden || at.hidden)
	if earlier != nil && e.snapshot != nil && !at.untyped && !earlier.at.untyped {
		mustRefer = mustRefer || e.snapshot.purpose == saving || traitsOf(v.Type()).leadsToItself
	}
	if v.Type().Elem().Size() == 0 {
		e.value(v.Elem(), at)
	} else if !e.refers(earlier, mustRefer) {
		defer e.leave(e.enter(target, earlier, at))
		e.value(v.Elem(), at)
	}
}

// A map or a slice of a state can hold itself, too.
func (e *encoder) collection(v reflect.Value, at *place) {
	if e.snapshot != nil && v.Kind() != reflect.Array && v.Len() > 0 {
		target := address{v.UnsafePointer(), v.Type()}
		earlier := e.visits[target]
		if earlier != nil && earlier.length != v.Len() {
			earlier = nil
		}
		if e.refers(earlier, false) {
			return
		}
		entered := e.enter(target, earlier, at)
		entered.length = v.Len()
		defer e.leave(entered)
	}
	if v.Kind() == reflect.Map {
		e.entries(v, at)
		return
	}
	e.put("[")
	for i := 0; i < v.Len(); i++ {
		e.separate()
		e.value(v.Index(i), at.element(i))
	}
	e.put("]")
}

func (e *encoder) refers(earlier *visit, must bool) bool {
	const freeBytes, mostTimesOver = 1 << 16, 16
	tooOften := e.snapshot != nil && e.repeatedBytes > freeBytes+mostTimesOver*(len(e.text)-e.repeatedBytes)
	if earlier == nil || !(must || earlier.open || tooOften) {
		return false
	}
	e.snapshot.noteReference(earlier.at)
	e.putJSON(reference{earlier.at.id()})
	return true
}

type passage struct {
	*visit
	isRepeat             bool
	start, repeatedBytes int
}

func (e *encoder) enter(target address, earlier *visit, at *place) passage {
	entered := passage{earlier, earlier != nil, len(e.text), e.repeatedBytes}
	if earlier == nil {
		if entered.visit = (&visit{at: at}); e.visits == nil {
			e.visits = map[address]*visit{}
		}
		e.visits[target] = entered.visit
	}
	entered.open = true
	return entered
}

func (e *encoder) leave(entered passage) {
	if entered.open = false; entered.isRepeat {
		e.repeatedBytes = entered.repeatedBytes + len(e.text) - entered.start
	}
}
