"""The connection to cairn, with a listener of the test's own on loopback."""
import json
import os
import socket
import struct
import subprocess
from collections.abc import Iterator

import pytest
from programs import HELLO, PATIENCE_SECONDS, START, Json, act, ask, command, run, step


@pytest.fixture
def port() -> Iterator[socket.socket]:
    """It refuses connections until it listens."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        bound.settimeout(PATIENCE_SECONDS)
        yield bound


def launch(program: str, port: socket.socket, **settings: str) -> subprocess.Popen[str]:
    address = f"127.0.0.1:{port.getsockname()[1]}"
    return subprocess.Popen(
        command(program), env={**os.environ, "CAIRN_ADDRESS": address, **settings},
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def converse(port: socket.socket, *requests: Json) -> list[Json]:
    port.listen()
    with port.accept()[0] as line, line.makefile("r") as replies:
        line.sendall("".join(json.dumps(each) + "\n" for each in requests).encode())
        line.shutdown(socket.SHUT_WR)
        return [json.loads(reply) for reply in replies]


@pytest.mark.parametrize("program", ["vault", "vault loop"])
def test_the_same_lines_are_spoken_and_prints_stay_where_they_were(program: str,
                                                                   port: socket.socket) -> None:
    requests = [HELLO, START, step(act("roll")), HELLO]
    game = launch(program, port, CAIRN_TOKEN="swordfish")
    replies = converse(port, *requests)
    assert game.communicate() == ("stray print\n", "") and game.returncode == 0
    assert [replies[0].pop("token"), replies[3].pop("token")] == ["swordfish"] * 2
    assert replies == ask(program, *requests)


def test_it_tries_again_while_it_is_refused(port: socket.socket) -> None:
    game = launch("vault", port)
    with pytest.raises(subprocess.TimeoutExpired):
        game.wait(timeout=0.5)
    assert converse(port, HELLO)[0]["game"] == "vault" and game.wait() == 0


def test_it_returns_when_cairn_drops_the_line_with_replies_unread(port: socket.socket) -> None:
    game = launch("vault", port)
    port.listen()
    with port.accept()[0] as line:
        line.sendall((json.dumps(HELLO) + "\n").encode() * 500)
        line.recv(1)
        line.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert game.communicate() == ("", "") and game.returncode == 0


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.1:", "127.0.0.1:x", "127.0.0.1:65536"])
def test_a_bad_address_is_named(address: str) -> None:
    done = run("vault", CAIRN_ADDRESS=address)
    assert done.returncode == 2 and f"={address}: that is not HOST:PORT" in done.stderr


def test_a_crash_is_told_on_standard_error(port: socket.socket) -> None:
    game = launch("vault", port)
    converse(port, START, step(act("boom")))
    printed, complaint = game.communicate()
    assert printed == "" and "SIGSEGV in boom at vault.c" in complaint


def test_a_build_without_the_module_says_what_it_lacks(port: socket.socket) -> None:
    game = launch("bazaar_core", port)
    assert "without cairn_socket.c" in game.communicate()[1] and game.returncode == 2
