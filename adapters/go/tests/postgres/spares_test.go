package postgres

import (
	"database/sql"
	"testing"

	cairn "cairn.example/adapter"
	"cairn.example/adapter/cairnsql"
	"cairn.example/adapter/tests/peer"
)

// Plays five runs, each of which asks for one value, and gives the answers.
func answersOfRuns(t *testing.T, source string, beforeEach func() error, query string) (answers []string) {
	game := cairn.Game[shop]{Name: "shop", Restart: true, Start: func(cairn.Start) (*shop, error) {
		if err := beforeEach(); err != nil {
			return nil, err
		}
		db, err := cairnsql.Open("postgres", source)
		return &shop{db}, err
	}}
	game.Verb("ask", func(s *shop, _ *cairn.Tick, _ int) error {
		var answer string
		err := s.db.QueryRow(query).Scan(&answer)
		answers = append(answers, answer)
		return err
	})
	p := peer.Connect(t, game.Serve)
	for run := 0; run < 5; run++ {
		p.Expect(peer.Start, `{"fallible":true}`)
		p.Expect(step("ask"), `{"events":[]}`)
	}
	return answers
}

func nothing() error { return nil }

func TestAConnectionOutlivesItsRunWithoutItsSession(t *testing.T) {
	answers := answersOfRuns(t, address+" application_name=first", nothing, `create temp table scratch ();
		select pg_backend_pid() || current_setting('application_name') || set_config('application_name', 'x', false)`)
	if answers[0] == answers[1] || answers[1] != answers[4] {
		t.Fatalf("the sessions were %q", answers)
	}
}

func TestAStatementWithANameIsNotLeftForTheNextRun(t *testing.T) {
	answersOfRuns(t, address+" application_name=second", nothing, "prepare named as select 1; select 1")
}

func TestADatabaseCanBeDroppedForEachRun(t *testing.T) {
	admin, err := sql.Open("postgres", address)
	if err != nil {
		t.Fatal(err)
	}
	defer admin.Close()
	answersOfRuns(t, address+" dbname=brief", func() error {
		_, err := admin.Exec("drop database if exists brief")
		if err == nil {
			_, err = admin.Exec("create database brief")
		}
		return err
	}, "select 1")
}
