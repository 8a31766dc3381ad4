package cairn

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
)

// Action is one player's verb, with its arguments by name.
type Action struct {
	Player int
	Do     string
	Args   Fields
}

func (a Action) fields() Fields {
	fields := Fields{"player": a.Player, "do": a.Do}
	for name, value := range a.Args {
		fields[name] = value
	}
	return fields
}

func (a Action) MarshalJSON() ([]byte, error) { return json.Marshal(a.fields()) }

// UnmarshalJSON leaves each argument as a json.RawMessage, so that no number is rounded.
func (a *Action) UnmarshalJSON(text []byte) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(text, &members); err != nil {
		return err
	}
	*a = Action{Args: Fields{}}
	for name, value := range members {
		if name != "player" && name != "do" {
			a.Args[name] = value
		}
	}
	if err := json.Unmarshal(members["do"], &a.Do); err != nil {
		return err
	}
	return json.Unmarshal(members["player"], &a.Player)
}

// Arg reads an argument into a pointer, and leaves that alone if the argument is absent.
func (a Action) Arg(name string, into any) error {
	text, isWritten := a.Args[name].(json.RawMessage)
	if !isWritten || text == nil {
		var err error
		if text, err = json.Marshal(a.Args[name]); err != nil {
			return err
		}
	}
	return decode(text, into)
}

// Argument names a parameter of a verb and the values that are worth trying.
type Argument struct {
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Min     any    `json:"min,omitempty"`
	Max     any    `json:"max,omitempty"`
	Choices []any  `json:"choices,omitempty"`
	Field   string `json:"field,omitempty"`
}

func Integer(name string, min, max int64) Argument {
	return Argument{Name: name, Kind: "integer", Min: min, Max: max}
}

func Real(name string, min, max float64) Argument {
	return Argument{Name: name, Kind: "real", Min: min, Max: max}
}

func Name(name string, choices ...string) Argument {
	argument := Argument{Name: name, Kind: "name"}
	for _, choice := range choices {
		argument.Choices = append(argument.Choices, choice)
	}
	return argument
}

func Payload(name string, examples ...any) Argument {
	return Argument{Name: name, Kind: "json", Choices: examples}
}

// ID takes the ids of goods if field is "id", or else those in that field of loot events.
func ID(name, field string) Argument { return Argument{Name: name, Kind: "id", Field: field} }

func (argument Argument) fits(a Action) bool {
	reads := func(into any) bool { return a.Arg(argument.Name, into) == nil }
	switch argument.Kind {
	case "integer":
		return reads(new(int64))
	case "real":
		return reads(new(float64))
	case "name":
		return reads(new(string))
	case "id":
		return reads(new(int64)) || reads(new(string))
	}
	return reads(new(any))
}

type verb struct {
	Name     string        `json:"name"`
	Args     []Argument    `json:"args,omitempty"`
	Atomic   bool          `json:"atomic,omitempty"`
	function reflect.Value `json:"-"`
}

const leadingParameters = 3

// Verb declares a func(state *S, tick *Tick, player int, arguments...) error, which rejects its
// action by returning an error. A game with its own loop gives nil for the function.
func (g *Game[S]) Verb(name string, function any, arguments ...Argument) {
	if function != nil {
		wanted := reflect.TypeOf(func(*S, *Tick, int) error { return nil })
		given := reflect.TypeOf(function)
		fits := given.Kind() == reflect.Func && given.NumIn() == leadingParameters+len(arguments) &&
			given.NumOut() == 1 && given.Out(0) == wanted.Out(0)
		for i := 0; fits && i < leadingParameters; i++ {
			fits = given.In(i) == wanted.In(i)
		}
		if !fits {
			panic(fmt.Sprintf("the verb %s is a %v, not a %v with %d more parameters", name, given, wanted, len(arguments)))
		}
	}
	g.verbs = append(g.verbs, verb{Name: name, Args: arguments, function: reflect.ValueOf(function)})
}

// AtomicVerb is like Verb. After a fault, each holder must be as before the action or as after it.
func (g *Game[S]) AtomicVerb(name string, function any, arguments ...Argument) {
	g.Verb(name, function, arguments...)
	g.verbs[len(g.verbs)-1].Atomic = true
}

// A call is an action with just its declared arguments. It is nil for one that no log could hold.
type call struct {
	Action
	verb verb
}

const malformed = Reject("malformed")

func (g *Game[S]) read(sent Action) *call {
	for _, verb := range g.verbs {
		if verb.Name != sent.Do || sent.Player < 0 || int64(sent.Player) > math.MaxUint32 {
			continue
		}
		read := &call{Action{sent.Player, sent.Do, Fields{}}, verb}
		for _, argument := range verb.Args {
			if !argument.fits(sent) {
				return nil
			}
			read.Args[argument.Name] = sent.Args[argument.Name]
		}
		return read
	}
	return nil
}

func (c *call) play(state any, tick *Tick) error {
	if c == nil {
		return malformed
	}
	if !c.verb.function.IsValid() {
		panic("the verb " + c.Do + " has no function, so only ServeLoop can play it")
	}
	values := []reflect.Value{reflect.ValueOf(state), reflect.ValueOf(tick), reflect.ValueOf(c.Player)}
	for i, argument := range c.verb.Args {
		value := reflect.New(c.verb.function.Type().In(leadingParameters + i))
		if c.Arg(argument.Name, value.Interface()) != nil {
			return malformed
		}
		values = append(values, value.Elem())
	}
	err, _ := c.verb.function.Call(values)[0].Interface().(error)
	return err
}
