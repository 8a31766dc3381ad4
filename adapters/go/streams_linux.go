package cairn

import (
	"os"
	"syscall"
)

// Moves the descriptors themselves, so that a logger which already holds os.Stdout, C code and
// child processes all write to standard error.
func takeStandardStreams() (input, output *os.File) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		panic(err)
	}
	defer nothing.Close()
	return take(syscall.Stdin, int(nothing.Fd())), take(syscall.Stdout, syscall.Stderr)
}

func take(descriptor, replacement int) *os.File {
	taken, err := syscall.Dup(descriptor)
	if err == nil {
		syscall.CloseOnExec(taken)
		err = syscall.Dup3(replacement, descriptor, 0)
	}
	if err != nil {
		panic(err)
	}
	return os.NewFile(uintptr(taken), "cairn")
}
