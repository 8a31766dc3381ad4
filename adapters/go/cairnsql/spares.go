package cairnsql

import (
	"context"
	"database/sql/driver"
	"sync"

	"cairn.example/adapter/internal/turns"
)

// Spares are connections to one PostgreSQL database that outlive a start. A new one costs the server a process,
// and so more than most runs do.
type spares struct {
	guard sync.Mutex
	idle  []driver.Conn

	// A database that the game drops for each run must have no connection. It gets a new id each time.
	database, firstRun int64
	lasts              bool
}

const mostSpares = 8

// DISCARD ALL would also take the statements that a driver has cached. The division fails where the game has prepared
// any by name, or has left very many.
const resetSession = `begin; rollback; close all; set session authorization default; reset all; unlisten *;
	select pg_advisory_unlock_all(); discard temp; discard sequences;
	select 1 / (count(*) filter (where from_sql) = 0 and count(*) < 1000)::int from pg_prepared_statements`

var sparesBySource sync.Map

func sparesFor(driverName, dataSource string) *spares {
	found, _ := sparesBySource.LoadOrStore([2]string{driverName, dataSource}, &spares{})
	return found.(*spares)
}

func (s *spares) connect(ctx context.Context, source driver.Connector) (driver.Conn, error) {
	if s == nil || turns.Served() == nil {
		return source.Connect(ctx)
	}
	if spare := s.take(); spare != nil {
		return spare, nil
	}
	made, err := source.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if database, isPostgres := askNumber(made, "select oid::int8 from pg_database where datname = current_database()"); isPostgres {
		s.note(database, turns.Runs.Load())
	}
	return made, nil
}

func (s *spares) note(database, run int64) {
	s.guard.Lock()
	defer s.guard.Unlock()
	if database != s.database {
		s.database, s.firstRun = database, run
	}
	s.lasts = run != s.firstRun
}

func (s *spares) take() (spare driver.Conn) {
	s.guard.Lock()
	defer s.guard.Unlock()
	if last := len(s.idle) - 1; last >= 0 {
		spare, s.idle = s.idle[last], s.idle[:last]
	}
	return spare
}

// It closes a connection that it cannot keep.
func (s *spares) keep(idle driver.Conn) error {
	execer, can := idle.(driver.ExecerContext)
	if s == nil || !can {
		return idle.Close()
	}
	s.guard.Lock()
	defer s.guard.Unlock()
	if !s.lasts || len(s.idle) == mostSpares {
		return idle.Close()
	}
	if _, err := execer.ExecContext(context.Background(), resetSession, nil); err != nil {
		return idle.Close()
	}
	s.idle = append(s.idle, idle)
	return nil
}
