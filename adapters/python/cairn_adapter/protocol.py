"""Answers cairn's requests, one by one."""
import contextlib
import functools
import json
import locale
import os
import threading
import time
import traceback
from collections.abc import Iterator
from typing import Generic

from . import state as states
from .channel import open_streams
from .databases import let_threads_share_sqlite, roll_back
from .dice import Dice, trace_draws
from .fallible import Fallible, stores
from .game import Game, S
from .life import Life, LifeIsOver
from .objects import attributes
from .run import Run
from .start import Folder, Start
from .waiting import first_cause
from .wire import Json, plain, to_line


def serve(game: Game[S]) -> None:
    """Returns when cairn hangs up. Without a socket, prints go to standard error from here on."""
    session = Session(game, can_load=True)
    for request in session.requests():
        session.answer(request)
    session.waiter.run(session.close())


async def serve_async(game: Game[S]) -> None:
    """Like `serve`, for a game that needs the event loop that is already running."""
    session = Session(game, can_load=True)
    for request in session.requests():
        await session.answer_async(request)
    await session.waiter.run_async(session.close())


def _environment() -> Json:
    return {"now": int(time.time()), "utc_offset": time.localtime().tm_gmtoff,
            "locale": locale.setlocale(locale.LC_CTYPE), "string_hash": str(hash("cairn"))}


