package cairn

import (
	"math/big"
	"strings"
	"testing"
)

func TestRollsAndEventFieldsArriveWhole(t *testing.T) {
	type rolls struct {
		Edge   int
		gems   []gem
		worth  big.Int
		secret int `json:"-"`
	}
	const want = `{"Edge":1,"gems":[{"carats":2}],"worth":3}`
	given := rolls{1, []gem{{2}}, *big.NewInt(3), 4}
	tick := new(Tick)
	tick.Emit("forged", Fields{"rolls": given})
	tick.Made(Stack("chest", 1).Holding(Thing("sword", 1, given)))
	given.gems[0].carats = 0
	if got := string(marshal(tick.takeResults())); strings.Count(got, want) != 2 {
		t.Errorf("got %s, want %s twice", got, want)
	}
}

func TestAValueWithoutAFormIsNamed(t *testing.T) {
	got := failureOf(func() { new(Tick).Made(Thing("wand", 1, Fields{"spells": []any{func() {}}})) })
	if want := `wand.rolls["spells"][0], of type func(), has no form in JSON`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAValueThatHoldsItselfIsNamed(t *testing.T) {
	rolls := Fields{}
	rolls["again"] = rolls
	got := failureOf(func() { new(Tick).Made(Thing("wand", 1, rolls)) })
	if !strings.HasPrefix(got, `wand.rolls["again"]["again"]`) || !strings.HasSuffix(got, "holds itself") {
		t.Errorf("got %q", got)
	}
}

func TestVariesMarksOneActionAndTheEndOfATickStaysApart(t *testing.T) {
	game := Game[gem]{
		Start: func(Start) (*gem, error) { return &gem{}, nil },
		EndOfTick: func(_ *gem, tick *Tick) {
			tick.Spent(Stack("rent", 1))
			tick.Made(Stack("wage", 1))
		},
	}
	game.Verb("bet", func(_ *gem, tick *Tick, player int) error {
		if tick.Spent(Stack("coin", 1)); player == 1 {
			tick.Varies()
		}
		tick.Made(Stack("coin", 2))
		return nil
	})
	run, _ := game.NewRun(Start{}, nil)
	const bet = `{"made":[{"kind":"coin","count":2}],"spent":[{"kind":"coin","count":1}]`
	want := `[` + bet + `,"varies":true},` + bet + `},{"made":[],"spent":[{"kind":"rent","count":1}]},` +
		`{"made":[{"kind":"wage","count":1}],"spent":[]}]`
	if got := string(marshal(run.Step([]Action{{Player: 1, Do: "bet"}, {Player: 2, Do: "bet"}}).Ledger)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestGoodsCanBeCompared(t *testing.T) {
	if counts := map[Goods]int{Stack("ore", 1): 2}; counts[Stack("ore", 1)] != 2 {
		t.Error("equal goods are different keys")
	}
}

func TestALiveRunGoesOnAfterAPanic(t *testing.T) {
	game := Game[gem]{Start: func(Start) (*gem, error) { return &gem{}, nil }}
	game.Verb("boom", func(*gem, *Tick, int) error { panic("boom") })
	run, _ := game.NewRun(Start{}, nil)
	failureOf(func() { run.Step([]Action{{Do: "boom"}}) })
	if got := run.Step([]Action{{Do: "unknown"}}).Events; got[0]["index"] != 0 {
		t.Errorf("got %v", got)
	}
}

func TestGoodsAreWrittenAsEncodingJSONWrites(t *testing.T) {
	inner := Stack("gem", 2)
	goods := []Goods{
		Stack("gold", 0), Stack("gold", -3), Stack("a\"<é>\xff\n", 1), Thing("sword", 7, Fields{"b": "x&y", "a": 1}),
		Thing("axe", "id", Fields{"edge": 0.5}), Thing("bow", uint8(1), Fields{"name": "\xff"}), Thing("cap", nil, Fields(nil)),
		{Kind: "crown", Count: 1, Unique: true}, {Kind: "arrow", Count: 3, Limit: 9}, Stack("bag", 1).Holding(inner),
	}
	var e encoder
	if e.putGoods(goods); string(e.text) != string(marshal(frozen(goods))) {
		t.Errorf("%s\n%s", e.text, marshal(frozen(goods)))
	}
	for _, each := range goods {
		type sameFields Fields
		if rolls, isSet := each.Rolls.(Fields); isSet && string(encode("", rolls)) != string(encode("", sameFields(rolls))) {
			t.Errorf("%s\n%s", encode("", rolls), encode("", sameFields(rolls)))
		}
	}
}
