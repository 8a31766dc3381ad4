package turns

import (
	"sync"
	"sync/atomic"
)

var (
	served atomic.Pointer[Life]
	// HasStore is set once a database has been wrapped.
	HasStore atomic.Bool
	// Runs counts the starts that are no restarts.
	Runs atomic.Int64

	resources sync.Map

	abandoned    sync.Map
	hasAbandoned atomic.Bool
)

// Served is the life that cairn is playing. In production there is none.
func Served() *Life { return served.Load() }

func Serve(l *Life) { served.Store(l) }

// Track has CloseResources call `close`, unless the key is forgotten by then.
func Track(key any, close func()) { resources.Store(key, close) }

func Forget(key any) { resources.Delete(key) }

// CloseResources closes all at once, since one may be busy until another lets go of a lock.
func CloseResources() {
	var closing sync.WaitGroup
	resources.Range(func(key, close any) bool {
		Forget(key)
		closing.Add(1)
		go func() {
			defer closing.Done()
			close.(func())()
		}()
		return true
	})
	closing.Wait()
}

// Go cannot end a goroutine that is blocked. Should it ever wake, it must not pass for a helper of a later task.
func abandon(goroutine string) {
	abandoned.Store(goroutine, true)
	hasAbandoned.Store(true)
}

func isAbandoned() (found bool) {
	if hasAbandoned.Load() {
		_, found = abandoned.Load(Goroutine())
	}
	return found
}
