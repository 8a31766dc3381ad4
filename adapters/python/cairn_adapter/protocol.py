"""Answers cairn's requests, one by one."""
import contextlib
import gc
import itertools
import json
import os
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Generic, NamedTuple

from . import real_time
from . import state as states
from .channel import open_streams
from .dice import Dice, trace_draws
from .game import Game, S
from .life import Life, LifeIsOver, stores
from .places import is_the_librarys
from .run import Run
from .snapshots import Snapshot
from .start import Folder, Start
from .waiting import first_cause
from .wire import Json, plain, to_line

if TYPE_CHECKING:
    from .covering import Coverage

_decode = json.JSONDecoder().decode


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
    import locale
    now = real_time.time()
    return {"now": int(now), "utc_offset": time.localtime(now).tm_gmtoff,
            "locale": locale.setlocale(locale.LC_CTYPE), "string_hash": str(hash("cairn"))}


def _coverage_if_wanted() -> "Coverage | None":
    if os.environ.get("CAIRN_COVERAGE") != "1":
        return None
    from .covering import Coverage
    return Coverage(os.environ.get("CAIRN_COVER", ""))


class _Kept(NamedTuple):
    """Where its snapshot cannot be restored, its state is loaded after a start."""
    state: object
    snapshot: Snapshot | None
    simulation: Json | None
    life: Life
    held: Json | None


