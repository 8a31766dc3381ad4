// Tests cairnsql against a throw-away server: pg_virtualenv -t go test
package postgres

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	cairn "cairn.example/adapter"
	"cairn.example/adapter/cairnsql"
	"cairn.example/adapter/tests/peer"
	"github.com/lib/pq"
)

const (
	address = "sslmode=disable"
	restart = `{"op":"start","seed":"1","restarts":1}`
)

var step = peer.Step

type shop struct{ db *sql.DB }

func TestMain(m *testing.M) {
	if !strings.Contains(os.Getenv("PG_CLUSTER_CONF_ROOT"), "pg_virtualenv") {
		fmt.Println("these tests make and drop tables, so run them under pg_virtualenv -t")
		os.Exit(2)
	}
	os.Exit(m.Run())
}

// Its calls are begin, one for each statement, and commit.
func inTransaction(statements ...string) func(*shop, *cairn.Tick, int) error {
	return func(s *shop, _ *cairn.Tick, _ int) error {
		tx, err := s.db.Begin()
		if err != nil {
			return err
		}
		defer tx.Rollback()
		for _, statement := range statements {
			var value int
			var refusal *pq.Error
			if err := tx.QueryRow(statement + " returning value").Scan(&value); errors.As(err, &refusal) {
				return cairn.Reject(refusal.Code.Name())
			} else if err != nil {
				return fmt.Errorf("in a transaction: %w", err)
			}
		}
		return tx.Commit()
	}
}

// Each appends a digit to a row, so that its value tells what was done, and in which order.
func write(row, digit int) string {
	return fmt.Sprintf("update rows set value = value * 10 + %d where id = %d", digit, row)
}

func lineAfter() string {
	_, _, line, _ := runtime.Caller(1)
	return fmt.Sprint("postgres_test.go:", line+1)
}

func open(t *testing.T, connect func() (*sql.DB, error)) (p *peer.Peer, expectRows func(string), place *string) {
	plain, err := sql.Open("postgres", address)
	if err == nil {
		_, err = plain.Exec("drop table if exists rows; create table rows as select id, 0 as value from generate_series(1, 2) id")
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { plain.Close() })
	place = new(string)
	game := cairn.Game[shop]{Name: "shop", Restart: true, Concurrent: true, Patience: time.Hour, Start: func(cairn.Start) (*shop, error) {
		db, err := connect()
		return &shop{db}, err
	}}
	game.Verb("one", inTransaction(write(1, 1)))
	game.Verb("two", inTransaction(write(1, 2)))
	game.Verb("other", inTransaction(write(2, 3)))
	game.Verb("forth", inTransaction(write(1, 4), write(2, 4)))
	game.Verb("back", inTransaction(write(2, 5), write(1, 5)))
	game.Verb("slow", inTransaction(write(2, 6)+" and pg_sleep(0.05) is not null"))
	game.Verb("plain", func(s *shop, _ *cairn.Tick, _ int) error {
		*place = lineAfter()
		_, err := s.db.Exec(write(1, 7))
		return err
	})
	game.Verb("prepared", func(s *shop, _ *cairn.Tick, _ int) error {
		statement, err := s.db.Prepare("update rows set value = value * 10 + $1 where id = any($2)")
		if err == nil {
			defer statement.Close()
			*place = lineAfter()
			_, err = statement.Exec(8, pq.Array([]int{1}))
		}
		return err
	})
	game.Verb("careless", func(s *shop, _ *cairn.Tick, _ int) error {
		tx, err := s.db.Begin()
		if err == nil {
			_, err = tx.Exec("select pg_advisory_lock(1); " + write(1, 9))
		}
		return err
	})
	p = peer.Connect(t, game.Serve)
	p.Expect(peer.Start, `{"fallible":true}`)
	return p, func(want string) {
		t.Helper()
		var got string
		err := plain.QueryRow(`select string_agg(value::text, ' ' order by id) from (select * from rows for update nowait) free
			where pg_try_advisory_xact_lock(1)`).Scan(&got)
		if err != nil || got != want {
			t.Fatalf("the rows are %q, want %q: %v", got, want, err)
		}
	}, place
}

