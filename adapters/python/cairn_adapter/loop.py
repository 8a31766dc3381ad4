"""The way in for a game that owns its loop and blocks for input."""
import collections
from collections.abc import Callable
from typing import Any

from .game import Game, S
from .life import LifeIsOver, came_of_a_fault
from .protocol import Session
from .tick import Tick
from .wire import Json


class Loop:
    def __init__(self, session: Session[Any]) -> None:
        self._session = session
        self._requests = session.requests()
        self._waiting: collections.deque[Json] = collections.deque()
        self._faults: list[Json] | None = None
        self._opened = self._returned = False
        self._next_start: Json | None = None

    @property
    def tick(self) -> Tick:
        life = self._session.run.life
        return life.running or Tick(life.report)

    def next_action(self) -> Json:
        """Call this where the game would wait for a key or a message."""
        run = self._session.run
        while True:
            if run.life.running:
                run.life.running.end()
            run.life.switch_to(None)
            while not self._waiting:
                self._reply()
                step = self._await_step()
                self._waiting.extend(step.get("actions") or [])
                self._faults = step.get("faults")
                run.life.begin_step(len(self._waiting))
            action = run.read(self._waiting.popleft())
            run.life.switch_to(run.life.begin_turn(action, self._faults))
            if action:
                return action
            self.reject("malformed")

    def reject(self, reason: str) -> None:
        """Refuses the action that `next_action` gave last."""
        self.tick.tell_rejection(reason)

    def _reply(self) -> None:
        session, run = self._session, self._session.run
        if self._opened:
            results = session.waiter.run(run.close_tick(self._faults))
            results |= {"finished": True} if self._returned else {}
            session.send(session.step_reply(results))
        else:
            run.life.report.take()
            session.send(session.waiter.run(session.opening()))
        self._opened = True

    def _await_step(self) -> Json:
        for request in self._requests:
            if request.get("op") == "step":
                return request
            if request.get("op") == "start":
                self._next_start = request
                break
            self._session.answer(request)
        raise LifeIsOver

    def _serve(self, play: Callable[[Any, "Loop"], object]) -> None:
        while (request := self._next_start or next(self._requests, None)) is not None:
            self._next_start = None
            if request.get("op") == "start":
                self._play_run(request, play)
            elif request.get("op") == "step":
                self._session.send({"error": "no run is in play"})
            else:
                self._session.answer(request)

    def _play_run(self, start: Json, play: Callable[[Any, "Loop"], object]) -> None:
        self._waiting.clear()
        self._opened = self._returned = False
        try:
            waiter = self._session.waiter
            waiter.run(self._session.start(start))
            try:
                if (given := play(self._session.run.state, self)) is not None:
                    waiter.run(waiter.finish(play, given))
            except Exception as error:
                if not came_of_a_fault(error):
                    raise
                self.reject("failed")
            self._returned = True
            while self.next_action():
                self.reject("finished")
        except LifeIsOver:
            pass
        except Exception as error:
            self._session.send_error(error)


def serve_loop(game: Game[S], play: Callable[[S, Loop], object]) -> None:
    """Like `serve`, but calls `play(state, loop)` for each run. The run finishes if it returns."""
    session = Session(game, can_load=False)
    Loop(session)._serve(play)
    session.waiter.run(session.close())
