package turns

import (
	"bytes"
	"runtime"
	"strings"
)

// Goroutine gives the number of the caller's.
func Goroutine() string {
	var head [40]byte
	return string(bytes.Fields(head[:runtime.Stack(head[:], false)])[1])
}

type activity int

const (
	working activity = iota
	// Time or another process may wake it.
	awaitsOutside
	// Another goroutine may wake it, but so may a real timer or the network.
	awaitsSignal
	// Only another goroutine can wake it.
	awaitsLock
)

// What each goroutine but the caller's does, all at one instant.
func activities() map[string]activity {
	dump := make([]byte, 16<<10)
	size := runtime.Stack(dump, true)
	for size == len(dump) {
		dump = make([]byte, 4*len(dump))
		size = runtime.Stack(dump, true)
	}
	found := map[string]activity{}
	for _, stack := range strings.Split(string(dump[:size]), "\n\ngoroutine ")[1:] {
		number, _, _ := strings.Cut(stack, " ")
		_, rest, _ := strings.Cut(stack, "[")
		status, frames, _ := strings.Cut(rest, "\n")
		found[number] = activityOf(status, frames)
	}
	return found
}

func activityOf(status, frames string) activity {
	is := func(prefix string) bool { return strings.HasPrefix(status, prefix) }
	in := func(function string) bool { return strings.Contains(frames, function) }
	switch {
	// Go 1.19 says semacquire of every lock, the runtime's own among them.
	case is("sync.Mutex"), is("sync.RWMutex"), is("semacquire") && in("sync.runtime_SemacquireMutex("),
		is("chan send"), is("select") && strings.HasPrefix(frames, "database/sql.(*DB).conn("):
		return awaitsLock
	case is("sync."), is("semacquire") && in("sync.runtime_Semacquire("), is("chan receive"), is("select"):
		return awaitsSignal
	case is("IO wait"), is("sleep"), in("os/signal.signal_recv("):
		return awaitsOutside
	}
	return working
}

func anyWorking(goroutines map[string]activity) bool {
	for _, each := range goroutines {
		if each == working {
			return true
		}
	}
	return false
}
