// What players do between raids. Rows are locked in one order: listings, stash, wallets by player.

package main

import (
	"fmt"
	"sort"

	cairn "cairn.example/adapter"
)

const (
	wage       = 8
	gift       = 25
	flushTicks = 10
)

var prices = map[string]int{"medkit": 10, "pistol": 20, "vest": 30, "rifle": 50}

func coins(count int) cairn.Goods { return cairn.Stack("coin", count) }

func credit(q querier, player, count int) error {
	_, err := q.Exec("UPDATE wallets SET coins = coins + $2 WHERE player = $1", player, count)
	return err
}

func transfer(tx querier, from, to, count int) error {
	read := "SELECT coins FROM wallets WHERE player = $1 FOR UPDATE"
	if bug("lost_update") {
		read = "SELECT coins FROM wallets WHERE player = $1"
	}
	both, after := []int{from, to}, map[int]int{from: -count, to: count}
	sort.Ints(both)
	for _, player := range both {
		var balance int
		if err := tx.QueryRow(read, player).Scan(&balance); err != nil {
			return ifNoRow(err, cairn.Reject("no_account"))
		}
		after[player] += balance
	}
	if after[from] < 0 {
		return cairn.Reject("too_poor")
	}
	for _, player := range both {
		if _, err := tx.Exec("UPDATE wallets SET coins = $2 WHERE player = $1", player, after[player]); err != nil {
			return err
		}
	}
	return nil
}

func unstash(tx querier, player int, id int64) (item, error) {
	taken := item{ID: id}
	row := tx.QueryRow("DELETE FROM stash WHERE player = $1 AND id = $2 AND NOT deployed RETURNING kind", player, id)
	err := row.Scan(&taken.Kind)
	return taken, ifNoRow(err, cairn.Reject("not_in_stash"))
}

func stash(tx querier, player int, it item) error {
	_, err := tx.Exec("INSERT INTO stash VALUES ($1, $2, $3)", player, it.ID, it.Kind)
	return err
}

func (s *server) pay(t *cairn.Tick, player, to, count int) error {
	if to == player || count < 1 || count > mostCoins {
		return cairn.Reject("cannot_pay")
	}
	return s.db.transact(func(tx querier) error { return transfer(tx, player, to, count) })
}

func (s *server) buy(t *cairn.Tick, player int, ware string) error {
	price, isSold := prices[ware]
	if !isSold {
		return cairn.Reject("not_for_sale")
	}
	bought := item{Kind: ware}
	work := func(q querier) error {
		hasPaid, err := changes(q, "UPDATE wallets SET coins = coins - $2 WHERE player = $1 AND coins >= $2", player, price)
		if err != nil {
			return err
		}
		if !hasPaid {
			return cairn.Reject("too_poor")
		}
		return q.QueryRow("INSERT INTO stash VALUES ($1, nextval('serials'), $2) RETURNING id", player, ware).Scan(&bought.ID)
	}
	var err error
	if bug("no_transaction") {
		err = work(s.db)
	} else {
		err = s.db.transact(work)
	}
	if err == nil {
		t.Spent(coins(price))
		t.Made(bought.goods())
	}
	return err
}

func (s *server) sell(t *cairn.Tick, player int, id int64) error {
	var sold item
	err := s.db.transact(func(tx querier) (err error) {
		if sold, err = unstash(tx, player, id); err != nil {
			return err
		}
		if bug("beside_transaction") {
			tx = s.db
		}
		return credit(tx, player, prices[sold.Kind]/2)
	})
	if err == nil {
		t.Spent(sold.goods())
		t.Made(coins(prices[sold.Kind] / 2))
	}
	return err
}

func (s *server) list(t *cairn.Tick, player int, id int64, price int) error {
	if price < 1 || price > mostCoins {
		return cairn.Reject("bad_price")
	}
	return s.db.transact(func(tx querier) error {
		listed, err := unstash(tx, player, id)
		if err == nil {
			_, err = tx.Exec("INSERT INTO listings VALUES ($1, $2, $3, $4)", id, listed.Kind, player, price)
		}
		return err
	})
}

// purchase is free to the seller, who so takes a listing back.
func (s *server) purchase(t *cairn.Tick, player int, id int64) error {
	read := "SELECT kind, seller, price FROM listings WHERE id = $1 FOR UPDATE"
	if bug("two_buyers") {
		read = "SELECT kind, seller, price FROM listings WHERE id = $1"
	}
	return s.db.transact(func(tx querier) error {
		bought, seller, price := item{ID: id}, 0, 0
		if err := tx.QueryRow(read, id).Scan(&bought.Kind, &seller, &price); err != nil {
			return ifNoRow(err, cairn.Reject("not_listed"))
		}
		if _, err := tx.Exec("DELETE FROM listings WHERE id = $1", id); err != nil {
			return err
		}
		if seller != player {
			if err := transfer(tx, player, seller, price); err != nil {
				return err
			}
		}
		return stash(tx, player, bought)
	})
}

func (s *server) work(t *cairn.Tick, player int) (err error) {
	switch {
	case !hasAccount(player):
		return cairn.Reject("no_account")
	case bug("blind_retry"):
		if err = credit(s.db, player, wage); err != nil {
			err = credit(s.db, player, wage)
		}
	case bug("write_behind"):
		s.lock.Lock()
		defer s.lock.Unlock()
		s.Owed[player] += wage
	default:
		err = s.db.transact(func(tx querier) error { return credit(tx, player, wage) })
	}
	if err == nil {
		t.Enter(cairn.Entry{Made: []cairn.Goods{coins(wage)}, Source: "contract", Renews: true})
	}
	return err
}

func (s *server) flushWages(t *cairn.Tick) {
	if s.Ticks++; s.Ticks%flushTicks != 0 || !bug("write_behind") {
		return
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, player := range players {
		owed := s.Owed[player]
		if owed > 0 && s.db.transact(func(tx querier) error { return credit(tx, player, owed) }) == nil {
			delete(s.Owed, player)
		}
	}
}

// redeem gives each account its gift once.
func (s *server) redeem(t *cairn.Tick, player int) error {
	const mark = "INSERT INTO gifts VALUES ($1) ON CONFLICT DO NOTHING"
	if !hasAccount(player) {
		return cairn.Reject("no_account")
	}
	err := s.db.transact(func(tx querier) error {
		var isDue bool
		err := tx.QueryRow("SELECT NOT EXISTS (SELECT FROM gifts WHERE player = $1)", player).Scan(&isDue)
		if err == nil && isDue && !bug("marked_late") {
			isDue, err = changes(tx, mark, player)
			isDue = isDue || bug("gift_twice")
		}
		if err != nil {
			return err
		}
		if !isDue {
			return cairn.Reject("redeemed")
		}
		return credit(tx, player, gift)
	})
	if err == nil && bug("marked_late") {
		_, err = s.db.Exec(mark, player)
	}
	if err == nil {
		t.Enter(cairn.Entry{Made: []cairn.Goods{coins(gift)}, Source: "gift", For: fmt.Sprint(player)})
	}
	return err
}
