//go:build !go1.20

package cover

import (
	"errors"
	"io"
)

var errTooOld = errors.New("only Go 1.20 and later count in programs")

func writeMeta(io.Writer) error     { return errTooOld }
func writeCounters(io.Writer) error { return errTooOld }
func clearCounters() error          { return errTooOld }
