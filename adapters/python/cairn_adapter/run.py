"""One run of a game, played by cairn or by a live server."""
import dataclasses
from collections.abc import Iterable
from typing import Generic

from .game import Game, S, Start
from .recorder import Recorder, Recording
from .tick import Rejected, Tick
from .verbs import Action
from .wire import Json, plain


class Run(Generic[S]):
    def __init__(self, game: Game[S], start: Start, recorder: Recorder | None = None) -> None:
        start = dataclasses.replace(start, pack=start.pack or game.pack)
        self.game = game
        self.state = game.start(start)
        self.tick = Tick()
        self.held: Json | None = None
        self.held = self.holdings()
        self._recording = recorder and Recording(recorder, game.declaration(), start, self.held)
        self.id = self._recording.id if self._recording else ""

    @property
    def finished(self) -> bool:
        return bool(self.game.finished and self.game.finished(self.state))

    def step(self, actions: Iterable[Action]) -> Json:
        """Plays a tick, and returns the protocol's reply: `events`, `holdings_changed` and more."""
        read = [self.read(action) for action in actions]
        if self._recording:
            self._recording.before_tick(read)
        try:
            for index, action in enumerate(read):
                self._play(index, action)
            results = self.close_tick()
        except BaseException:
            if self._recording:
                self._recording.crash()
            raise
        if self._recording:
            self._recording.after_tick(read, results)
        return results

    def stop(self) -> None:
        """Ends the recording."""
        if self._recording:
            self._recording.stop("finished" if self.finished else "stopped")

    def read(self, action: Action) -> Json | None:
        verb = self.game.verbs.get(str(action.get("do")))
        return verb.read(action) if verb else None

    def reject(self, index: int, reason: str) -> None:
        self.tick.emit("reject", index=index, reason=reason)

    def holdings(self) -> Json | None:
        if self.game.holdings is None:
            return None
        before, held = self.held or {}, {}
        for holder, listed in self.game.holdings(self.state).items():
            if goods := [each for each in listed if each.get("count") != 0]:
                # Most are as they were, and a copy costs more than a comparison.
                held[holder] = before[holder] if goods == before.get(holder) else plain(goods)
        return held

    def close_tick(self) -> Json:
        tick, before = self.tick, self.held or {}
        if self.game.end_of_tick:
            self.game.end_of_tick(self.state, tick)
        self.tick, self.held = Tick(), self.holdings()
        after = self.held or {}
        changed = {holder: after.get(holder, []) for holder in before | after
                   if before.get(holder) != after.get(holder)}
        optional = {"holdings_changed": changed, "ledger": tick.ledger, "broken": tick.broken,
                    "reached": tick.reached, "progress": tick.measures, "finished": self.finished}
        return {"events": tick.events, **{key: value for key, value in optional.items() if value}}

    def _play(self, index: int, action: Json | None) -> None:
        if action is None:
            return self.reject(index, "malformed")
        verb = self.game.verbs[action["do"]]
        if verb.function is None:
            raise TypeError(f"the verb {verb.name} has no function, so only serve_loop can play it")
        try:
            arguments = {key: action[key] for key in verb.arguments}
            verb.function(self.state, self.tick, action["player"], **arguments)
        except Rejected as reason:
            self.reject(index, str(reason))
