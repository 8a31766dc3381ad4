"""Simulated time and chance, queued commands and choices."""
import time

import pytest
from programs import SAVE, START, act, fault, names, replies, step

import cairn_adapter as cairn
from cairn_adapter.wire import Json

ASYNC = """
import cairn_adapter as cairn
cairn.simulate(tick_seconds=1)
import asyncio, random, threading, uuid
from datetime import datetime, timezone
from time import monotonic, sleep, time
class State:
    def __init__(self, start): self.lock, self.call = asyncio.Lock(), CALL
    async def look(self, tick, player):
        tick.emit("saw", time=time(), day=datetime.now(timezone.utc), roll=random.random(),
                  id=uuid.uuid4())
    async def nap(self, tick, player, seconds: float):
        tick.spent(cairn.goods("ore"))
        await asyncio.sleep(seconds)
        tick.emit(f"{player} woke at {monotonic()}")
        tick.need(player != 9, "too late")
        tick.made(cairn.goods("gem"))
    async def locked(self, tick, player, seconds: float):
        async with self.lock: await self.nap(tick, player, seconds)
    async def plant(self, tick, player, seconds: float):
        self.timer = TIMER(seconds, lambda: self.ripen(tick, player))
    async def uproot(self, tick, player): self.timer.cancel()
    def ripen(self, tick, player):
        self.call()
        tick.emit(f"{player} ripe at {monotonic()}")
def TIMER(seconds, call): return asyncio.get_running_loop().call_later(seconds, call)
CALL = int
game = cairn.Game("g", State, concurrent=True)
for verb in "look nap locked plant uproot".split(): game.verb(getattr(State, verb))
cairn.serve(game)
"""
FOREIGN = ASYNC.replace("cairn.serve(game)", "asyncio.run(cairn.serve_async(game))")
PLAIN = (ASYNC.replace("async ", "").replace("await asyncio.", "").replace("await ", "")
         .replace("asyncio.Lock", "threading.Lock")
         .replace("return asyncio.get_running_loop().call_later(seconds, call)",
                  "timer = threading.Timer(seconds, call); timer.start(); return timer"))
LOOK = step(act("look"))

each_game = pytest.mark.parametrize("game", [PLAIN, ASYNC, FOREIGN],
                                    ids=["plain", "async", "foreign"])


@each_game
def test_time_follows_the_ticks_and_chance_the_seed(game: str) -> None:
    before = int(time.time())
    hello, real, _, first, second, _, again, _, other, _, restarted = replies(
        game, {"op": "hello"}, {"op": "environment"}, START, LOOK, LOOK, START, LOOK,
        {**START, "seed": "2"}, LOOK, {**START, "restarts": 1, "tick": 7}, LOOK)
    assert hello["tick_ns"] == 10**9 and before <= real["now"] <= time.time()
    assert first == again
    saw = [reply["events"][0] for reply in (first, second, other, restarted)]
    assert saw[0]["day"] == "2030-01-01T00:00:00+00:00"
    assert [each["time"] - saw[0]["time"] for each in saw] == [0, 1, 0, 7]
    assert len({each["roll"] for each in saw}) == len({each["id"] for each in saw}) == 4


@each_game
def test_a_short_sleep_ends_at_once_and_a_long_one_in_its_step(game: str) -> None:
    naps = step(act("nap", 9, seconds=2.5), act("nap", 1, seconds=0.25), act("nap", 2, seconds=2))
    _, first, saved, second, third, after = replies(game, START, naps, SAVE, step(), step(), SAVE)
    assert names(first) == ["1 woke at 0.25"] and first["waiting"] == second["waiting"] == 2
    assert len(first["ledger"]) == 3 and "not ended" in saved["unsaved"] and "unsaved" not in after
    assert names(third) == ["2 woke at 2.25", "9 woke at 2.5", "too late"]
    assert third["events"][2]["later"] and "waiting" not in third
    assert third["ledger"] == [{"made": [{"kind": "gem", "count": 1}], "spent": []}]


