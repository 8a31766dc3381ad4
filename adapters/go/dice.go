package cairn

import (
	"fmt"
	"math/rand"
	"path"
	"runtime"
	"strings"
)

type draw struct {
	At    string `json:"at"`
	Value string `json:"value"`
}

// Nil unless cairn has asked for the draws of this request.
var draws *[]draw

// Traced wraps what a generator's function returns. The draw is placed at that function's caller.
func Traced[T any](value T) T {
	if draws != nil {
		noteDraw(value)
	}
	return value
}

func noteDraw(value any) {
	const ownFrames = 4 // Callers, noteDraw, Traced and the generator's function.
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	frame, more := frames.Next()
	for more && strings.HasPrefix(frame.Function, "math/rand") {
		frame, more = frames.Next()
	}
	*draws = append(*draws, draw{fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line), fmt.Sprint(value)})
}

// Dice is SplitMix64. It gives the same numbers in each of cairn's libraries.
type Dice uint64

func (d *Dice) next() uint64 {
	*d += 0x9E3779B97F4A7C15
	mixed := uint64(*d)
	mixed = (mixed ^ mixed>>30) * 0xBF58476D1CE4E5B9
	mixed = (mixed ^ mixed>>27) * 0x94D049BB133111EB
	return mixed ^ mixed>>31
}

// Below gives a number from 0 to bound-1.
func (d *Dice) Below(bound int) int { return Traced(int(d.next() % uint64(bound))) }

// Int63 and Seed make Dice a source for math/rand that can be saved.
func (d *Dice) Int63() int64    { return Traced(int64(d.next() >> 1)) }
func (d *Dice) Seed(seed int64) { *d = Dice(seed) }

// TracedSource gives the numbers of the source that it wraps.
type TracedSource struct{ rand.Source64 }

func (s TracedSource) Int63() int64   { return Traced(s.Source64.Int63()) }
func (s TracedSource) Uint64() uint64 { return Traced(s.Source64.Uint64()) }
