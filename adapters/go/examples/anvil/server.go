package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"math/rand"
	"net"
	"os"
	"time"

	cairn "cairn.example/adapter"
)

const mostLag = 3 // In ticks. Each update is held back for up to so long, as a network might.

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func hear(client net.Conn, player int, actions chan<- cairn.Action) {
	for lines := bufio.NewScanner(client); lines.Scan(); {
		actions <- cairn.Action{Player: player, Do: lines.Text()}
	}
}

// host tells its address on standard error, and records one run on standard output.
func host(game *cairn.Game[Anvil]) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Fprintln(os.Stderr, listener.Addr())
	recorder := cairn.NewRecorder(os.Stdout)
	defer recorder.Close()
	run := must(game.NewRun(cairn.Start{Seed: rand.Uint64()}, recorder))
	defer run.Stop()

	heard := make(chan cairn.Action, 1024)
	clients := map[int]net.Conn{}
	for player := 1; player <= smiths; player++ {
		clients[player] = must(listener.Accept())
		fmt.Fprintf(clients[player], "{\"run\":%q,\"player\":%d,\"lag\":%d}\n", run.ID, player, mostLag)
		go hear(clients[player], player, heard)
	}

	delayed := map[int][]func(){}
	for tick, finished := 0, false; !finished || len(delayed) > 0; tick++ {
		time.Sleep(2 * time.Millisecond)
		actions := make([]cairn.Action, len(heard))
		for i := range actions {
			actions[i] = <-heard
		}
		results := run.Step(actions)
		finished = results.Finished
		for player, client := range clients {
			if goods, changed := results.HoldingsChanged[holder(player)]; changed {
				client, due := client, tick+rand.Intn(mostLag+1)
				delayed[due] = append(delayed[due], func() { fmt.Fprintf(client, "%s\n", goods) })
			}
		}
		for _, send := range delayed[tick] {
			send()
		}
		delete(delayed, tick)
	}
	for _, client := range clients {
		fmt.Fprintln(client, "over")
	}
}

func main() {
	live := flag.Bool("live", false, "host a run, instead of answering cairn")
	flag.Parse()
	if *live {
		host(newGame())
	} else {
		newGame().Serve()
	}
}
