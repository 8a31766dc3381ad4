// The raid lives in memory, behind one lock. Gear keeps its row in the stash, marked as deployed,
// until somebody extracts or dies with it.

package main

import (
	cairn "cairn.example/adapter"
	"github.com/lib/pq"
)

const mostCarried = 4

var finds = []string{"medkit", "medkit", "pistol", "vest"}

func ids(items []item) any {
	listed := []int64{}
	for _, each := range items {
		listed = append(listed, each.ID)
	}
	return pq.Array(listed)
}

func move(id int64, from, to []item) (left, joined []item, err error) {
	for place, each := range from {
		if each.ID == id {
			return append(from[:place:place], from[place+1:]...), append(to, each), nil
		}
	}
	return from, to, cairn.Reject("not_there")
}

func (s *server) inRaid(player int, act func(carried []item) error) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	carried, isIn := s.Raiders[player]
	if !isIn {
		return cairn.Reject("not_in_raid")
	}
	return act(carried)
}

func (s *server) deploy(t *cairn.Tick, player int, id int64) error {
	read := "SELECT kind FROM stash WHERE player = $1 AND id = $2 AND NOT deployed FOR UPDATE"
	if bug("sold_while_deploying") {
		read = "SELECT kind FROM stash WHERE player = $1 AND id = $2 AND NOT deployed"
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if _, isIn := s.Raiders[player]; isIn {
		return cairn.Reject("in_raid")
	}
	gear := item{ID: id}
	err := s.db.transact(func(tx querier) error {
		if err := tx.QueryRow(read, player, id).Scan(&gear.Kind); err != nil {
			return ifNoRow(err, cairn.Reject("not_in_stash"))
		}
		_, err := tx.Exec("UPDATE stash SET deployed = true WHERE player = $1 AND id = $2", player, id)
		return err
	})
	if err == nil {
		s.Raiders[player] = []item{gear}
	}
	return err
}

func (s *server) loot(t *cairn.Tick, player int) error {
	return s.inRaid(player, func(carried []item) error {
		if len(carried) >= mostCarried {
			return cairn.Reject("full")
		}
		var found item
		if err := s.db.QueryRow("SELECT nextval('serials')").Scan(&found.ID); err != nil {
			return err
		}
		found.Kind = finds[s.Dice.Below(len(finds))]
		s.Raiders[player] = append(carried, found)
		t.Enter(cairn.Entry{Made: []cairn.Goods{found.goods()}, Source: "crate", Renews: true})
		return nil
	})
}

func (s *server) drop(t *cairn.Tick, player int, id int64) error {
	return s.inRaid(player, func(carried []item) (err error) {
		s.Raiders[player], s.Ground, err = move(id, carried, s.Ground)
		return err
	})
}

func (s *server) take(t *cairn.Tick, player int, id int64) error {
	return s.inRaid(player, func(carried []item) (err error) {
		if len(carried) >= mostCarried {
			return cairn.Reject("full")
		}
		s.Ground, s.Raiders[player], err = move(id, s.Ground, carried)
		return err
	})
}

func (s *server) extract(t *cairn.Tick, player int) error {
	return s.inRaid(player, func(carried []item) error {
		err := s.db.transact(func(tx querier) (err error) {
			if bug("friend_extracts") {
				_, err = tx.Exec("DELETE FROM stash WHERE deployed AND player = $1", player)
			} else {
				_, err = tx.Exec("DELETE FROM stash WHERE deployed AND id = ANY ($1)", ids(carried))
			}
			for _, each := range carried {
				if err == nil {
					err = stash(tx, player, each)
				}
			}
			return err
		})
		if err == nil {
			delete(s.Raiders, player)
		}
		return err
	})
}

func (s *server) die(t *cairn.Tick, player int) error {
	return s.inRaid(player, func(carried []item) error {
		err := s.db.transact(func(tx querier) error {
			_, err := tx.Exec("DELETE FROM stash WHERE deployed AND id = ANY ($1)", ids(carried))
			return err
		})
		if err == nil {
			delete(s.Raiders, player)
			t.Spent(goodsOf(carried)...)
		}
		return err
	})
}
