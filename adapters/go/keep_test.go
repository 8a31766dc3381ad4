package cairn

import (
	"container/list"
	"encoding/json"
	"fmt"
	"log"
	"math/big"
	"math/rand"
	"net"
	"os"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/quick"
	"time"
)

type node struct {
	Number  int
	Next    *node
	Others  []*node
	byName  map[string]*node
	anyone  any
	twice   **node
	numbers []int
	counts  map[int]int
}

// Gives a graph, and a function that changes it at random. Each node can be reached from the first.
func randomGraph(random *rand.Rand, sharesCollections bool) (nodes []*node, change func()) {
	for i := random.Intn(40); i >= 0; i-- {
		nodes = append(nodes, &node{numbers: make([]int, 2, 9), counts: map[int]int{}, byName: map[string]*node{}})
	}
	pick := func() *node { return nodes[random.Intn(len(nodes))] }
	changes := []func(n, other *node){
		func(n, _ *node) { n.Number++ },
		func(n, other *node) { n.Next = other },
		func(n, other *node) { n.Next = &node{Next: other} },
		func(n, other *node) { n.Others = append(n.Others, other) },
		func(n, other *node) { n.byName[fmt.Sprint(random.Intn(4))] = other },
		func(n, _ *node) { delete(n.byName, fmt.Sprint(random.Intn(4))) },
		func(n, other *node) { n.anyone = []any{other, random.Int63()} },
		func(n, other *node) { n.twice = &other },
		func(n, _ *node) { n.numbers = append(n.numbers, random.Int()) },
		func(n, _ *node) { n.counts[random.Intn(4)]++ },
	}
	if sharesCollections {
		changes = append(changes,
			func(n, other *node) { n.numbers = other.numbers[len(other.numbers)/2:] },
			func(n, other *node) { n.counts, n.byName = other.counts, other.byName },
			func(n, other *node) { n.twice = &other.Next },
			func(n, other *node) { n.anyone = node{Next: other} })
	}
	change = func() {
		for i := 0; i < 8*len(nodes); i++ {
			changes[random.Intn(len(changes))](pick(), pick())
		}
	}
	nodes[0].Others = append([]*node{}, nodes...)
	change()
	return nodes, change
}

// Numbers the nodes as it meets them, so that two graphs read alike only if they share alike.
func describe(root *node) string {
	numbers, order := map[*node]int{nil: 0}, []*node{}
	name := func(n *node) int {
		if _, met := numbers[n]; !met {
			order = append(order, n)
			numbers[n] = len(order)
		}
		return numbers[n]
	}
	name(root)
	var text strings.Builder
	for i := 0; i < len(order); i++ {
		n := order[i]
		fmt.Fprint(&text, "\n", n.Number, name(n.Next), n.numbers, n.counts)
		for _, other := range n.Others {
			fmt.Fprint(&text, " ", name(other))
		}
		for key := 0; key < 4; key++ {
			fmt.Fprint(&text, ",", name(n.byName[fmt.Sprint(key)]))
		}
		if n.twice != nil {
			fmt.Fprint(&text, "*", name(*n.twice))
		}
		switch held := n.anyone.(type) {
		case []any:
			fmt.Fprint(&text, ":", name(held[0].(*node)), held[1].(int64))
		case node:
			fmt.Fprint(&text, "=", name(held.Next))
		}
	}
	return text.String()
}

func forManySeeds(t *testing.T, holds func(seed int64) bool) {
	if err := quick.Check(holds, &quick.Config{MaxCount: 100}); err != nil {
		t.Error(err)
	}
}

func TestAKeptGraphPlaysOnLikeItsTwin(t *testing.T) {
	forManySeeds(t, func(seed int64) bool {
		random, twinsRandom := rand.New(rand.NewSource(seed)), rand.New(rand.NewSource(seed))
		nodes, change := randomGraph(random, true)
		twins, changeTwins := randomGraph(twinsRandom, true)
		b := newBaseline(nodes[0], nil)
		kept, hash := keep(true, nodes[0], random), b.hash(nil)
		changeTwins()
		for round := 0; round < 3; round++ {
			change()
			if describe(nodes[0]) != describe(twins[0]) {
				return false
			}
			change()
			if kept.restore(); b.hash(nil) != hash {
				return false
			}
		}
		return true
	})
}

func levelsOf(text []byte) (most int) {
	level := 0
	for _, each := range text {
		if level += strings.Count("{[", string(each)) - strings.Count("}]", string(each)); level > most {
			most = level
		}
	}
	return most
}

func TestAGraphIsLoadedFromJSONWithWhatItShares(t *testing.T) {
	type state struct{ First *node }
	forManySeeds(t, func(seed int64) bool {
		nodes, _ := randomGraph(rand.New(rand.NewSource(seed)), false)
		played, loaded := restore(t, func() *state { return &state{&node{anyone: &node{}}} }, func(s *state) { s.First = nodes[0] })
		return describe(played.First) == describe(loaded.First) && levelsOf(newBaseline(played, nil).save()) < 59
	})
}

