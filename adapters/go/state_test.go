package cairn

import (
	"bytes"
	"container/list"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/big"
	"math/rand"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// Starts a state, plays on it, and gives it with another that was started and then loaded from it.
func restore[S any](t *testing.T, start func() *S, play func(*S)) (played, loaded *S) {
	t.Helper()
	played, loaded = start(), start()
	first, second := newBaseline(played, nil), newBaseline(loaded, nil)
	before := first.hash(nil)
	if before != second.hash(nil) {
		t.Errorf("two starts differ: %s and %s", first.save(), second.save())
	}
	if play(played); first.hash(nil) == before {
		t.Errorf("the hash misses the change in %s", first.save())
	}
	if second.load(first.save()); first.hash(nil) != second.hash(nil) {
		t.Errorf("saved %s, loaded %s", first.save(), second.save())
	}
	return played, loaded
}

func failureOf(try func()) (failure string) {
	defer func() { failure = fmt.Sprint(recover()) }()
	try()
	return ""
}

type (
	gem    struct{ carats int }
	Worth  struct{ Gold int }
	mood   int
	effect interface{ strength() int }
	poison struct{ Doses int }
	tonic  struct{ Doses int }
)

func (p poison) strength() int              { return -p.Doses }
func (p tonic) strength() int               { return p.Doses }
func (m mood) MarshalText() ([]byte, error) { return []byte("moody"), nil }

type everything struct {
	gem
	Worth
	Gold    int
	Bags    []map[string]*gem
	Effect  effect
	Total   map[string]big.Int
	Binary  string
	Best    float64
	Tagged  int `json:"coins"`
	coins   uint64
	row     [2]gem
	grid    map[struct{ x, y int }]gem
	owners  map[*gem]int
	loose   any
	failure error
	mood    mood
	wave    complex128
	due     time.Time
	queue   *list.List
	shared  sync.Map
	Kept    *gem `json:"-"`
}

func TestEveryFieldIsHashedSavedAndLoaded(t *testing.T) {
	start := func() *everything {
		return &everything{Bags: []map[string]*gem{{"starter": {1}}}, Effect: tonic{}, queue: list.New(), loose: poison{}}
	}
	for name, play := range map[string]func(*everything){
		"at the top":           func(s *everything) { s.coins = math.MaxUint64 },
		"embedded":             func(s *everything) { s.carats = 1 },
		"shadowed":             func(s *everything) { s.Worth.Gold = 1 },
		"deep":                 func(s *everything) { s.Bags[0]["starter"].carats = 2 },
		"removed":              func(s *everything) { s.Bags[0] = map[string]*gem{"later": nil} },
		"in an array":          func(s *everything) { s.row[1].carats = 3 },
		"under a struct":       func(s *everything) { s.grid = map[struct{ x, y int }]gem{{1, 2}: {3}, {2, 1}: {4}} },
		"of another type":      func(s *everything) { s.Effect = poison{} },
		"in an interface":      func(s *everything) { s.loose = Fields{"n": int64(1<<60 + 1), "x": 1.0} },
		"an error":             func(s *everything) { s.failure = errors.New("lost") },
		"with half a codec":    func(s *everything) { s.mood = 2 },
		"a big number":         func(s *everything) { s.Total = map[string]big.Int{"gold": *big.NewInt(7)} },
		"bytes in a string":    func(s *everything) { s.Binary = "\xfe" },
		"infinite":             func(s *everything) { s.Best = math.Inf(1) },
		"complex":              func(s *everything) { s.wave = 1 + 2i },
		"a time":               func(s *everything) { s.due = time.Unix(5, 0).UTC() },
		"in a list with cycle": func(s *everything) { s.queue.PushBack(1); s.queue.PushBack("two") },
	} {
		t.Run(name, func(t *testing.T) {
			played, loaded := restore(t, start, play)
			// Since Go 1.24 no two of these are alike inside. Their entries are compared below.
			played.shared, loaded.shared = sync.Map{}, sync.Map{}
			if !reflect.DeepEqual(played, loaded) {
				t.Errorf("played %+v, loaded %+v", played, loaded)
			}
		})
	}
	_, loaded := restore(t, start, func(s *everything) {
		s.shared.Store("ore", 3)
		s.owners, s.Kept = map[*gem]int{{1}: 1, {2}: 2, s.Bags[0]["starter"]: 3}, &gem{}
	})
	if ore, _ := loaded.shared.Load("ore"); ore != 3 || loaded.owners[loaded.Bags[0]["starter"]] != 3 || loaded.Kept != nil {
		t.Errorf("loaded %+v", loaded)
	}
}

func TestWhatStartPutsInAPlainFieldCounts(t *testing.T) {
	if newBaseline(&gem{1}, nil).hash(nil) == newBaseline(&gem{2}, nil).hash(nil) {
		t.Error("two states look alike")
	}
}

func TestOpaqueCoversUnexportedFields(t *testing.T) {
	hash := func(carats int) string { return newBaseline(&[]gem{{carats}}, nil).hash([]string{"carats"}) }
	if hash(1) != hash(2) {
		t.Error("an opaque field is in the hash")
	}
}

type (
	room struct {
		name  string
		doors []*room
	}
	atlas struct {
		rooms   []*room
		pattern *regexp.Regexp
	}
	visitor struct {
		in     *room
		of     *equipped
		logger *log.Logger
		greet  func() int
		lock   *sync.Mutex
	}
	auditLogger struct{ lines []string }
	equipped    struct {
		sync.RWMutex
		*atlas
		random   *rand.Rand
		own      *rand.Rand
		Dice     Dice
		Visitors []visitor
		logger   *log.Logger
		audit    *auditLogger
		greet    func() int
		started  time.Time
		done     chan bool
		tick     *Tick
		cache    map[string]int `json:"-"`
	}
)

func (l *auditLogger) Info(line string) { l.lines = append(l.lines, line) }

func TestEquipmentAndPacksRaiseNoAlarm(t *testing.T) {
	shared, starts := &atlas{pattern: regexp.MustCompile("a+")}, 0
	for i := 0; i < 3000; i++ {
		shared.rooms = append(shared.rooms, &room{name: fmt.Sprint("room ", i)})
	}
	for i, each := range shared.rooms {
		each.doors = []*room{shared.rooms[(i+1)%len(shared.rooms)], shared.rooms[i/2]}
	}
	start := func() *equipped {
		starts++
		number := starts
		s := &equipped{
			atlas: shared, own: rand.New(rand.NewSource(1)), logger: log.New(&bytes.Buffer{}, fmt.Sprint(starts), 0),
			audit: &auditLogger{}, greet: func() int { return number }, started: time.Unix(int64(starts), 0),
			done: make(chan bool), cache: map[string]int{"start": starts},
		}
		s.random = rand.New(&s.Dice)
		return s
	}
	played, loaded := restore(t, start, func(s *equipped) {
		s.Lock()
		s.logger.Print("visited")
		s.audit.Info("visited")
		s.tick = &Tick{}
		s.random.Intn(9)
		s.own.Intn(9)
		s.Visitors = []visitor{{s.rooms[2500], s, s.logger, s.greet, &sync.Mutex{}}}
	})
	guest := loaded.Visitors[0]
	if guest.in != shared.rooms[2500] || guest.of != loaded || guest.logger != loaded.logger || guest.greet() != 2 || guest.lock == nil {
		t.Errorf("the visitor is %+v", guest)
	}
	if loaded.atlas != shared || loaded.started.Unix() != 2 || loaded.cache["start"] != 2 || !loaded.TryLock() {
		t.Errorf("a load has changed what Start made: %+v", loaded)
	}
	if len(loaded.audit.lines) > 0 {
		t.Error("what was logged is in the save")
	}
	if played.random.Int() != loaded.random.Int() || played.Dice != loaded.Dice || played.own.Int() != loaded.own.Int() {
		t.Error("the generators part after a load")
	}
}

func TestALoadNeverWritesToWhatRunsShare(t *testing.T) {
	type state struct{ wielded, best *gem }
	fists := &gem{0}
	_, loaded := restore(t, func() *state { return &state{fists, fists} }, func(s *state) {
		s.wielded = &gem{9}
		s.best = s.wielded
	})
	if fists.carats != 0 || loaded.wielded.carats != 9 || loaded.best != loaded.wielded {
		t.Errorf("fists are %v, loaded %v", fists, loaded)
	}
}

func TestACycleOfExportedFieldsIsLoaded(t *testing.T) {
	type ring struct{ Next *ring }
	_, loaded := restore(t, func() *ring { return &ring{} }, func(s *ring) { s.Next = &ring{s} })
	if loaded.Next.Next != loaded {
		t.Error("the ring is open")
	}
}

func TestWhatNoLoadFromJSONCouldMakeIsSavedAndThenNamed(t *testing.T) {
	type state struct {
		Rooms  []struct{ trap func() }
		effect effect
	}
	for want, play := range map[string]func(*state){
		"state.Rooms[0].trap, of type func(),":                                                    func(s *state) { s.Rooms = []struct{ trap func() }{{func() {}}} },
		"state.effect, of type cairn.effect, cannot be loaded: this run has no type cairn.poison": func(s *state) { s.effect = poison{} },
	} {
		started := &state{}
		b := newBaseline(started, nil)
		play(started)
		saved := b.save()
		if got := failureOf(func() { newBaseline(&state{}, nil).load(saved) }); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOpaqueTakesGosSpellingOfAName(t *testing.T) {
	type item struct{ ID, OwnerID, Token, token int }
	game := Game[map[string][]*item]{Opaque: []string{"id", "owner_id", "token"}}
	if got := fmt.Sprint(game.opaqueKeys()[3:]); got != "[ID OwnerID]" || game.schema() == schemaOf(typeOf[*map[string][]*item]()) {
		t.Errorf("got %s in schema %s", got, game.schema())
	}
}

type (
	Inner    struct{ Depth, Gold int8 }
	exported struct {
		*Inner
		Dice    Dice    `json:"dice,string"`
		Absent  []int   `json:",omitempty"`
		Ratio   float32 `json:"<ratio>"`
		Counts  map[int]string
		Twice   [2]*Worth
		Bytes   []byte
		When    time.Time
		Big     *big.Int
		Raw     json.RawMessage
		Skipped io.Writer `json:"-"`
	}
)

func TestExportedFieldsKeepTheFormOfEncodingJSON(t *testing.T) {
	worth := &Worth{3}
	plain := exported{&Inner{1, 2}, math.MaxUint64, nil, 0.1, map[int]string{9: "<", 10: "é"},
		[2]*Worth{worth, worth}, []byte("ore"), time.Unix(5, 0).UTC(), big.NewInt(7), json.RawMessage(`[1]`), nil}
	type loose struct {
		exported
		Any any
	}
	for _, state := range []any{&plain, &loose{plain, Fields{"b": 1e21, "a": []any{nil, worth}}}, &loose{}} {
		b, want := newBaseline(state, nil), marshal(state)
		if saved := bytes.Replace(b.save(), []byte(`{"$ref":"state.Twice[0]"}`), marshal(worth), 1); !bytes.Equal(saved, want) || b.hash(nil) != digest(want) || !bytes.Equal(encode("", state), want) {
			t.Errorf("got %s, want %s", b.save(), want)
		}
	}
	if _, loaded := restore(t, func() *loose { return &loose{} }, func(s *loose) { s.exported = plain }); !reflect.DeepEqual(loaded.exported, plain) || loaded.Twice[0] != loaded.Twice[1] {
		t.Errorf("loaded %+v", loaded)
	}
}

func TestTheSchemaChangesOnlyWithTheMeaningOfTheHash(t *testing.T) {
	type node struct{ Next *node }
	schema := func(state any) string { return schemaOf(reflect.TypeOf(state)) }
	if got := schema(&exported{}); got != "b12ce01b619be311" {
		t.Errorf("logs of a state with only exported fields would lose their state check: %s", got)
	}
	plain := schema([]struct{ Gold int }{})
	if plain != schema([]struct {
		Gold  int
		lock  sync.Mutex
		cache int `json:"-"`
	}{}) {
		t.Error("a field that is not saved changes the schema")
	}
	if plain == schema([]struct{ Gold, ore int }{}) || plain == schema([]struct{ Gold, Ore int }{}) || schema(node{}) == schema(0) {
		t.Error("a saved field does not change the schema")
	}
}