func wrapped() (*sql.DB, error) { return cairnsql.Open("postgres", address) }

const failed = `{"events":[{"event":"reject","index":0,"reason":"failed"}]}`

func TestAFailedCallIsMadeOnlyIfItFailsAfter(t *testing.T) {
	for word, want := range map[string]string{
		"one:fail1": "0 0", "one:fail1after": "0 0", "one:fail2": "0 0", "one:fail2after": "0 0",
		"one:fail3": "0 0", "one:fail3after": "1 0",
		"plain:fail1": "0 0", "plain:fail1after": "7 0", "prepared:fail1": "0 0", "prepared:fail1after": "8 0",
	} {
		t.Run(word, func(t *testing.T) {
			p, expectRows, _ := open(t, wrapped)
			p.Expect(step(word), failed)
			expectRows(want)
			p.Expect(step("other"), `{"events":[]}`)
			expectRows(strings.TrimSuffix(want, "0") + "3")
		})
	}
}

func TestCallsAreNamedByTheGamesLine(t *testing.T) {
	p, _, place := open(t, wrapped)
	for _, verb := range []string{"plain", "prepared"} {
		if got := fmt.Sprint(p.Ask(step(verb))["calls"]); got != "[["+*place+"] []]" {
			t.Errorf("got %s, want %s", got, *place)
		}
	}
}

func TestARowLockReleasesItsHolder(t *testing.T) {
	p, expectRows, _ := open(t, wrapped)
	p.Expect(step("one:hold3", "slow"), `{"paused":1,"waiting":1}`)
	p.Expect(step("two"), `{"paused":null,"waiting":null,"events":[]}`)
	expectRows("12 6")
}

func TestOnlyTheHolderOfTheRowIsReleased(t *testing.T) {
	p, expectRows, _ := open(t, wrapped)
	p.Expect(step("one:hold2", "two:hold3", "plain"), `{"paused":1}`)
	p.Expect(step("release0"), `{"paused":null}`)
	expectRows("271 0")
}

func TestAFullPoolReleasesAHeldAction(t *testing.T) {
	p, expectRows, _ := open(t, func() (*sql.DB, error) {
		db, err := wrapped()
		db.SetMaxOpenConns(1)
		return db, err
	})
	p.Expect(step("one:hold2", "two"), `{"paused":null,"events":[]}`)
	expectRows("12 0")
}

func TestTheFirstToWaitLosesADeadlock(t *testing.T) {
	p, expectRows, _ := open(t, wrapped)
	p.Expect(step("forth:hold3", "back"), `{"waiting":null,"events":[{"event":"reject","index":1,"reason":"deadlock_detected"}]}`)
	expectRows("4 4")
	p.Expect(step("one", "other"), `{"events":[]}`)
	expectRows("41 43")
}

func TestARestartUndoesWhatWasUnderWay(t *testing.T) {
	for _, words := range [][]string{
		{"one:stop3"}, {"one:stop2after"}, {"one:hold3"}, {"one:hold2after"}, {"careless"}, {"one:hold2after:stop3", "plain"},
	} {
		t.Run(fmt.Sprint(words), func(t *testing.T) {
			p, expectRows, _ := open(t, wrapped)
			p.Expect(step(words...), `{"events":[]}`)
			p.Expect(restart, `{}`)
			expectRows("0 0")
		})
	}
}

func TestAPoolThatOutlastsRestartsGetsNewConnections(t *testing.T) {
	name := fmt.Sprint("fallible ", len(sql.Drivers()))
	sql.Register(name, cairnsql.Wrap(&pq.Driver{}))
	db, _ := sql.Open(name, address)
	defer db.Close()
	db.SetMaxOpenConns(1)
	p, expectRows, _ := open(t, func() (*sql.DB, error) { return db, nil })
	for _, word := range []string{"one:stop2after", "one:hold3", "two"} {
		p.Expect(step(word), `{"events":[]}`)
		p.Expect(restart, `{}`)
	}
	p.Expect(step("plain:fail1"), failed)
	expectRows("2 0")
}
