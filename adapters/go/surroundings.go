package cairn

import (
	"bytes"
	"math/rand"
	"os"
	"path/filepath"

	"cairn.example/adapter/internal/turns"
)

// Start is all that a run may depend on, beside its actions.
type Start struct {
	Seed  uint64 `json:",string"`
	Setup Fields
	Pack  map[string]string
	Rules int
	// Restarts counts those of this run so far. After one, make the state again from what was stored.
	Restarts int `json:"-"`

	surroundings *surroundings `json:"-"`
}

type surroundings struct {
	folder *folder `cairn:"-"`
	tick   *Tick   `cairn:"-"`
	clock  *Clock
	random *rand.Rand
}

// Folder is for the game's files. It is empty when the run begins, outlasts restarts, and is then removed.
func (s Start) Folder() string { return s.surroundings.folder.get() }

// Tick takes the ledger entries of a restart, such as those of a restocked shop.
func (s Start) Tick() *Tick { return s.surroundings.tick }

// Clock follows the ticks of this run. The game must have a TickLength.
func (s Start) Clock() *Clock {
	if s.surroundings.clock == nil {
		panic("Start.Clock needs Game.TickLength")
	}
	return s.surroundings.clock
}

// Random follows from the seed and the number of restarts. Its draws are traced.
func (s Start) Random() *rand.Rand {
	if s.surroundings.random == nil {
		dice := Dice(s.Seed)
		dice = Dice(dice.next() + uint64(s.Restarts))
		s.surroundings.random = rand.New(&dice)
	}
	return s.surroundings.random
}

// The one that cairn has named, or else a temporary one, which is made on demand.
type folder struct {
	path  string
	isOwn bool
	// The path as it stands in JSON, once the game has asked for it.
	written []byte
}

func (f *folder) get() string {
	if f.path == "" {
		path, err := os.MkdirTemp("", "cairn-run-")
		if err != nil {
			panic(err)
		}
		f.path, f.isOwn = path, true
	}
	quoted := marshal(filepath.Clean(f.path))
	f.written = quoted[1 : len(quoted)-1]
	return f.path
}

// The path differs from run to run, so it is no part of the state.
func (f *folder) leftOutOf(text []byte) []byte {
	if f == nil || f.written == nil {
		return text
	}
	return bytes.ReplaceAll(text, f.written, []byte("$folder"))
}

func (f *folder) remove() {
	if f != nil && f.isOwn {
		_ = os.RemoveAll(f.path)
	}
}

func (g *Game[S]) newLife() *turns.Life {
	life := turns.NewLife()
	life.Concurrent, life.Timed, life.Patience = g.Concurrent, g.TickLength > 0, g.Patience
	return life
}
