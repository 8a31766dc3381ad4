package cairnsql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"cairn.example/adapter/internal/turns"
)

type conn struct {
	inner   driver.Conn
	failure error
	backend *backend // Nil unless this is PostgreSQL, and tasks may wait for each other.
	spares  *spares

	onlyWatches bool
	// A start closes the connection behind the back of database/sql.
	busy   sync.Mutex
	closed atomic.Bool
	tx     driver.Tx
	pooled atomic.Bool // So no rows are open on it.
}

func (c *conn) use(work func() error) error {
	c.busy.Lock()
	defer c.busy.Unlock()
	if c.closed.Load() {
		return driver.ErrBadConn
	}
	c.pooled.Store(false)
	return work()
}

func (c *conn) faultPoint(work func() error) error {
	if c.closed.Load() {
		return driver.ErrBadConn
	}
	if c.onlyWatches {
		return c.use(work)
	}
	call := turns.Call{Place: placeInGame, Failure: c.failure, Void: driver.ErrSkip}
	call.Make = func(*turns.Task) error { return c.use(work) }
	if c.backend != nil {
		call.Database = c.backend
		call.Make = func(by *turns.Task) error {
			return c.use(func() error { return c.backend.run(by, work) })
		}
	}
	return call.Do()
}

// The nearest caller that is neither database/sql nor a dependency, such as an ORM.
func placeInGame() string {
	callers := make([]uintptr, 48)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	nearest, reachedSQL := "", false
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		inSQL := strings.HasPrefix(frame.Function, "database/sql.")
		if reachedSQL = reachedSQL || inSQL; inSQL || !reachedSQL {
			continue
		}
		if strings.HasPrefix(frame.Function, "reflect.") && nearest != "" {
			break
		}
		place := fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		if !strings.Contains(frame.File, "@v") && !strings.Contains(frame.File, "/vendor/") {
			return place
		}
		if nearest == "" {
			nearest = place
		}
	}
	return nearest
}

func (c *conn) Close() error {
	c.busy.Lock()
	defer c.busy.Unlock()
	if c.closed.Swap(true) {
		return nil
	}
	turns.Forget(c)
	// A server notices only later that a client has gone, and keeps its locks until then.
	_ = c.rollBack()
	c.backend.leave()
	if c.pooled.Load() {
		return c.spares.keep(c.inner)
	}
	return c.inner.Close()
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	inner, can := c.inner.(driver.ExecerContext)
	if !can {
		return nil, driver.ErrSkip
	}
	return c.exec(func() (driver.Result, error) { return inner.ExecContext(ctx, query, args) })
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	inner, can := c.inner.(driver.QueryerContext)
	if !can {
		return nil, driver.ErrSkip
	}
	return c.query(func() (driver.Rows, error) { return inner.QueryContext(ctx, query, args) })
}

func (c *conn) exec(work func() (driver.Result, error)) (result driver.Result, err error) {
	err = c.faultPoint(func() (err error) {
		result, err = work()
		return err
	})
	return result, err
}

func (c *conn) query(work func() (driver.Rows, error)) (driver.Rows, error) {
	var rows driver.Rows
	err := c.faultPoint(func() error {
		given, err := work()
		if err == nil {
			rows = given
		}
		return err
	})
	if err == nil || rows == nil {
		return rows, err
	}
	// Some databases carry out a query only as its rows are read.
	_ = c.use(func() error {
		for row := make([]driver.Value, len(rows.Columns())); rows.Next(row) == nil; {
		}
		return rows.Close()
	})
	return nil, err
}

func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	err := c.faultPoint(func() error {
		tx, err := c.begin(ctx, options)
		if err == nil {
			c.tx = tx
		}
		return err
	})
	if err != nil {
		_ = c.use(c.rollBack)
		return nil, err
	}
	return transaction{c}, nil
}

func (c *conn) begin(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if inner, can := c.inner.(driver.ConnBeginTx); can {
		return inner.BeginTx(ctx, options)
	}
	if options != (driver.TxOptions{}) {
		return nil, errors.New("the driver takes no options for a transaction")
	}
	return c.inner.Begin()
}

func (c *conn) rollBack() error {
	tx := c.tx
	if c.tx = nil; tx == nil {
		return nil
	}
	return tx.Rollback()
}

type transaction struct{ *conn }

func (t transaction) Commit() error {
	err := t.faultPoint(func() error {
		tx := t.tx
		t.tx = nil
		return tx.Commit()
	})
	if err != nil {
		_ = t.Rollback()
	}
	return err
}

func (t transaction) Rollback() error { return t.use(t.rollBack) }

func (c *conn) Ping(ctx context.Context) error {
	return c.use(func() error {
		if inner, can := c.inner.(driver.Pinger); can {
			return inner.Ping(ctx)
		}
		return nil
	})
}

func (c *conn) ResetSession(ctx context.Context) error {
	return c.use(func() error {
		if inner, can := c.inner.(driver.SessionResetter); can {
			return inner.ResetSession(ctx)
		}
		return nil
	})
}

// database/sql asks this as it takes a connection back.
func (c *conn) IsValid() bool {
	c.pooled.Store(true)
	inner, can := c.inner.(driver.Validator)
	return !c.closed.Load() && (!can || inner.IsValid())
}

func (c *conn) CheckNamedValue(value *driver.NamedValue) error {
	if inner, can := c.inner.(driver.NamedValueChecker); can {
		return inner.CheckNamedValue(value)
	}
	return driver.ErrSkip
}
