package cairnsql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"cairn.example/adapter/internal/turns"
)

// A backend is the server's process behind one connection. Another connection asks what it waits for.
type backend struct {
	pid    int64
	conn   *conn
	source *connector
	user   atomic.Pointer[turns.Task]
	// What the cancelled call is to return in place of its own error.
	verdict atomic.Pointer[error]
}

var backends sync.Map

// Other databases answer PostgreSQL's questions with an error, which does a new connection no harm.
func askNumber(inner driver.Conn, query string) (number int64, answered bool) {
	queryer, can := inner.(driver.QueryerContext)
	if !can {
		return 0, false
	}
	rows, err := queryer.QueryContext(context.Background(), query, nil)
	if err != nil {
		return 0, false
	}
	defer rows.Close()
	row := make([]driver.Value, 1)
	if len(rows.Columns()) == 1 && rows.Next(row) == nil {
		number, answered = row[0].(int64)
	}
	return number, answered
}

func postgresBackend(c *conn, source *connector) *backend {
	pid, isPostgres := askNumber(c.inner, "select pg_backend_pid()")
	if !isPostgres {
		return nil
	}
	b := &backend{pid: pid, conn: c, source: source}
	backends.Store(pid, b)
	return b
}

func (b *backend) leave() {
	if b == nil {
		return
	}
	backends.Delete(b.pid)
	if execer, can := b.conn.inner.(driver.ExecerContext); can {
		_, _ = execer.ExecContext(context.Background(), "select pg_advisory_unlock_all()", nil)
	}
}

func (b *backend) run(by *turns.Task, work func() error) error {
	b.user.Store(by)
	err := work()
	if verdict := b.verdict.Swap(nil); verdict != nil && err != nil {
		return *verdict
	}
	return err
}

func (b *backend) ask(answer any, query string) error {
	return b.source.watch().QueryRow(strings.ReplaceAll(query, "$pid", strconv.FormatInt(b.pid, 10))).Scan(answer)
}

func (b *backend) Blockers() (tasks []*turns.Task, known bool) {
	var pids string
	if b.ask(&pids, "select array_to_string(pg_blocking_pids($pid), ' ')") != nil {
		return nil, false
	}
	for _, digits := range strings.Fields(pids) {
		pid, _ := strconv.ParseInt(digits, 10, 64)
		if blocker, isOurs := backends.Load(pid); isOurs {
			tasks = append(tasks, blocker.(*backend).user.Load())
		}
	}
	return tasks, len(tasks) > 0 || pids == ""
}

// The server would take a second over this, and on a busy machine might choose either victim.
func (b *backend) BreakDeadlock() bool {
	var inCycle bool
	err := b.ask(&inCycle, `with recursive ahead(pid) as (
		select unnest(pg_blocking_pids($pid)) union select unnest(pg_blocking_pids(pid)) from ahead
	) select exists (select from ahead where pid = $pid)`)
	if err != nil || !inCycle {
		return false
	}
	_, deadlock := b.source.watch().Exec("do $$ begin raise 'deadlock detected' using errcode = 'deadlock_detected'; end $$")
	b.verdict.Store(&deadlock)
	b.Cancel()
	return true
}

func (b *backend) Cancel() {
	var signalled bool
	if b.ask(&signalled, "select pg_cancel_backend($pid)") == nil && signalled {
		_ = b.conn.use(func() error { return nil })
	}
}

// Only the goroutine that drives the life comes here, and only while that lasts.
func (c *connector) watch() *sql.DB {
	if c.watcher == nil {
		watcher := sql.OpenDB(watching{c})
		c.watcher = watcher
		turns.Track(watcher, func() { c.watcher, _ = nil, watcher.Close() })
	}
	return c.watcher
}

// The watcher's connections have no fault points, and its end leaves the game's connector open.
type watching struct{ source *connector }

func (w watching) Driver() driver.Driver { return w.source.Driver() }

func (w watching) Connect(ctx context.Context) (driver.Conn, error) {
	inner, err := w.source.spares.connect(ctx, w.source.inner)
	if err != nil {
		return nil, err
	}
	return &conn{inner: inner, spares: w.source.spares, onlyWatches: true}, nil
}
