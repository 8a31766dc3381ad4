// Package peer plays cairn's side of the protocol in tests, over a loopback socket.
package peer

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"reflect"
	"strings"
	"testing"
	"time"
)

const Start = `{"op":"start","seed":"1"}`

type Reply = map[string]any

type Peer struct {
	t       *testing.T
	socket  net.Conn
	replies *bufio.Reader
	served  chan struct{}
}

// Connect calls a game's Serve on a goroutine.
func Connect(t *testing.T, serve func()) *Peer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	t.Setenv("CAIRN_ADDRESS", listener.Addr().String())
	p := &Peer{t: t, served: make(chan struct{})}
	go func() {
		defer close(p.served)
		serve()
	}()
	if p.socket, err = listener.Accept(); err != nil {
		t.Fatal(err)
	}
	p.replies = bufio.NewReader(p.socket)
	t.Cleanup(p.HangUp)
	return p
}

// HangUp waits for Serve to return.
func (p *Peer) HangUp() {
	if p.socket.Close(); !p.t.Failed() {
		<-p.served
	}
}

func (p *Peer) Ask(request string) (reply Reply) {
	const endOfHang = 2 * time.Minute
	p.t.Helper()
	_ = p.socket.SetDeadline(time.Now().Add(endOfHang))
	fmt.Fprintln(p.socket, request)
	line, err := p.replies.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &reply)
	}
	if err != nil {
		p.t.Fatalf("%s: %v", request, err)
	}
	return reply
}

// Expect compares the members that `want` has. Null stands for an absent one too.
func (p *Peer) Expect(request, want string) Reply {
	p.t.Helper()
	reply, wanted := p.Ask(request), Reply{"error": nil}
	if err := json.Unmarshal([]byte(want), &wanted); err != nil {
		p.t.Fatal(err)
	}
	for key, value := range wanted {
		if !reflect.DeepEqual(reply[key], value) {
			got, _ := json.Marshal(reply)
			p.t.Fatalf("asked %s\nwant  %s\ngot   %s", request, want, got)
		}
	}
	return reply
}

// Step makes a request from words such as "pay", "pay:hold2", "pay:fail1after:stop2", "release0" and
// "end:fail1". Each action is of the next player, from 1.
func Step(words ...string) string {
	request, actions, faults := Reply{"op": "step"}, []Reply{}, []Reply{}
	for _, word := range words {
		var number int
		if _, err := fmt.Sscanf(word, "release%d", &number); err == nil {
			request["release"] = number
			continue
		}
		parts := strings.Split(word, ":")
		for _, fault := range parts[1:] {
			_, _ = fmt.Sscanf(fault[4:], "%d", &number)
			faults = append(faults, Reply{"action": len(actions), "call": number, "do": fault[:4], "after": strings.HasSuffix(fault, "after")})
		}
		if parts[0] != "end" {
			actions = append(actions, Reply{"player": len(actions) + 1, "do": parts[0]})
		}
	}
	request["actions"], request["faults"] = actions, faults
	text, _ := json.Marshal(request)
	return string(text)
}
