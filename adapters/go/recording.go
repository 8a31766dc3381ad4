package cairn

import (
	"fmt"
	"hash/maphash"
	"strconv"
)

const build = "cairn-go 1.0"

// One run's lines. A tick's results wait for the next tick's actions, to share their write.
type recording struct {
	recorder      *Recorder
	id            string
	storedEvents  map[any]bool
	ticks         int
	results       []byte
	open, playing bool
}

func newRecording(recorder *Recorder, header Fields, start Start, lootEvents []string) *recording {
	id := fmt.Sprintf("%016x", maphash.String(maphash.MakeSeed(), build))
	r := &recording{recorder: recorder, id: id, storedEvents: map[any]bool{}}
	for _, event := range lootEvents {
		r.storedEvents[event] = true
	}
	for key, value := range withoutEmpty(Fields{
		"cairn": 1, "cairn_run": id, "run": id, "build": build, "rules": start.Rules,
		"seed": strconv.FormatUint(start.Seed, 10), "setup": start.Setup, "pack": start.Pack,
	}) {
		header[key] = value
	}
	line := append(encode(header), '\n')
	if r.open = recorder.offer(line, false); !r.open {
		recorder.drop(line)
	}
	return r
}

func (r *recording) line(members Fields) []byte {
	line := Fields{"cairn_run": r.id, "tick": r.ticks}
	for key, value := range members {
		if key != "tick" {
			line[key] = value
		}
	}
	return append(encode(line), '\n')
}

func (r *recording) addResult(members Fields) { r.results = append(r.results, r.line(members)...) }

func (r *recording) beforeTick(calls []*call) {
	var lines []byte
	for _, call := range calls {
		if call != nil {
			lines = append(lines, r.line(call.fields())...)
		}
	}
	if chunk := append(r.results, lines...); r.open && (len(chunk) == 0 || r.recorder.offer(chunk, false)) {
		r.results = nil
	} else {
		r.stop("salvaged")
		r.recorder.drop(lines)
	}
	r.playing = true
}

func (r *recording) afterTick(calls []*call, results Results) {
	places, recorded := make([]int, len(calls)), 0
	for index, call := range calls {
		if places[index] = recorded; call != nil {
			recorded++
		}
	}
	for _, event := range results.Events {
		if index, rejects := event["index"].(int); rejects && calls[index] != nil {
			r.addResult(Fields{"event": "reject", "index": places[index]})
		} else if r.storedEvents[event["event"]] {
			r.addResult(event)
		}
	}
	if len(results.HoldingsChanged) > 0 {
		r.addResult(Fields{"holdings_changed": results.HoldingsChanged})
	}
	r.ticks, r.playing = r.ticks+1, false
}

func (r *recording) crashIfUnanswered() {
	if r.playing {
		r.addResult(Fields{"unanswered": true})
		r.ticks, r.playing = r.ticks+1, false
		r.stop("crashed")
	}
}

func (r *recording) stop(reason string) {
	if r.open {
		r.addResult(Fields{"stop": reason})
	}
	if !r.open || !r.recorder.offer(r.results, true) {
		r.recorder.drop(r.results)
	}
	r.results, r.open = nil, false
}
