import json
import socket
import subprocess
import sys

from programs import ENVIRONMENT, PATIENCE_SECONDS, START, act, step

PROGRAM = """
import os, select, sys
del os.fork, os.register_at_fork, os.lockf, select.poll, select.epoll
sys.modules.update(fcntl=None, termios=None, resource=None, pwd=None)
import cairn_adapter as cairn
def shout(state, tick, player): print(input())
game = cairn.Game("g", lambda start: {}, close=lambda state: print("closed"))
game.verb(shout)
print("connecting", flush=True)
cairn.serve(game)
"""


def test_a_game_connects_with_nothing_of_unixs_and_keeps_its_streams() -> None:
    with socket.socket() as door:
        door.bind(("127.0.0.1", 0))
        door.settimeout(PATIENCE_SECONDS)
        given = {"CAIRN_ADDRESS": f"127.0.0.1:{door.getsockname()[1]}", "CAIRN_TOKEN": "word"}
        with subprocess.Popen([sys.executable, "-c", PROGRAM], env=ENVIRONMENT | given, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            assert child.stdin and child.stdout and child.stdout.readline() == "connecting\n"
            print("typed", file=child.stdin, flush=True)
            door.listen()
            with door.accept()[0] as line, line.makefile("rw") as lines:
                answers = []
                for request in ({"op": "hello"}, START, step(act("shout")), {"op": "hello"}):
                    print(json.dumps(request), file=lines, flush=True)
                    answers.append(json.loads(lines.readline()))
            assert child.communicate(timeout=PATIENCE_SECONDS)[0].endswith("typed\nclosed\n")
    assert answers[0]["token"] == "word" and answers[0] == answers[3]
    assert answers[2]["events"] == [] and child.returncode == 0


def test_an_address_without_a_port_is_named() -> None:
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True,
                          env=ENVIRONMENT | {"CAIRN_ADDRESS": "localhost"}, check=False)
    assert "must be HOST:PORT" in done.stderr