class Session(Generic[S]):
    def __init__(self, game: Game[S], can_load: bool) -> None:
        self._game, self._can_load = game, can_load
        self._run: Run[S] | None = None
        self._draws: list[Json] | None = None
        self._skips_hash = False
        self._restarts = 0
        self.waiter = game.waiter()
        self._thread_errors: list[BaseException] = []
        self._usual_hook, threading.excepthook = threading.excepthook, self._note_thread_error
        self._folder = Folder()
        self._input, self._output = open_streams()
        if game.is_concurrent and not game.has_async_verbs:
            let_threads_share_sqlite()
        Life.current = Life()

    @property
    def run(self) -> Run[S]:
        if self._run is None:
            raise ValueError("no run has started")
        return self._run

    def requests(self) -> Iterator[Json]:
        while line := self._read_line():
            try:
                request = dict(json.loads(line.decode()))
            except (ValueError, TypeError) as error:
                self.send({"error": f"the request is no JSON object: {error}"})
                continue
            self._draws = [] if request.get("trace") else None
            self._skips_hash = bool(request.get("skip_hash"))
            trace_draws(self._draws)
            yield request

    def _read_line(self) -> bytes:
        try:
            return self._input.readline()
        except ConnectionError:
            return b""

    def send(self, reply: Json) -> None:
        try:
            self._output.write(to_line(reply))
            self._output.flush()
        except ConnectionError:
            pass  # The next read ends the session.

    def send_error(self, error: BaseException) -> None:
        error = first_cause(error)
        stack = "".join(reversed(traceback.format_tb(error.__traceback__)))
        self.send({"error": f"{type(error).__name__}: {error}\n{stack}"})

    def answer(self, request: Json) -> None:
        try:
            self.send(self.waiter.run(self._reply_to(request)))
        except LifeIsOver:
            pass
        except Exception as error:
            self.send_error(error)

    async def answer_async(self, request: Json) -> None:
        try:
            self.send(await self.waiter.run_async(self._reply_to(request)))
        except LifeIsOver:
            pass
        except Exception as error:
            self.send_error(error)

    async def start(self, request: Json) -> None:
        await self._end_life()
        self._restarts = request.get("restarts", 0)
        if "folder" in request or not self._restarts:
            self._folder = Folder(request.get("folder"))
        start = Start(int(request["seed"]), request.get("setup"), request.get("pack"),
                      request.get("rules", 1), folder=self._folder, restarts=self._restarts)
        Life.current = Life(request.get("tick", 0), self._send_stop)
        self._run = await Run.opened(self._game, start, None, self.waiter, Life.current)

    async def opening(self) -> Json:
        run = self.run
        run.held = await run.holdings()
        reply: Json = {} if run.held is None else {"holdings": run.held}
        if self._restarts and run.opening_ledger:
            reply["ledger"] = run.opening_ledger
        if self._game.choices:
            reply["choices"] = await run.choices()
        if Fallible.in_use:
            reply["fallible"] = True
        return self._with_draws(reply)

    async def close(self) -> None:
        await self._end_life()
        threading.excepthook = self._usual_hook
        self._folder = Folder()
        with contextlib.suppress(ConnectionError), self._input, self._output:
            pass

    async def _end_life(self) -> None:
        life, run, self._run = Life.current, self._run, None
        life.end()
        if life.stage:
            life.stage.unwind()
        await self.waiter.cancel_tasks()
        Life.current = Life()
        closers, life.closers = life.closers, []
        closers += [functools.partial(roll_back, each._cairn_target) for each in stores]
        for closer in closers:
            with contextlib.suppress(Exception):  # It may be closed already.
                await self.waiter.ask(closer)
        if run and self._game.close:
            await self.waiter.ask(self._game.close, run.state)

    def _send_stop(self, results: Json) -> None:
        self.send(self._with_draws(results))
        with contextlib.suppress(ConnectionError):
            self._input.peek(1)

    def step_reply(self, results: Json) -> Json:
        if self._thread_errors:
            raise self._thread_errors.pop(0)
        if self._game.save and not (self._skips_hash or "paused" in results or Fallible.in_use
                                    or self._game.restart):
            saved = states.save(self.run.state, self._game.transient, self._game.opaque)
            results["hash"] = states.digest(saved)
        return self._with_draws(results)

    def _with_draws(self, reply: Json) -> Json:
        return reply if self._draws is None else {**reply, "draws": self._draws}

    def _note_thread_error(self, failure: threading.ExceptHookArgs) -> None:
        if isinstance(failure.exc_value, Exception):
            self._thread_errors.append(failure.exc_value)
        self._usual_hook(failure)

    async def _reply_to(self, request: Json) -> Json:
        game, op, ask = self._game, request.get("op"), self.waiter.ask
        if op == "step":
            run = self.run
            actions = list(map(run.read, request.get("actions") or ()))
            return self.step_reply(
                await run.play_tick(actions, request.get("faults"), request.get("release")))
        if op == "environment":
            return _environment()
        if op == "hello":
            await game.learn_schema(self.waiter)
            token = os.environ.get("CAIRN_TOKEN")
            return {"protocol": 1, **game.declaration(self._can_load),
                    **({"token": token} if token else {})}
        if op == "start":
            await self.start(request)
            return await self.opening()
        if op == "save" and game.save:
            if Fallible.in_use or game.restart:
                return {"state": None, "unsaved": "state: the game has a store"}
            return {"state": states.save(self.run.state, game.transient)}
        if op == "load" and game.save and self._can_load:
            self._load(request["state"])
            return await self.opening()
        if op == "draw" and game.draw:
            return {"drawing": plain(await ask(game.draw, self.run.state), op)}
        if op == "observe" and game.observe:
            return {"view": plain(await ask(game.observe, self.run.state, request["player"]), op)}
        if op == "suggest" and game.suggest:
            dice, players = Dice(int(request["random"])), request.get("players", 1)
            return {"ticks": plain(await ask(game.suggest, self.run.state, dice, players), op)}
        if op == "world" and game.world:
            return dict(plain(await ask(game.world, Dice(int(request["random"]))), op))
        return {"error": f"this game does not answer the op {json.dumps(op)}"}

    def _load(self, saved: object) -> None:
        started, loaded = self.run.state, states.load(saved)
        for key in self._game.transient:
            if isinstance(started, dict):
                loaded[key] = started[key]
            else:
                object.__setattr__(loaded, key, attributes(started)[key])
        self.run.state = loaded
