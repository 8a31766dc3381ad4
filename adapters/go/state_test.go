package cairn

import (
	"math/rand"
	"reflect"
	"strings"
	"testing"
)

func TestLoadReplacesWhatIsSavedAndKeepsTheRest(t *testing.T) {
	type state struct {
		Bags map[string]int
		pack string
	}
	started := state{map[string]int{"starter": 1}, "parsed"}
	if err := load(&started, encode(state{Bags: map[string]int{"later": 2}})); err != nil {
		t.Fatal(err)
	}
	if want := (state{map[string]int{"later": 2}, "parsed"}); !reflect.DeepEqual(started, want) {
		t.Errorf("got %v, want %v", started, want)
	}
}

func TestTheSchemaFollowsSavedFields(t *testing.T) {
	type node struct{ Next *node }
	schema := func(state any) string { return schemaOf(reflect.TypeOf(state)) }
	if schema([]struct{ Gold int }{}) != schema([]struct{ Gold, cache int }{}) {
		t.Error("a field that is not saved changes the schema")
	}
	if schema([]struct{ Gold int }{}) == schema([]struct{ Gold, Ore int }{}) || schema(node{}) == schema(0) {
		t.Error("a saved field does not change the schema")
	}
}

func TestADrawThroughMathRandIsPlacedInTheGame(t *testing.T) {
	draws = &[]draw{}
	defer func() { draws = nil }()
	got := rand.New(TracedSource{rand.NewSource(5).(rand.Source64)}).Intn(1000)
	if got != rand.New(rand.NewSource(5)).Intn(1000) || !strings.HasPrefix((*draws)[0].At, "state_test.go:") {
		t.Errorf("drew %d at %v", got, *draws)
	}
}
