// The bank: three accounts in a file, behind handlers that overlap.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	cairn "cairn.example/adapter"
)

var (
	bug   = flag.String("bug", "", "plant one: split, race, retry, or with --fresh, buffered")
	fresh = flag.Bool("fresh", false, "ask for a new process at each start")
)

const (
	accounts     = 3
	openingCoins = 40
	wage         = 5
)

// A journal has a line for each change. Coins are by account.
type journal struct {
	file   *os.File
	writer *bufio.Writer
	coins  map[int]int
}

func openJournal(folder string) (*journal, error) {
	file, err := os.OpenFile(filepath.Join(folder, "journal"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	j := &journal{file, bufio.NewWriter(file), map[int]int{1: openingCoins, 2: openingCoins, 3: openingCoins}}
	for lines := json.NewDecoder(file); err == nil; {
		err = lines.Decode(&j.coins)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return j, err
}

func (j *journal) add(amounts map[int]int) error {
	for account, amount := range amounts {
		j.coins[account] += amount
	}
	if err := json.NewEncoder(j.writer).Encode(j.coins); err != nil || *bug == "buffered" {
		return err
	}
	return j.writer.Flush()
}

type Bank struct {
	lock    sync.Mutex
	journal *journal
}

func open(start cairn.Start) (*Bank, error) {
	journal, err := openJournal(start.Folder())
	return &Bank{journal: journal}, err
}

func isAccount(number int) bool { return number >= 1 && number <= accounts }

func (b *Bank) Transfer(_ *cairn.Tick, player, to, amount int) error {
	if !isAccount(player) || !isAccount(to) || to == player || amount < 1 {
		return cairn.Reject("cannot")
	}
	if *bug != "race" {
		b.lock.Lock()
		defer b.lock.Unlock()
	}
	var coins int
	if err := cairn.Fallible(func() error { coins = b.journal.coins[player]; return nil }); err != nil {
		return err
	}
	if coins < amount {
		return cairn.Reject("too_poor")
	}
	if *bug != "split" {
		return cairn.Fallible(func() error { return b.journal.add(map[int]int{player: -amount, to: amount}) })
	}
	if err := cairn.Fallible(func() error { return b.journal.add(map[int]int{player: -amount}) }); err != nil {
		return err
	}
	return cairn.Fallible(func() error { return b.journal.add(map[int]int{to: amount}) })
}

func (b *Bank) Earn(t *cairn.Tick, player int) error {
	if !isAccount(player) {
		return cairn.Reject("cannot")
	}
	pay := func() error { return b.journal.add(map[int]int{player: wage}) }
	err := cairn.Fallible(pay)
	if err != nil && *bug == "retry" {
		err = cairn.Fallible(pay)
	}
	if err == nil {
		t.Enter(cairn.Entry{Made: []cairn.Goods{cairn.Stack("coin", wage)}, Source: "work", Renews: true})
	}
	return err
}

func (b *Bank) Holdings() cairn.Holdings {
	held := cairn.Holdings{}
	for account, coins := range b.journal.coins {
		held[fmt.Sprint("account ", account)] = []cairn.Goods{cairn.Stack("coin", coins)}
	}
	return held
}

func main() {
	flag.Parse()
	game := cairn.Game[Bank]{
		Name: "bank", Start: open, Holdings: (*Bank).Holdings, Ledger: true, Players: []int{1, 2, 3},
		Restart: true, Durable: []string{"*"}, Concurrent: true, FreshProcess: *fresh,
		Close: func(b *Bank) { _ = b.journal.file.Close() },
	}
	game.Verb("transfer", (*Bank).Transfer, cairn.Integer("to", 1, accounts), cairn.Integer("amount", 1, 50))
	game.Verb("earn", (*Bank).Earn)
	game.Serve()
}
