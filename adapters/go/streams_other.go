//go:build !linux

package cairn

import "os"

func takeStandardStreams() (input, output *os.File) {
	input, output = os.Stdin, os.Stdout
	os.Stdout = os.Stderr
	return input, output
}
