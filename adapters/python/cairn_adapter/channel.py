"""The line to cairn: the standard streams, or a socket if CAIRN_ADDRESS is set."""
import io
import os
import sys

from .real_time import monotonic, sleep

_CONNECT_SECONDS = 30
_RETRY_SECONDS = 0.1

Streams = tuple[io.BufferedReader, io.BufferedWriter]


def open_streams() -> Streams:
    address = os.environ.get("CAIRN_ADDRESS")
    return _connect(address) if address else _take_standard_streams()


def _take_standard_streams() -> Streams:
    streams = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    os.dup2(2, 1)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return streams


def _connect(address: str) -> Streams:
    import socket
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise ValueError(f"CAIRN_ADDRESS is {address!r}, and must be HOST:PORT")
    deadline = monotonic() + _CONNECT_SECONDS
    while monotonic() < deadline:
        try:
            line = socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS)
        except ConnectionRefusedError:
            sleep(_RETRY_SECONDS)
            continue
        with line:  # It stays open until both streams are closed.
            line.settimeout(None)
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return line.makefile("rb"), line.makefile("wb")
    raise ConnectionRefusedError(f"nothing listens at {address}: run cairn with --listen")
