// Package cairntest runs cairn from a game's own tests.
package cairntest

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// Replay replays the logs in the game that command starts, and fails with cairn's report.
func Replay(t testing.TB, folder, command string, flags ...string) {
	t.Helper()
	_, _ = filepath.Glob(filepath.Join(folder, "*")) // Tells the cache of `go test` to watch the folder.
	arguments := append([]string{"replay", folder, "--exec", command}, flags...)
	if report, err := exec.Command("cairn", arguments...).CombinedOutput(); err != nil {
		t.Fatalf("cairn replay: %v\n%s", err, report)
	}
}
