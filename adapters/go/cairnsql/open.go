// Package cairnsql makes each exec, query, begin and commit of a database/sql database a fault point,
// at which cairn may fail the call, hold it or restart the game:
//
//	db, err := cairnsql.Open("postgres", address) // In place of sql.Open.
//
// Only calls that a verb, a timer or EndOfTick makes are fault points, and only while cairn plays.
// A commit that fails before it is made rolls back. Each start closes every connection.
package cairnsql

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"cairn.example/adapter/internal/turns"
)

// Open is like sql.Open. A database that Start or a verb opens is closed at the next start.
// One that is opened before Serve lasts, and only loses its connections.
func Open(driverName, dataSource string) (*sql.DB, error) {
	plain, err := sql.Open(driverName, dataSource)
	if err != nil {
		return nil, err
	}
	defer plain.Close()
	inner, err := connectorOf(plain.Driver(), dataSource)
	if err != nil {
		return nil, err
	}
	return open(&connector{inner: inner, spares: sparesFor(driverName, dataSource)}), nil
}

// OpenDB is like sql.OpenDB. A call that cairn fails returns `failure`, or cairn.ErrFailed if that is nil.
func OpenDB(inner driver.Connector, failure error) *sql.DB {
	return open(&connector{inner: inner, failure: failure})
}

func open(source *connector) *sql.DB {
	turns.HasStore.Store(true)
	db := sql.OpenDB(source)
	if turns.Served() != nil {
		turns.Track(db, func() { _ = db.Close() })
	}
	return db
}

// Wrap is for code that opens its database by name: sql.Register("fallible", cairnsql.Wrap(&pq.Driver{})).
// Close such a database in Game.Close.
func Wrap(inner driver.Driver) driver.Driver {
	turns.HasStore.Store(true)
	return wrappedDriver{inner}
}

type wrappedDriver struct{ inner driver.Driver }

func (d wrappedDriver) Open(dataSource string) (driver.Conn, error) {
	return (&connector{inner: plainConnector{d.inner, dataSource}}).Connect(context.Background())
}

func (d wrappedDriver) OpenConnector(dataSource string) (driver.Connector, error) {
	inner, err := connectorOf(d.inner, dataSource)
	return &connector{inner: inner}, err
}

func connectorOf(inner driver.Driver, dataSource string) (driver.Connector, error) {
	if opener, canOpen := inner.(driver.DriverContext); canOpen {
		return opener.OpenConnector(dataSource)
	}
	return plainConnector{inner, dataSource}, nil
}

type plainConnector struct {
	driver     driver.Driver
	dataSource string
}

func (c plainConnector) Connect(context.Context) (driver.Conn, error) {
	return c.driver.Open(c.dataSource)
}

func (c plainConnector) Driver() driver.Driver { return c.driver }

type connector struct {
	inner   driver.Connector
	failure error
	watcher *sql.DB
	spares  *spares // Nil for a connector of the game's, which may set up each session.
}

func (c *connector) Driver() driver.Driver { return c.inner.Driver() }

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	inner, err := c.spares.connect(ctx, c.inner)
	if err != nil {
		return nil, err
	}
	made := &conn{inner: inner, failure: c.failure, spares: c.spares}
	if life := turns.Served(); life != nil && (life.Concurrent || life.Timed) {
		made.backend = postgresBackend(made, c)
	}
	turns.Track(made, func() { _ = made.Close() })
	return made, nil
}

func (c *connector) Close() error {
	if inner, canClose := c.inner.(interface{ Close() error }); canClose {
		return inner.Close()
	}
	return nil
}
