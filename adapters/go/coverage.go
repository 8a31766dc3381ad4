package cairn

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"

	"cairn.example/adapter/internal/cover"
)

// Coverage gives each action the code that ran in its turns. Its methods do nothing if it is nil.
type coverage struct {
	*cover.Meter
	inPlay *action
	// Whether nothing has run since the last sample.
	idle bool
	// The blocks of actions whose outcome is not yet known, and under nil those of all other code.
	ran map[*action][]*cover.Block
}

type coverageNews struct {
	Ran      cover.Lines `json:"ran,omitempty"`
	Rejected cover.Lines `json:"ran_rejected,omitempty"`
}

// The error says what it takes to get coverage, if cairn has asked for it.
func newCoverage(start any) (*coverage, error) {
	if os.Getenv("CAIRN_COVERAGE") != "1" {
		return nil, nil
	}
	const toCallerOfServe = 3
	_, adapter, _, _ := runtime.Caller(toCallerOfServe)
	entry := reflect.ValueOf(start).Pointer()
	rules, _ := runtime.FuncForPC(entry).FileLine(entry)
	meter, err := cover.NewMeter([]string{adapter, rules}, filepath.SplitList(os.Getenv("CAIRN_COVER")))
	if err != nil {
		return nil, err
	}
	return &coverage{Meter: meter, ran: map[*action][]*cover.Block{}}, nil
}

// Nil stands for code that is no action's.
func (c *coverage) switchTo(next *action) {
	if c == nil {
		return
	}
	if next != c.inPlay && !c.idle {
		c.ran[c.inPlay] = c.Sample(c.ran[c.inPlay])
	}
	c.inPlay, c.idle = next, false
}

func (c *coverage) news(lifeGoesOn bool) (news coverageNews) {
	if c == nil {
		return news
	}
	c.ran[c.inPlay] = c.Sample(c.ran[c.inPlay])
	c.inPlay, c.idle = nil, true
	for a, blocks := range c.ran {
		switch {
		case a != nil && a.rejected:
			c.Credit(blocks, cover.Rejected)
		case a != nil && !a.ended && lifeGoesOn:
			continue
		default:
			c.Credit(blocks, cover.Accepted)
		}
		delete(c.ran, a)
	}
	news.Ran, news.Rejected = c.TakeNews()
	return news
}
