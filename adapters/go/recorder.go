package cairn

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// Recorder is one output for any number of live runs, for `cairn import - --out DIR`.
// A goroutine of its own does the writing. Set its fields before the first run.
type Recorder struct {
	BacklogBytes int
	CloseTimeout time.Duration

	lock            sync.Mutex
	changed         *sync.Cond
	backlog         [][]byte
	queued, dropped int
	closing, closed bool
	done            chan struct{}
}

func NewRecorder(output io.Writer) *Recorder {
	// Otherwise Go ends the program when the reader of standard output goes away.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	r := &Recorder{BacklogBytes: 16 << 20, CloseTimeout: 5 * time.Second, done: make(chan struct{})}
	r.changed = sync.NewCond(&r.lock)
	go r.writeBacklog(output)
	return r
}

// DroppedLines counts the lines that were not written, because the output was slow or gone.
func (r *Recorder) DroppedLines() (lines int) {
	r.change(func() { lines = r.dropped })
	return lines
}

// Close waits for the backlog, and says on standard error how many lines were dropped.
func (r *Recorder) Close() {
	r.change(func() { r.closing = true })
	select {
	case <-r.done:
	case <-time.After(r.CloseTimeout):
		r.giveUp()
	}
	if lines := r.DroppedLines(); lines > 0 {
		fmt.Fprintf(os.Stderr, "cairn: the recorder dropped %d lines\n", lines)
	}
}

func (r *Recorder) change(change func()) {
	r.lock.Lock()
	defer r.lock.Unlock()
	change()
	r.changed.Signal()
}

func (r *Recorder) offer(lines []byte, pastLimit bool) (taken bool) {
	r.change(func() {
		if taken = !r.closed && (pastLimit || r.queued+len(lines) <= r.BacklogBytes); taken {
			r.backlog, r.queued = append(r.backlog, lines), r.queued+len(lines)
		}
	})
	return taken
}

func countLines(lines []byte) int { return bytes.Count(lines, []byte("\n")) }

func (r *Recorder) drop(lines []byte) { r.change(func() { r.dropped += countLines(lines) }) }

func (r *Recorder) giveUp() {
	r.change(func() {
		for _, lines := range r.backlog {
			r.dropped += countLines(lines)
		}
		r.backlog, r.closed = nil, true
	})
}

func (r *Recorder) awaitOldest() []byte {
	r.lock.Lock()
	defer r.lock.Unlock()
	for len(r.backlog) == 0 && !r.closing {
		r.changed.Wait()
	}
	if len(r.backlog) == 0 {
		return nil
	}
	return r.backlog[0]
}

func (r *Recorder) writeBacklog(output io.Writer) {
	defer close(r.done)
	defer r.giveUp()
	for lines := r.awaitOldest(); lines != nil; lines = r.awaitOldest() {
		// The first newline ends any line that the game has left half written.
		if _, err := output.Write(append([]byte("\n"), lines...)); err != nil {
			return
		}
		r.change(func() {
			if !r.closed {
				r.backlog, r.queued = r.backlog[1:], r.queued-len(lines)
			}
		})
	}
}
