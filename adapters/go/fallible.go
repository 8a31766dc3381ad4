package cairn

import (
	"fmt"
	"path"
	"runtime"

	"cairn.example/adapter/internal/turns"
)

// ErrFailed is what a call returns when cairn fails it. It wraps syscall.EIO.
var ErrFailed = turns.ErrFailed

// Fallible marks a call that leaves the process, such as a write to a file or to another service:
//
//	err := cairn.Fallible(func() error { return os.WriteFile(name, text, 0o600) })
//
// Within a verb, a timer or EndOfTick, cairn may fail the call, hold it or restart the game, before
// the call is made or after. At any other time, and in production, it is just made.
// The game must declare Fallible, Restart or Concurrent. For database/sql, see package cairnsql.
func Fallible(call func() error) error { return fallible(nil, call) }

// FallibleWith is like Fallible, with an error of your own in place of ErrFailed.
func FallibleWith(failure error, call func() error) error { return fallible(failure, call) }

func fallible(failure error, call func() error) error {
	if turns.Served() == nil {
		return call()
	}
	_, file, line, _ := runtime.Caller(2)
	place := func() string { return fmt.Sprintf("%s:%d", path.Base(file), line) }
	return (&turns.Call{Place: place, Failure: failure, Make: func(*turns.Task) error { return call() }}).Do()
}
