"""Runs small programs in processes of their own."""
import contextlib
import json
import os
import select
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from cairn_adapter.wire import Json

START: Json = {"op": "start", "seed": "1"}
SAVE: Json = {"op": "save"}
PATIENCE_SECONDS = 120  # Only so that a hang ends.
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(__file__).resolve().parents[1])}


def command(script: Path) -> str:
    return shlex.join(["env", f"PYTHONPATH={ENVIRONMENT['PYTHONPATH']}", sys.executable,
                       str(script)])


def replies(program: str, *requests: Json) -> list[Json]:
    done = subprocess.run([sys.executable, "-c", program], env=ENVIRONMENT, capture_output=True,
                          input="".join(json.dumps(each) + "\n" for each in requests), text=True,
                          timeout=PATIENCE_SECONDS, check=False)
    assert done.returncode == 0, done.stderr
    return list(map(json.loads, done.stdout.splitlines()))


@contextlib.contextmanager
def talking(*words: str, **variables: str) -> Iterator[Callable[[Json], Json]]:
    """Gives a function that sends Python, run with those words, a request and gives its reply."""
    with subprocess.Popen([sys.executable, *words], env=ENVIRONMENT | variables, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        def ask(request: Json) -> Json:
            assert child.stdin and child.stdout
            print(json.dumps(request), file=child.stdin, flush=True)
            assert select.select([child.stdout], [], [], PATIENCE_SECONDS)[0], "it hangs"
            return dict(json.loads(child.stdout.readline()))

        try:
            yield ask
            child.communicate(timeout=PATIENCE_SECONDS)
            assert child.returncode == 0
        finally:
            child.kill()


def act(verb: str, player: int = 1, **arguments: object) -> Json:
    return {"player": player, "do": verb, **arguments}


def step(*actions: Json, **more: object) -> Json:
    return {"op": "step", "actions": list(actions), **more}


def fault(do: str, call: int, action: int = 0, after: bool = False) -> Json:
    return {"action": action, "call": call, "do": do, "after": after}


def names(reply: Json) -> list[str]:
    """Of its events. A rejection has its reason."""
    assert "error" not in reply, reply["error"]
    return [event.get("reason", event["event"]) for event in reply["events"]]
