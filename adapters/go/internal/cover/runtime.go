//go:build go1.20

package cover

import "runtime/coverage"

var writeMeta, writeCounters, clearCounters = coverage.WriteMeta, coverage.WriteCounters, coverage.ClearCounters
