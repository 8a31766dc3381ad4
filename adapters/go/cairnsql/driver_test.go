package cairnsql_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	cairn "cairn.example/adapter"
	"cairn.example/adapter/cairnsql"
	"cairn.example/adapter/tests/peer"
)

// A database that takes only prepared statements, as MySQL's driver does, and has one lock for writers.
type database struct {
	guard  sync.Mutex
	notes  []string
	writer chan struct{}
}

type connection struct{ *database }

type statement struct {
	*database
	text string
}

func (d *database) Connect(context.Context) (driver.Conn, error) { return connection{d}, nil }
func (d *database) Driver() driver.Driver                        { return nil }
func (c connection) Prepare(text string) (driver.Stmt, error) {
	return statement{c.database, text}, nil
}
func (c connection) Close() error                              { return c.log("close") }
func (c connection) Commit() error                             { defer c.unlock(); return c.log("commit") }
func (c connection) Rollback() error                           { defer c.unlock(); return c.log("rollback") }
func (c connection) unlock()                                   { c.writer <- struct{}{} }
func (s statement) Close() error                               { return nil }
func (s statement) NumInput() int                              { return -1 }
func (s statement) Query([]driver.Value) (driver.Rows, error)  { return nil, errors.New("no rows") }
func (s statement) Exec([]driver.Value) (driver.Result, error) { return nil, s.log(s.text) }

func (c connection) Begin() (driver.Tx, error) {
	<-c.writer
	return c, c.log("begin")
}

func (c connection) ExecContext(context.Context, string, []driver.NamedValue) (driver.Result, error) {
	return nil, driver.ErrSkip
}

func (d *database) log(text string) error {
	d.guard.Lock()
	defer d.guard.Unlock()
	d.notes = append(d.notes, text)
	return nil
}

func (d *database) expect(t *testing.T, want string) {
	t.Helper()
	d.guard.Lock()
	defer d.guard.Unlock()
	if got := strings.Join(d.notes, " "); got != want {
		t.Fatalf("the database saw %q, want %q", got, want)
	}
	d.notes = nil
}

func TestAnotherDatabaseFailsWaitsAndRestarts(t *testing.T) {
	store := &database{writer: make(chan struct{}, 1)}
	store.writer <- struct{}{}
	type state struct{ db *sql.DB }
	game := &cairn.Game[state]{
		Name: "ledger", Concurrent: true, Patience: 20 * time.Millisecond,
		Start: func(cairn.Start) (*state, error) { return &state{cairnsql.OpenDB(store, io.ErrClosedPipe)}, nil },
	}
	game.Verb("write", func(s *state, _ *cairn.Tick, _ int) error {
		tx, err := s.db.Begin()
		if err != nil {
			return err
		}
		if _, err := tx.Exec("write"); err == io.ErrClosedPipe {
			return tx.Rollback()
		}
		return tx.Commit()
	})
	p, step := peer.Connect(t, game.Serve), peer.Step
	p.Expect(peer.Start, `{"fallible":true}`)
	p.Expect(step("write:fail2after", "write:fail2"), `{"events":[]}`)
	p.Expect(step("write:fail3"), `{"events":[{"event":"reject","index":0,"reason":"failed"}]}`)
	store.expect(t, "begin write rollback begin rollback begin write rollback")
	p.Expect(step("write:hold2", "write:stop3"), `{"stopped":true,"waiting":1}`)
	p.Expect(`{"op":"start","seed":"1","restarts":1}`, `{}`)
	store.expect(t, "begin write commit begin write rollback close close")
}
