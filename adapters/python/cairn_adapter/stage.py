"""Lets turns overlap, one running at a time, in an order that follows from cairn's requests."""
from .life import Life, LifeIsOver, Pause, Runner, Turn
from .wire import Json


class Stage:
    def __init__(self, life: Life) -> None:
        self._life = life
        self.unended: dict[Turn, Runner] = {}
        self.held: list[Turn] = []

    def counts(self) -> Json:
        counts = {"waiting": sum(turn.action is not None for turn in self.unended),
                  "paused": len(self.held)}
        return {key: count for key, count in counts.items() if count}

    async def play(self, turn: Turn, runner: Runner) -> None:
        turn.runner = self.unended[turn] = runner
        await self.go_on(turn)
        await self.wake_sleepers()

    async def release(self, place: int) -> None:
        if 0 <= place < len(self.held):
            await self.go_on(self.held.pop(place))
            await self.wake_sleepers()

    async def wake_sleepers(self) -> None:
        """Plays on those that time, or the end of another turn, has woken."""
        while turn := next((turn for turn, runner in self.unended.items()
                            if turn not in self.held and runner.can_go_on()), None):
            await self.go_on(turn)

    async def go_on(self, first: Turn) -> None:
        """Plays the turn to its end or next hold, and before it any held one that it waits for."""
        going, tries = [first], 0
        while going:
            turn = going.pop()
            runner = self.unended[turn]
            runner.last_try = tries > 2 * len(going)
            if await self._run(turn, runner) is not Pause.WAITING:
                tries = 0
            elif self.held:
                going += [turn, self.held.pop(0)]
            elif not (runner.last_try and self._life.clock):  # Or else a later tick may help.
                going.insert(0, turn)
                tries += 1

    def unwind(self) -> None:
        for runner in self.unended.values():
            runner.unwind()
        for runner in self.unended.values():
            runner.join()

    async def _run(self, turn: Turn, runner: Runner) -> Pause:
        outer = self._life.running
        self._life.switch_to(turn)
        why = await runner.go_on()
        if self._life.over:
            raise LifeIsOver
        self._life.switch_to(outer)
        if why is Pause.STOPPED:
            self._life.stop(turn)
        if why is Pause.HELD:
            turn.withhold_entries()
            self.held.append(turn)
        if why is Pause.ENDED:
            del self.unended[turn]
            turn.runner = None
            turn.end()
        return why
