//go:build go1.20

// Package coverage builds games with -cover, and compares what they tell with Go's own tool.
package coverage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"cairn.example/adapter/internal/cover"
	"cairn.example/adapter/tests/peer"
)

type reply struct {
	cover.Source
	Can      []string
	Needs    string `json:"coverage_needs"`
	Ran      cover.Lines
	Rejected cover.Lines `json:"ran_rejected"`
	Hash     string
	Calls    [][]string
	Draws    any
}

func run(t *testing.T, command *exec.Cmd) []byte {
	t.Helper()
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, &complaints)
	}
	return output
}

func build(t *testing.T, words ...string) string {
	program := filepath.Join(t.TempDir(), "game")
	run(t, exec.Command("go", append([]string{"build", "-buildvcs=false", "-o", program}, words...)...))
	return program
}

func ask(t *testing.T, program string, requests []string, settings ...string) []reply {
	game := exec.Command(program)
	game.Stdin, game.Env = strings.NewReader(strings.Join(requests, "\n")), append(os.Environ(), settings...)
	replies, lines := make([]reply, len(requests)), json.NewDecoder(bytes.NewReader(run(t, game)))
	for i := range replies {
		if err := lines.Decode(&replies[i]); err != nil {
			t.Fatal(err)
		}
	}
	return replies
}

const (
	hello, source = `{"op":"hello"}`, `{"op":"source"}`
	asked         = "CAIRN_COVERAGE=1"
)

func comments(lines cover.Lines) string {
	var found []string
	for file, numbers := range lines {
		text, _ := os.ReadFile(file)
		for _, number := range numbers {
			if _, comment, has := strings.Cut(strings.Split(string(text), "\n")[number-1], " // "); has {
				found = append(found, comment)
			}
		}
	}
	return strings.Join(found, ",")
}

func TestEachLineIsToldOnceForEachOutcome(t *testing.T) {
	const right = `{"op":"step","actions":[{"player":1,"do":"say","word":"open sesame"}]}`
	game := build(t, "-cover", "-covermode=atomic", "-coverpkg=./game,path", "./game")
	requests := []string{
		hello, source, peer.Start, peer.Step("say"), right, right, peer.Step("wait", "say"),
		peer.Step("pay:hold1:fail1after"), peer.Step("release0"), peer.Step("pay"), peer.Start,
	}
	want := []string{"|", "|", "started|", "|asked,refused", "asked,opened|", "|", "sent away|queued", "|", "|paid", "paid|", "|"}
	replies, plain := ask(t, game, requests, asked), ask(t, build(t, "./game"), requests, asked)
	for i, each := range replies {
		if got := comments(each.Ran) + "|" + comments(each.Rejected); got != want[i] {
			t.Errorf("%s: got %q, want %q", requests[i], got, want[i])
		}
		if each.Hash != plain[i].Hash || !reflect.DeepEqual(each.Calls, plain[i].Calls) {
			t.Errorf("got %v, and without coverage %v", each, plain[i])
		}
	}
	if can := replies[0].Can; can[len(can)-1] != "coverage" || !strings.Contains(plain[0].Needs, "go build -cover") {
		t.Errorf("got %v, and without coverage %v", replies[0], plain[0])
	}
	if unasked := ask(t, game, requests); len(unasked[0].Can) != len(plain[0].Can) || unasked[2].Ran != nil {
		t.Errorf("unasked, it tells %v", unasked)
	}
	files := replies[1].Files
	if got := fmt.Sprint(files[0].Functions[0], replies[1].Constants[:3]); len(files) != 1 || got != "{Gate.Say 14 15 22} [open sesame -7 0]" {
		t.Errorf("got %s of %v", got, files)
	}
	if further := ask(t, game, requests, asked, "CAIRN_COVER=path"); len(further[3].Rejected) != 2 {
		t.Errorf("with a further package, got %v", further[3].Rejected)
	}
}

func TestItAgreesWithGosOwnTool(t *testing.T) {
	const bazaar = "cairn.example/adapter/examples/bazaar"
	game, counters := build(t, "-cover", "-covermode=atomic", bazaar), t.TempDir()
	requests := []string{source, peer.Start}
	for i := 0; i < 9; i++ {
		requests = append(requests, strings.Replace(peer.Step("mine", "forge", "buy", "sell"), "{", `{"trace":true,`, 1))
	}
	replies, ran := ask(t, game, requests, asked, "GOCOVERDIR="+counters), map[string]bool{}
	if cleared := ask(t, game, requests, asked); !reflect.DeepEqual(replies, cleared) {
		t.Errorf("got %v, and without GOCOVERDIR %v", replies, cleared)
	}
	if plain := ask(t, build(t, bazaar), requests); plain[2].Draws == nil || !reflect.DeepEqual(plain[2].Draws, replies[2].Draws) {
		t.Errorf("the draws are %v, and without coverage %v", replies[2].Draws, plain[2].Draws)
	}
	for _, each := range replies {
		for _, file := range replies[0].Files {
			for _, line := range append(each.Ran[file.Path], each.Rejected[file.Path]...) {
				ran[fmt.Sprint(filepath.Base(file.Path), line)] = true
			}
		}
	}
	theirs, compared := profile(t, counters, bazaar), map[bool]int{}
	for _, file := range replies[0].Files {
		for _, line := range file.Lines {
			place := fmt.Sprint(filepath.Base(file.Path), line)
			if want, counted := theirs[place]; !counted || want != ran[place] {
				t.Errorf("%s: Go's tool says %v, the library %v", place, want, ran[place])
			}
			compared[ran[place]]++
		}
	}
	if len(replies[0].Files) != 2 || compared[true] < 40 || compared[false] < 20 {
		t.Errorf("compared %v lines of %v", compared, replies[0].Files)
	}
}

// Whether any block on a line ran.
func profile(t *testing.T, counters, inPackage string) map[string]bool {
	file, ran := filepath.Join(t.TempDir(), "profile"), map[string]bool{}
	run(t, exec.Command("go", "tool", "covdata", "textfmt", "-i", counters, "-pkg", inPackage, "-o", file))
	text, _ := os.ReadFile(file)
	for _, block := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		var first, last, other, count int
		name, numbers, _ := strings.Cut(block, ":")
		if _, err := fmt.Sscanf(numbers, "%d.%d,%d.%d %d %d", &first, &other, &last, &other, &other, &count); err != nil {
			t.Fatal(err)
		}
		for line := first; line <= last; line++ {
			place := fmt.Sprint(filepath.Base(name), line)
			ran[place] = ran[place] || count > 0
		}
	}
	return ran
}
