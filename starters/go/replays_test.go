package main

import (
	"path/filepath"
	"testing"

	"cairn.example/adapter/cairntest"
)

func TestReplays(t *testing.T) {
	if logs, _ := filepath.Glob("replays/*.cairn"); len(logs) == 0 {
		t.Skip("replays/ has no log yet: `cairn accept findings` puts one there once its bug is mended")
	}
	cairntest.Replay(t, "replays", "go run .")
}
