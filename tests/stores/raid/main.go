// An extraction game whose stash is on the PostgreSQL server that $RAID_DATABASE names.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"

	cairn "cairn.example/adapter"
	"cairn.example/adapter/cairnsql"
)

const bugs = " lost_update no_transaction blind_retry friend_extracts two_buyers sold_while_deploying" +
	" commit_in_doubt unchecked_commit beside_transaction write_behind gift_twice marked_late "

const mostCoins = 1 << 30

var (
	planted = flag.String("bug", "", "one of:"+bugs)
	players = []int{1, 2, 3}
	// Each job is a process, so a schema for each keeps them apart.
	schema = fmt.Sprint("job_", os.Getpid())
)

func bug(name string) bool { return name == *planted }

func hasAccount(player int) bool { return 1 <= player && player <= len(players) }

type item struct {
	ID   int64
	Kind string
}

func (it item) goods() cairn.Goods { return cairn.Thing(it.Kind, it.ID, nil) }

func goodsOf(items []item) (listed []cairn.Goods) {
	for _, each := range items {
		listed = append(listed, each.goods())
	}
	return listed
}

type server struct {
	db      store
	lock    sync.Mutex
	Dice    cairn.Dice
	Raiders map[int][]item
	Ground  []item
	Owed    map[int]int
	Ticks   int
}

func start(run cairn.Start) (*server, error) {
	db, err := cairnsql.Open("postgres", os.Getenv("RAID_DATABASE")+"&search_path="+schema)
	if err != nil {
		return nil, err
	}
	opening := recovery
	if run.Restarts == 0 {
		opening = "CREATE SCHEMA IF NOT EXISTS " + schema + ";" + tables + newSeason
	}
	_, err = db.Exec(opening)
	dice := cairn.Dice(run.Seed + uint64(run.Restarts))
	return &server{db: store{db}, Dice: dice, Raiders: map[int][]item{}, Owed: map[int]int{}}, err
}

func (s *server) holdings() cairn.Holdings {
	held := cairn.Holdings{"ground": goodsOf(s.Ground), "listings": nil}
	for _, player := range players {
		held[fmt.Sprint("raider ", player)] = goodsOf(s.Raiders[player])
		held[fmt.Sprint("stash ", player)] = nil
	}
	rows, err := s.db.Query(`SELECT 'wallet ' || player, player, 'coin', coins FROM wallets
		UNION ALL SELECT 'stash ' || player, player, kind, id FROM stash WHERE NOT deployed
		UNION ALL SELECT 'listings', seller, kind, id FROM listings ORDER BY 1, 4`)
	must(err)
	defer rows.Close()
	for rows.Next() {
		var holder, kind string
		var player, number int
		must(rows.Scan(&holder, &player, &kind, &number))
		if kind == "coin" {
			held[holder] = []cairn.Goods{coins(number + s.Owed[player])}
		} else {
			held[holder] = append(held[holder], item{int64(number), kind}.goods())
		}
	}
	must(rows.Err())
	return held
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	if flag.Parse(); *planted != "" && !strings.Contains(bugs, " "+*planted+" ") {
		log.Fatalf("there is no bug %s", *planted)
	}
	if os.Getenv("RAID_DATABASE") == "" {
		log.Fatal("RAID_DATABASE is not set: run this through `ci/stores --run`")
	}
	game := &cairn.Game[server]{
		Name: "raid", Start: start, Holdings: (*server).holdings, Ledger: true, Players: players,
		EndOfTick: (*server).flushWages,
		Restart:   true, Durable: []string{"wallet *", "listings"}, Concurrent: true,
	}
	anItem := cairn.ID("item", "id")
	game.Verb("work", (*server).work)
	game.Verb("redeem", (*server).redeem)
	game.Verb("pay", (*server).pay, cairn.Integer("to", 1, 3), cairn.Integer("coins", 1, 80))
	game.Verb("buy", (*server).buy, cairn.Name("ware", "medkit", "pistol", "vest", "rifle"))
	game.Verb("sell", (*server).sell, anItem)
	game.Verb("list", (*server).list, anItem, cairn.Integer("price", 1, 80))
	game.Verb("purchase", (*server).purchase, anItem)
	game.Verb("deploy", (*server).deploy, anItem)
	game.Verb("loot", (*server).loot)
	game.Verb("drop", (*server).drop, anItem)
	game.Verb("take", (*server).take, anItem)
	game.Verb("extract", (*server).extract)
	game.Verb("die", (*server).die)
	game.Serve()
}
