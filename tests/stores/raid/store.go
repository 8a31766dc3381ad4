package main

import (
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
)

const tables = `
CREATE TABLE IF NOT EXISTS wallets (player bigint PRIMARY KEY, coins bigint NOT NULL);
CREATE TABLE IF NOT EXISTS stash (player bigint, id bigint, kind text NOT NULL,
	deployed bool NOT NULL DEFAULT false, PRIMARY KEY (player, id));
CREATE TABLE IF NOT EXISTS listings (id bigint PRIMARY KEY, kind text, seller bigint, price bigint);
CREATE TABLE IF NOT EXISTS gifts (player bigint PRIMARY KEY);
CREATE TABLE IF NOT EXISTS receipts (key text PRIMARY KEY);
CREATE SEQUENCE IF NOT EXISTS serials;`

const newSeason = `
DELETE FROM wallets; DELETE FROM stash; DELETE FROM listings; DELETE FROM gifts; DELETE FROM receipts;
INSERT INTO wallets VALUES (1, 60), (2, 60), (3, 60);
INSERT INTO stash VALUES (1, 1, 'rifle'), (1, 2, 'vest'), (2, 3, 'rifle'), (2, 4, 'medkit'), (3, 5, 'pistol');
SELECT setval('serials', 5);`

// Gear that was in a raid when the server went down is given back.
const recovery = `UPDATE stash SET deployed = false WHERE deployed`

// A querier is the pool or a transaction.
type querier interface {
	Exec(query string, values ...any) (sql.Result, error)
	QueryRow(query string, values ...any) *sql.Row
}

type store struct{ *sql.DB }

// transact does the work once or not at all, and gives an error only in the second case.
// A commit that fails may have been made, so it is sent again under the same key.
func (s store) transact(work func(querier) error) error {
	key, inDoubt := newKey(), false
	attempt := func() error {
		tx, err := s.Begin()
		if err != nil {
			return err
		}
		defer tx.Rollback()
		isNew, err := changes(tx, "INSERT INTO receipts VALUES ($1) ON CONFLICT DO NOTHING", key)
		if err != nil || !isNew {
			return err
		}
		inDoubt = false
		if err := work(tx); err != nil {
			return err
		}
		inDoubt = !bug("commit_in_doubt")
		if err := tx.Commit(); !bug("unchecked_commit") {
			return err
		}
		return nil
	}
	for {
		if err := attempt(); err == nil || !inDoubt {
			return err
		}
	}
}

func newKey() string {
	var key [16]byte
	if _, err := rand.Read(key[:]); err != nil {
		panic(err)
	}
	return hex.EncodeToString(key[:])
}

func changes(q querier, query string, values ...any) (bool, error) {
	result, err := q.Exec(query, values...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

func ifNoRow(err, instead error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return instead
	}
	return err
}
