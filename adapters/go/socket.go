package cairn

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

// Gives the socket that CAIRN_ADDRESS names, or else the standard streams.
func connect() (io.Reader, io.WriteCloser) {
	const patience, pause = 30 * time.Second, 50 * time.Millisecond
	address := os.Getenv("CAIRN_ADDRESS")
	if address == "" {
		return takeStandardStreams()
	}
	// Go turns on TCP_NODELAY by itself.
	for began := time.Now(); ; time.Sleep(pause) {
		socket, err := net.DialTimeout("tcp", address, patience)
		if err == nil {
			return socket, socket
		}
		// Each system has its own number for a refusal, but all give it as the error of a system call.
		if !errors.As(err, new(*os.SyscallError)) || time.Since(began) > patience {
			fmt.Fprintln(os.Stderr, "cannot reach cairn at CAIRN_ADDRESS:", err)
			os.Exit(2)
		}
	}
}
