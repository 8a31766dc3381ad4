package cairnsql

import (
	"context"
	"database/sql/driver"
	"errors"
)

func (c *conn) Prepare(query string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), query)
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	made := &statement{conn: c}
	err := c.use(func() (err error) {
		if inner, can := c.inner.(driver.ConnPrepareContext); can {
			made.Stmt, err = inner.PrepareContext(ctx, query)
		} else {
			made.Stmt, err = c.inner.Prepare(query)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if converter, converts := made.Stmt.(driver.ColumnConverter); converts {
		return convertingStatement{made, converter}, nil
	}
	return made, nil
}

type statement struct {
	driver.Stmt
	conn *conn
}

type convertingStatement struct {
	*statement
	converter driver.ColumnConverter
}

func (s convertingStatement) ColumnConverter(index int) driver.ValueConverter {
	return s.converter.ColumnConverter(index)
}

func (s *statement) Close() error { return s.conn.use(s.Stmt.Close) }

func (s *statement) CheckNamedValue(value *driver.NamedValue) error {
	if inner, can := s.Stmt.(driver.NamedValueChecker); can {
		return inner.CheckNamedValue(value)
	}
	return s.conn.CheckNamedValue(value)
}

func (s *statement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.exec(func() (driver.Result, error) {
		if inner, can := s.Stmt.(driver.StmtExecContext); can {
			return inner.ExecContext(ctx, args)
		}
		return withoutNames(args, s.Stmt.Exec)
	})
}

func (s *statement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.query(func() (driver.Rows, error) {
		if inner, can := s.Stmt.(driver.StmtQueryContext); can {
			return inner.QueryContext(ctx, args)
		}
		return withoutNames(args, s.Stmt.Query)
	})
}

func withoutNames[T any](args []driver.NamedValue, call func([]driver.Value) (T, error)) (none T, err error) {
	values := make([]driver.Value, len(args))
	for i, arg := range args {
		if values[i] = arg.Value; arg.Name != "" {
			return none, errors.New("the driver takes no named parameters")
		}
	}
	return call(values)
}