@each_game
def test_an_action_waits_for_a_sleepers_lock(game: str) -> None:
    both = step(act("locked", seconds=1.5), act("locked", 2, seconds=1))
    assert list(map(names, replies(game, START, both, step(), step())[1:])) == [
        [], ["1 woke at 1.5"], ["2 woke at 2.5"]]


@each_game
def test_timers_and_chance_are_saved_with_the_state(game: str) -> None:
    planted = step(*(act("plant", player, seconds=3.5 - player / 2) for player in (1, 2, 3)))
    then = [step(act("uproot"), act("look")), LOOK, LOOK]
    _, _, saved, *played = replies(game, START, planted, SAVE, *then)
    assert list(map(names, played)) == [["saw"], ["saw", "2 ripe at 2.5", "1 ripe at 3.0"], ["saw"]]
    assert replies(game, {**START, "seed": "2"}, {"op": "load", **saved}, *then)[2:] == played


@each_game
def test_a_timers_call_is_a_fault_point_of_the_ticks_end(game: str) -> None:
    planted = step(act("plant", seconds=0.5), act("plant", 2, seconds=0.5),
                   faults=[fault("fail", 1, action=2)])
    _, reply = replies(game.replace("CALL = int", "CALL = cairn.fallible(int)"), START, planted)
    assert names(reply) == ["2 ripe at 0.5"] and list(map(len, reply["calls"])) == [0, 0, 2]


def test_a_background_task_keeps_time_and_is_named_as_unsaved() -> None:
    program = """
import cairn_adapter as cairn
cairn.simulate()
import asyncio
async def regrow(state):
    while True:
        await asyncio.sleep(0.02)
        state["grown"] += 1
async def start(given):
    await asyncio.sleep(60)
    asyncio.create_task(regrow(state := {"grown": 0}))
    return state
cairn.serve(cairn.Game("g", start))
"""
    answers = replies(program, *[START, step(), step(), SAVE] * 2)
    assert answers[:4] == answers[4:] and answers[3]["state"]["grown"] == 5
    assert answers[3]["unsaved"] == "state: the task regrow has not ended"


QUEUE = """
import cairn_adapter as cairn
def order(queue, tick, player): queue.append(tick.ticket())
def refuse(queue, tick, player): tick.reject("at once")
def drain(queue, tick):
    while len(queue) > 1:
        ticket = queue.pop(0)
        tick.reject_queued(ticket, "sold out")
game = cairn.Game("g", lambda start: [], end_of_tick=drain,
                  choices=lambda queue: {"order": {}} if queue else {})
game.verb(order)
game.verb(refuse)
cairn.serve(game)
"""


def test_a_queued_command_is_rejected_in_its_own_tick_or_later() -> None:
    opening, first, saved, second = replies(
        QUEUE, START, step(act("order"), act("refuse"), act("order", 2)), SAVE, step(act("order")))
    assert [(each["index"], each["reason"]) for each in first["events"]] == [
        (1, "at once"), (0, "sold out")]
    assert second["events"] == [
        {"event": "reject", "later": True, "player": 2, "do": "order", "reason": "sold out"}]
    _, loaded, again, _, alone = replies(
        QUEUE, START, {"op": "load", **saved}, step(act("order")), START, step(act("order", 2)))
    assert again == second and alone["hash"] == first["hash"]
    assert opening["choices"] == {} and first["choices"] == loaded["choices"] == {"order": {}}


def test_choices_follow_the_state_and_a_misspelt_one_is_an_error() -> None:
    def buy(stock: list[str], tick: cairn.Tick, player: int, item: str) -> None:
        stock.remove(item)

    def step_with(argument: str) -> Json:
        game = cairn.Game[list[str]]("g", lambda start: ["axe", "bow"],
                                     choices=lambda stock: {"buy": {argument: stock}})
        game.verb(buy)
        return cairn.Run(game, cairn.Start(1)).step([act("buy", item="axe")])

    assert step_with("item")["choices"] == {"buy": {"item": ["bow"]}}
    with pytest.raises(ValueError, match="no verb buy has an argument iten"):
        step_with("iten")