func TestALongListIsSavedFlatAndHashedToItsEnd(t *testing.T) {
	type link struct {
		Value, ID int
		Next      *link
	}
	chain := func(length int) (first, last *link) {
		first = &link{}
		for last = first; length > 0; length-- {
			last.Next = &link{Value: length}
			last = last.Next
		}
		return first, last
	}
	played, loaded := restore(t, func() *link { return &link{} }, func(s *link) { s.Next, _ = chain(500) })
	if !reflect.DeepEqual(played, loaded) {
		t.Error("the list has changed")
	}
	first, last := chain(mostDepth + 9)
	b := newBaseline(first, nil)
	kept, hash, saved := keep(true, first), b.hash([]string{"ID"}), b.save()
	if last.Value++; b.hash([]string{"ID"}) == hash || levelsOf(saved) > 58 || !json.Valid(saved) {
		t.Errorf("the hash is %s, and the save has %d levels", hash, levelsOf(saved))
	}
	if kept.restore(); last.Value != 1 {
		t.Error("its end is not restored")
	}
}

func TestWhatIsSharedOverAndOverIsNotWrittenOverAndOver(t *testing.T) {
	type pair struct{ Left, Right any }
	for name, join := range map[string]func(any) any{
		"pointers": func(below any) any { return &pair{below, below} },
		"maps":     func(below any) any { return Fields{"left": below, "right": below} },
		"slices":   func(below any) any { return []any{below, below} },
	} {
		ring := Fields{}
		ring["again"] = ring
		state := pair{Left: ring}
		for level := 0; level < 100; level++ {
			state.Left = join(state.Left)
		}
		if b := newBaseline(&state, nil); len(b.write(hashing).text)+len(b.save()) > 1<<20 || keep(true, &state).unsaved != "" {
			t.Errorf("%s take %d bytes", name, len(b.save()))
		}
	}
}

func TestEveryKindOfValueIsKept(t *testing.T) {
	type state struct {
		Loose   map[string]any
		Random  *rand.Rand
		Nested  **gem
		Effect  effect
		OnDeath []func()
		Worth   *big.Int
		When    time.Time
		Type    reflect.Type
		queue   chan *gem
		order   *list.List
		shared  sync.Map
		latest  atomic.Pointer[gem]
		once    sync.Once
		lock    sync.Mutex
		Cache   map[int]int `json:"-"`
		Fixed   *gem        `cairn:"-"`
	}
	inner, queued, latest := &gem{1}, &gem{2}, &gem{3}
	s := &state{
		Loose: Fields{"n": 1<<30 + 1}, Random: rand.New(rand.NewSource(1)), Nested: &inner, Effect: poison{1},
		OnDeath: []func(){func() { inner.carats += 10 }}, Worth: big.NewInt(7), When: time.Now(), Type: typeOf[gem](),
		queue: make(chan *gem, 2), order: list.New(), Cache: map[int]int{}, Fixed: &gem{},
	}
	s.queue <- queued
	s.latest.Store(latest)
	s.shared.Store("ore", 1)
	play := func() string {
		s.Loose["n"] = s.Loose["n"].(int) + 1
		s.OnDeath[0]()
		s.once.Do(func() { s.Cache[0]++ })
		s.order.PushBack(s.Cache[0])
		first := <-s.queue
		s.queue <- &gem{9}
		first.carats++
		s.latest.Load().carats++
		ore, _ := s.shared.LoadOrStore("ore", 0)
		s.shared.Store("ore", ore.(int)+1)
		_, hadGold := s.shared.LoadOrStore("gold", 1)
		seen := fmt.Sprint(s.Loose, s.Random.Int(), **s.Nested, s.Effect, s.Worth.Lsh(s.Worth, 70), s.When, *first,
			len(s.queue), s.order.Len(), s.Cache, *s.latest.Swap(nil), ore, hadGold, s.lock.TryLock())
		s.Effect, s.OnDeath, s.When, *s.Nested = tonic{}, nil, time.Time{}, nil
		s.Fixed.carats++
		return seen
	}
	kept := keep(true, s)
	want := play()
	kept.restore()
	if got := play(); got != want || kept.unsaved != "" || s.Fixed.carats != 2 {
		t.Errorf("got  %s\nwant %s\n%s", got, want, kept.unsaved)
	}
}

func TestWhatLiesOutsideTheProcessIsNamed(t *testing.T) {
	type store struct{ socket net.Listener }
	type state struct {
		db      []store
		file    *os.File
		logger  *log.Logger
		Journal struct{ file *os.File } `json:"-"`
	}
	file, _ := os.Open(os.DevNull)
	defer file.Close()
	excused := state{file: os.Stderr, logger: log.New(file, "", 0)}
	excused.Journal.file = file
	for want, each := range map[string]*state{
		"state.db[0].socket: an open socket": {db: []store{{&net.TCPListener{}}}}, "state.file: an open file": {file: file}, "": &excused,
	} {
		if got := keep(false, each).unsaved; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
