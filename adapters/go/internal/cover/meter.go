// Package cover tells which lines ran, from the counters of `go build -cover`.
package cover

import (
	"bytes"
	"errors"
	"os"
	"sort"
)

// A Block is a stretch of code that has one counter.
type Block struct {
	start, end position
	lines      []*line
	count      int
	told       [2]bool
}

type line struct {
	file   string
	number int
	told   [2]bool
}

// An Outcome is that of the action in which code ran. Code outside of actions counts as Accepted.
type Outcome int

const (
	Accepted Outcome = iota
	Rejected
)

// Lines are numbers by absolute path.
type Lines map[string][]int

type Meter struct {
	Source Source

	packages [][]function
	buffer   bytes.Buffer
	// Counters at zero are quick to read, but Go's own tool needs their totals.
	clears bool
	news   [2]Lines
}

// NewMeter covers the modules that the given source files lie in, and the further packages or folders.
// Its error says what the user must do.
func NewMeter(ownFiles, further []string) (*Meter, error) {
	m := &Meter{clears: os.Getenv("GOCOVERDIR") == ""}
	var meta bytes.Buffer
	if writeMeta(&meta) != nil || writeCounters(&m.buffer) != nil {
		return nil, errors.New("build with `go build -cover -covermode=atomic`, in Go 1.20 or later")
	}
	if !isKnownFormat(meta.Bytes(), m.buffer.Bytes()) {
		return nil, errors.New("build with an earlier Go, whose format of coverage this library knows")
	}
	m.packages = readMeta(meta.Bytes())
	blocks := map[string][]*Block{}
	for _, functions := range m.packages {
		for _, f := range functions {
			for i := range f.blocks {
				blocks[f.file] = append(blocks[f.file], &f.blocks[i])
			}
		}
	}
	if m.Source = readSource(blocks, locate(blocks, ownFiles, further)); len(m.Source.Files) == 0 {
		return nil, errors.New("build where the game runs, so that its source is found, and without -trimpath")
	}
	return m, nil
}

// Sample appends the blocks that have run since the last one, unless nothing more can be told of them.
func (m *Meter) Sample(ran []*Block) []*Block {
	m.buffer.Reset()
	if err := writeCounters(&m.buffer); err != nil {
		panic(err)
	}
	readCounters(m.buffer.Bytes(), m.packages, func(b *Block, count int) {
		if count != b.count && len(b.lines) > 0 && b.told != [2]bool{true, true} {
			ran = append(ran, b)
		}
		if !m.clears {
			b.count = count
		}
	})
	if m.clears {
		_ = clearCounters()
	}
	return ran
}

func (m *Meter) Credit(ran []*Block, as Outcome) {
	for _, b := range ran {
		b.told[as] = true
		for _, l := range b.lines {
			if l.told[as] {
				continue
			}
			if l.told[as] = true; m.news[as] == nil {
				m.news[as] = Lines{}
			}
			m.news[as][l.file] = append(m.news[as][l.file], l.number)
		}
	}
}

// TakeNews gives the lines that have been credited for the first time.
func (m *Meter) TakeNews() (accepted, rejected Lines) {
	news := m.news
	m.news = [2]Lines{}
	for _, lines := range news {
		for _, numbers := range lines {
			sort.Ints(numbers)
		}
	}
	return news[Accepted], news[Rejected]
}