class Session(Generic[S]):
    def __init__(self, game: Game[S], can_load: bool) -> None:
        self._game, self._can_load = game, can_load
        self._run: Run[S] | None = None
        self._draws: list[Json] | None = None
        self._skips_hash = self._skips_holdings = self._has_replied = False
        self._restarts = 0
        self._last_start: Json = {}
        self._last_save: states.Saved | None = None
        self._slots: dict[int, _Kept] = {}
        self.waiter = game.waiter()
        self._thread_errors: list[BaseException] = []
        self._usual_hook, threading.excepthook = threading.excepthook, self._note_thread_error
        self._folder = Folder()
        self._input, self._output = open_streams()
        if game.is_concurrent and not game.has_async_verbs:
            from .databases import let_threads_share_sqlite
            let_threads_share_sqlite()
        self._coverage = _coverage_if_wanted()
        Life.current = Life()
        states.hash_scheme()
        gc.freeze()  # No collection, nor the exit, need go through the game's code and data again.

    @property
    def run(self) -> Run[S]:
        if self._run is None:
            raise ValueError("no run has started")
        return self._run

    def requests(self) -> Iterator[Json]:
        while line := self._read_line():
            try:
                request = dict(_decode(line.decode()))
            except (ValueError, TypeError) as error:
                self.send({"error": f"the request is no JSON object: {error}"})
                continue
            self._draws = [] if request.get("trace") else None
            self._has_replied = False
            self._skips_hash = bool(request.get("skip_hash"))
            self._skips_holdings = bool(request.get("skip_holdings"))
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
        if self._has_replied:  # A stop is told from within the action, which unwinds afterwards.
            return
        import traceback
        error = first_cause(error)
        frames = traceback.extract_tb(error.__traceback__)
        from_the_game_on = list(itertools.dropwhile(
            lambda frame: is_the_librarys(frame.filename), frames))
        stack = "".join(reversed(traceback.format_list(from_the_game_on or frames)))
        self.send({"error": f"{type(error).__name__}: {error}\n{stack}"})

    def answer(self, request: Json) -> None:
        try:
            self.send(self.waiter.run(self._reply_to(request)))
        except (Exception, LifeIsOver) as error:
            self.send_error(error)

    async def answer_async(self, request: Json) -> None:
        try:
            self.send(await self.waiter.run_async(self._reply_to(request)))
        except (Exception, LifeIsOver) as error:
            self.send_error(error)

    async def start(self, request: Json) -> None:
        self._last_start, self._slots = request, {}
        await self._begin_life(request)

    async def _begin_life(self, request: Json) -> None:
        earlier = self._run
        await self._end_life()
        self._restarts = request.get("restarts", 0)
        if "folder" in request or not self._restarts:
            self._folder = Folder(request.get("folder"))
        start = Start(int(request["seed"]), plain(request.get("setup")), request.get("pack"),
                      request.get("rules", 1), folder=self._folder, restarts=self._restarts)
        Life.current = Life(request.get("tick", 0), self._send_stop)
        Life.current.credit = self._coverage.credit if self._coverage else None
        self._run = await Run.opened(self._game, start, self.waiter, Life.current)
        if earlier and self._skips_holdings:  # After the load, most holders are as they were.
            self._run.known_goods = earlier.known_goods

    async def opening(self, is_a_load: bool = False) -> Json:
        run = self.run
        if not self._skips_holdings:
            run.held = await run.holdings()
        reply: Json = {} if run.held is None or self._skips_holdings else {"holdings": run.held}
        if self._restarts and run.opening_ledger:
            reply["ledger"] = run.opening_ledger
        if self._game.choices:
            reply["choices"] = await run.choices()
        if Life.has_had_a_store:
            reply["fallible"] = True
        return self._with_traces(reply, tells_lines=not is_a_load)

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
        closers += [each._cairn_roll_back for each in stores]
        for closer in closers:
            with contextlib.suppress(Exception):  # It may be closed already.
                await self.waiter.ask(closer)
        if run and self._game.close:
            await self.waiter.ask(self._game.close, run.state)

    def _send_stop(self, results: Json) -> None:
        self.send(self._with_traces(results))
        self._has_replied = True
        with contextlib.suppress(ConnectionError):
            self._input.peek(1)

    def step_reply(self, results: Json) -> Json:
        if self._thread_errors:
            raise self._thread_errors.pop(0)
        if self._game.save and not (self._skips_hash or "paused" in results):
            results["hash"] = states.hash_of(self.run.state, self._game.transient,
                                             self._game.opaque, self._folder.path_in_use)
        return self._with_traces(results)

    def _with_traces(self, reply: Json, tells_lines: bool = True) -> Json:
        if self._draws is not None:
            reply["draws"] = self._draws
        if self._coverage and tells_lines:
            reply |= self._coverage.news(Life.current.running)
        return reply

    def _note_thread_error(self, failure: threading.ExceptHookArgs) -> None:
        if isinstance(failure.exc_value, Exception):
            self._thread_errors.append(failure.exc_value)
        self._usual_hook(failure)

    async def _reply_to(self, request: Json) -> Json:
        game, op, ask = self._game, request.get("op"), self.waiter.ask
        if op != "keep":
            self._last_save = None
        if op == "step":
            run = self.run
            actions = list(map(run.read, request.get("actions") or ()))
            return self.step_reply(
                await run.play_tick(actions, request.get("faults"), request.get("release")))
        if op == "environment":
            return _environment()
        if op == "hello":
            return await self._hello()
        if op == "source" and self._coverage:
            return self._coverage.describe(request.get("paths") or ())
        if op == "start":
            await self.start(request)
            return await self.opening()
        if op == "save" and game.save:
            self._last_save = self._save()
            return self._last_save.reply
        if op == "keep" and game.save and self._can_load:
            return self._keep(request.get("slot", 0), self._last_save or self._save())
        if op == "load" and game.save and self._can_load:
            await (self._load(request["state"]) if "state" in request
                   else self._go_back(request.get("slot", 0)))
            return await self.opening(is_a_load=True)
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

    async def _hello(self) -> Json:
        await self._game.learn_schema(self.waiter)
        reply: Json = {"protocol": 1, **self._game.declaration(self._can_load)}
        if self._coverage:
            reply["can"].append("coverage")
        if token := os.environ.get("CAIRN_TOKEN"):
            reply["token"] = token
        return reply

    def _save(self) -> states.Saved:
        run, life = self.run, self.run.life
        if life.stage and life.stage.held:
            return states.Saved({"state": None, "unsaved": "state: an action is held"})
        saved = states.save(run.state, self._game.transient,
                            life.clock.saved() if life.clock else None, self._folder.path_in_use)
        if why := self._beyond_the_state():
            saved.reply["unsaved"] = f"state: {why}"
        return saved

    def _keep(self, slot: int, saved: states.Saved) -> Json:
        if "unsaved" in saved.reply:
            return {"unsaved": saved.reply["unsaved"]}
        # Only a start makes the transient members anew.
        snapshot = None if self._game.transient else Snapshot.of(saved.objects())
        self._slots[slot] = _Kept(saved.reply["state"], snapshot, saved.simulation, self.run.life,
                                  self.run.held)
        return {}

    async def _go_back(self, slot: int) -> None:
        if slot not in self._slots:
            raise ValueError(f"nothing is kept in slot {slot}")
        kept, run = self._slots[slot], self.run
        if not kept.snapshot or kept.life is not run.life or self._beyond_the_state():
            await self._begin_life(self._last_start)
            return await self._load(kept.state)
        kept.snapshot.restore()
        run.held = kept.held
        await self._finish_load(kept.simulation)

    def _beyond_the_state(self) -> str | None:
        if Life.has_had_a_store or self._game.restart or self._folder.path_in_use:
            return "the game keeps a part of it in a store"
        if self.run.life.stage and self.run.life.stage.unended:
            return "an action has not ended"
        for task in self.waiter.tasks.running() if self.waiter.tasks else ():
            return f"the task {getattr(task.get_coro(), '__qualname__', '')} has not ended"
        return None

    async def _load(self, saved: object) -> None:
        run = self.run
        await self.waiter.cancel_tasks()
        run.state, simulation = states.load(saved, run.state, self._game.transient, run.start)
        await self._finish_load(simulation)
        if self._skips_holdings:
            run.held = await run.holdings()

    async def _finish_load(self, simulation: Json | None) -> None:
        run = self.run
        if run.life.clock and simulation:
            run.life.clock.load(simulation)
        if self._game.after_load:
            await self.waiter.ask(self._game.after_load, run.state)
