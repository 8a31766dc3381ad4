"""One run of a game, played by cairn or by a live server."""
import functools
import types
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Generic

from .game import Game, S, is_async
from .life import Life, LifeIsOver, Runner, Turn
from .recorder import Recorder
from .recording import Recording
from .start import Start
from .tick import Goods, Holdings, present
from .verbs import Action
from .waiting import Waiter
from .wire import Json, plain, with_text_keys

if TYPE_CHECKING:
    from .clock import Clock


def _changes(before: Json, after: Json) -> Json:
    if before == after:
        return {}
    changed = {holder: goods for holder, goods in after.items()
               if goods is not before.get(holder) and goods != before.get(holder, [])}
    if before.keys() != after.keys():
        changed |= {holder: [] for holder in before if before[holder] and holder not in after}
    return changed


def _copies(listed: list[Goods], holder: str) -> tuple[list[Json], list[Json]]:
    """With the empty stacks, and without."""
    sent = present(listed, holder)
    if len(sent) == len(listed):
        return sent, sent
    rest = iter(sent)
    return [dict(each) if each.get("count") == 0 else next(rest) for each in listed], sent


class Run(Generic[S]):
    state: S
    held: Json | None = None
    _recording: Recording | None = None

    def __init__(self, game: Game[S], start: Start, recorder: Recorder | None = None) -> None:
        waiter = game.waiter()
        waiter.run(self._open_live(game, start, recorder, waiter))

    @classmethod
    async def start_async(cls, game: Game[S], start: Start,
                          recorder: Recorder | None = None) -> "Run[S]":
        """Like the constructor, for a server whose event loop is running."""
        run, waiter = cls.__new__(cls), game.waiter()
        await waiter.run_async(run._open_live(game, start, recorder, waiter))
        return run

    @property
    def finished(self) -> bool:
        return self._waiter.run(self._ask_if_finished())

    def step(self, actions: Iterable[Action]) -> Json:
        """Plays a tick, and returns the protocol's reply: `events`, `holdings_changed` and more."""
        return self._waiter.run(self._play_live(actions))

    async def step_async(self, actions: Iterable[Action]) -> Json:
        """Like `step`, for a server whose event loop is running. Calls take turns."""
        given = list(actions)
        async with self._waiter.own_tasks().turn:
            return await self._waiter.run_async(self._play_live(given))

    def stop(self) -> None:
        """Ends the recording, once the tick that may be in play is over."""
        self._stopping = True
        if self._recording and not self._in_tick:
            self._recording.stop("finished" if self._finished else "stopped")

    @classmethod
    async def opened(cls, game: Game[S], start: Start, waiter: Waiter, life: Life) -> "Run[S]":
        """For cairn to play. The game has not been asked for its holdings yet."""
        run = cls.__new__(cls)
        await run._open(game, start, waiter, life)
        return run

    async def _open_live(self, game: Game[S], start: Start, recorder: Recorder | None,
                         waiter: Waiter) -> None:
        if recorder:
            await game.learn_schema(waiter)
        await self._open(game, start, waiter, Life())
        self.held = await self.holdings()
        if recorder:
            self._recording = Recording(recorder, game.declaration(), self.start, self.held)
        self.id = self._recording.id if self._recording else ""

    async def _open(self, game: Game[S], start: Start, waiter: Waiter, life: Life) -> None:
        self.start = start = start.for_run(game.pack, life.report)
        self.game, self._waiter, self.life = game, waiter, life
        self._in_tick = self._stopping = self._finished = False
        if life.clock:
            Life.current = life
            life.clock.seed(start.seed, start.restarts)
        self.state = await waiter.ask(game.start, start)
        if isinstance(self.state, (types.GeneratorType, types.AsyncGeneratorType)):
            raise TypeError("start is a generator: it must return the state")
        if waiter.tasks:
            waiter.tasks.leave_running()
        self.opening_ledger: list[Json] = life.report.take().get("ledger", [])
        self.known_goods: dict[str, tuple[list[Json], list[Json]]] = {}

    async def _play_live(self, actions: Iterable[Action]) -> Json:
        read, recording = [self.read(action) for action in actions], self._recording
        if self._in_tick:
            raise RuntimeError("a step of this run began while another was in play")
        self._in_tick = True
        try:
            if recording:
                recording.before_tick(read)
            try:
                results = await self.play_tick(read)
            except BaseException as error:
                # An interrupt, an exit or a cancellation is no crash that a replay would meet.
                if recording:
                    recording.break_off("crashed" if isinstance(error, Exception) else "salvaged")
                raise
            if recording:
                recording.after_tick(read, results)
        finally:
            self._in_tick = False
        if self._stopping:
            self.stop()
        return results

    def read(self, action: Action) -> Json | None:
        verb = self.game.verbs.get(str(action.get("do")))
        return verb.read(action) if verb else None

    async def play_tick(self, actions: list[Json | None], faults: list[Json] | None = None,
                        release: int | None = None) -> Json:
        life = self.life
        life.begin_step(len(actions))
        if life.stage and release is not None:
            await life.stage.release(release)
        for action in actions:
            turn = life.begin_turn(action, faults)
            if action is None:
                turn.tell_rejection("malformed")
                continue
            verb = self.game.verbs[action["do"]]
            if verb.function is None:
                raise TypeError(f"the verb {verb.name} has no function, so only serve_loop can "
                                "play it")
            await self._play(turn, verb.function, (self.state, turn, action["player"]),
                             {key: action[key] for key in verb.arguments})
        return await self.close_tick(faults)

    async def close_tick(self, faults: list[Json] | None) -> Json:
        game, life = self.game, self.life
        turn = life.begin_turn(None, faults)
        if game.end_of_tick:
            await self._play(turn, game.end_of_tick, (self.state, turn), {})
        if life.clock:
            await self._pass_time(turn, life.clock)
        if self._waiter.tasks:
            self._waiter.tasks.raise_lost_error()
        results = life.close_step()
        if "paused" in results:
            return results
        before, self.held = self.held or {}, await self.holdings()
        if changed := _changes(before, self.held or {}):
            results["holdings_changed"] = changed
        self._finished = game.finished is not None and await self._ask_if_finished()
        if self._finished:
            results["finished"] = True
        if game.choices:
            results["choices"] = await self.choices()
        return results

    async def holdings(self) -> Json | None:
        if self.game.holdings is None:
            return None
        given: Holdings = await self._waiter.ask(self.game.holdings, self.state)
        known, held = self.known_goods, {}
        for holder, listed in with_text_keys(given, "holdings").items():
            # Most are as they were, and a copy costs more than a comparison.
            copies = known.get(holder)
            if copies is None or listed != copies[0]:
                copies = known[holder] = _copies(list(listed), holder)
            held[holder] = copies[1]
        if len(known) > len(held):
            self.known_goods = {holder: known[holder] for holder in held}
        return held

    async def choices(self) -> Json:
        if self.game.choices is None:
            return {}
        given: object = await self._waiter.ask(self.game.choices, self.state)
        choices: Json = plain(given, "choices")
        for name, arguments in choices.items():
            verb = self.game.verbs.get(name)
            for key in arguments:
                if verb is None or key not in verb.arguments:
                    raise ValueError(f"choices: no verb {name} has an argument {key}")
        return choices

    async def _pass_time(self, closing: Turn, clock: "Clock") -> None:
        """The calls that timers make count as those of the tick's end."""
        async def play(callback: Callable[[], None]) -> None:
            turn = life.turns[-1] = closing.continued(life.turns[-1].places)
            await self._play(turn, callback, (), {})

        life = self.life
        life.switch_to(closing)
        await clock.end_step(life, play)
        life.switch_to(None)
        if life.over:
            raise LifeIsOver

    async def _ask_if_finished(self) -> bool:
        if self.game.finished is None:
            return False
        answer: object = await self._waiter.ask(self.game.finished, self.state)
        return bool(answer)

    async def _play(self, turn: Turn, function: Callable[..., object], given: tuple[object, ...],
                    named: Json) -> None:
        life = self.life
        if turn.faults or life.stage or life.clock:
            call = functools.partial(function, *given, **named)
            if runner := self._runner(turn, function, call):
                return await life.own_stage().play(turn, runner)
        life.switch_to(turn)
        try:
            result = function(*given, **named)
            if result is not None or self._waiter.tasks:
                await self._waiter.finish(function, result)
        except Exception as error:
            if not turn.takes(error):
                raise
        finally:
            life.switch_to(None)
        if life.over:
            raise LifeIsOver
        turn.ended = True

    def _runner(self, turn: Turn, function: object, call: Callable[[], object]) -> Runner | None:
        """None for a turn that cannot pause, and so is simply called."""
        game, life = self.game, self.life
        if turn.action is None or not game.is_concurrent:
            turn.faults = {at: fault for at, fault in turn.faults.items() if fault != "hold"}
        overlaps = bool(life.stage and life.stage.unended)
        if game.is_concurrent and not game.has_async_verbs and not is_async(function):
            if overlaps or life.clock or "hold" in turn.faults.values():
                from .thread_runner import ThreadRunner
                return ThreadRunner(turn, function, call)
        if self._waiter.is_in_a_loop and (overlaps or turn.faults or life.clock):
            from .task_runner import TaskRunner
            return TaskRunner(turn, function, call, self._waiter.own_tasks())
        return None
