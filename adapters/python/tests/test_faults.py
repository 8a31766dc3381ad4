"""Failed, held and stopped calls and restarts, in plain and in async games."""
from pathlib import Path

import pytest
from programs import SAVE, START, act, fault, names, replies, step, talking

from cairn_adapter.wire import Json

ASYNC = """
import asyncio, threading, cairn_adapter as cairn
from cairn_adapter import goods
WRITTEN, CLOSED = [], []
class Store:
    async def put(self, row): WRITTEN.append(row)
    async def close(self): CLOSED.append("store")
class State:
    def __init__(self, start):
        self.store, self.lock = cairn.fallible(Store()), asyncio.Lock()
        if start.restarts: start.tick.made(goods("stock", start.restarts))
    async def trade(self, tick, player):
        tick.spent(goods("ore"))
        try:
            await self.store.put(f"{player}a")
            tick.emit(f"between {player}")
            await self.store.put(f"{player}b")
        finally:
            if player == 9: await self.store.put("finally")
        tick.made(goods("gem"))
    async def locked(self, tick, player):
        async with self.lock:
            await self.trade(tick, player)
        await self.store.put(f"{player}c")
    async def wraps(self, tick, player):
        try: await self.store.put(0)
        except OSError: raise (RuntimeError if player == 1 else KeyError)("no")
    async def end(self, tick):
        if "1b" in WRITTEN and LOCKS_AT_END:
            async with self.lock: await self.store.put("end")
        elif LOCKS_AT_END:
            async with self.lock: pass
game = cairn.Game(
    "g", State, restart=True, concurrent=True, end_of_tick=State.end,
    close=lambda state: CLOSED.append("game"),
    holdings=lambda state: {"disk": [goods("row", len(WRITTEN))]},
    observe=lambda state, player: {"rows": WRITTEN, "closed": CLOSED, "others": OTHERS()})
for verb in State.trade, State.locked, State.wraps: game.verb(verb, atomic=verb is State.trade)
cairn.serve(game)
"""
PLAIN = (ASYNC.replace("async ", "").replace("await ", "").replace("asyncio.Lock", "threading.Lock")
         .replace("OTHERS()", "threading.active_count() - 1"))
ASYNC = ASYNC.replace("OTHERS()", "len(asyncio.all_tasks()) - 1")
FOREIGN = ASYNC.replace("cairn.serve(game)", "asyncio.run(cairn.serve_async(game))")
LOOK: Json = {"op": "observe", "player": 1}
RESTART: Json = {**START, "restarts": 1, "tick": 1}
TRADE = {"spent": [{"kind": "ore", "count": 1}], "made": [{"kind": "gem", "count": 1}]}

each_game = pytest.mark.parametrize("game", [PLAIN, ASYNC, FOREIGN],
                                    ids=["plain", "async", "foreign"])


def play(game: str, *requests: Json, locks_at_end: bool = False) -> list[Json]:
    """Patience is endless, so that only a proof of waiting lets these tests end."""
    first = "import cairn_adapter.life; cairn_adapter.life.PATIENCE_SECONDS = 1000"
    return replies(f"{first}; LOCKS_AT_END = {locks_at_end}{game}", START, *requests)[1:]


@each_game
def test_calls_are_named_by_the_games_lines(game: str) -> None:
    hello, opening, reply, idle, saved = play(
        game, {"op": "hello"}, START, step(act("trade"), act("unknown")), step(), SAVE)
    assert hello["restart"] and hello["concurrent"] and "faults" in hello["can"]
    assert [verb.get("atomic") for verb in hello["verbs"]] == [True, None, None]
    assert opening["fallible"] and "calls" not in idle and saved["unsaved"]
    assert reply["calls"] == [["<string>:15", "<string>:17"], [], []]


@each_game
@pytest.mark.parametrize(("after", "rows"), [(False, ["1a"]), (True, ["1a", "1b"])])
def test_a_failed_call_rejects_its_action(game: str, after: bool, rows: list[str]) -> None:
    reply, seen = play(game, step(act("trade"), faults=[fault("fail", 2, after=after)]), LOOK)
    assert names(reply) == ["between 1", "failed"] and seen["view"]["rows"] == rows


@each_game
def test_an_error_that_wraps_a_fault_is_no_crash_but_a_slip_is(game: str) -> None:
    wrapped, slip = play(game, *(step(act("wraps", player), faults=[fault("fail", 1)])
                                 for player in (1, 2)))
    assert names(wrapped) == ["failed"] and slip["error"].startswith("KeyError")


@each_game
def test_a_failure_at_the_end_of_a_tick_is_dropped(game: str) -> None:
    reply, = play(game, step(act("trade"), faults=[fault("fail", 1, action=1)]), locks_at_end=True)
    assert names(reply) == ["between 1"] and len(reply["calls"][1]) == 1


@each_game
def test_others_play_while_an_action_is_held_and_its_entry_stays_one(game: str) -> None:
    held, saved, again, ignored, ended, seen = play(
        game, step(act("trade"), act("trade", 2),
                   faults=[fault("hold", 1, after=True), fault("hold", 2)]),
        SAVE, step(release=0), step(release=1), step(release=0), LOOK)
    assert (held["waiting"], held["paused"], held["ledger"]) == (1, 1, [TRADE])
    assert not {"hash", "holdings_changed"} & held.keys() and saved["state"] is None
    assert names(again) == ["between 1"] and "ledger" not in again and ignored["paused"] == 1
    assert ended["ledger"] == [TRADE] and "waiting" not in ended
    assert ended["holdings_changed"] == {"disk": [{"kind": "row", "count": 4}]}
    assert (seen["view"]["rows"], seen["view"]["others"]) == (["1a", "2a", "2b", "1b"], 0)


@each_game
def test_a_released_action_rejects_later(game: str) -> None:
    _, reply = play(game, step(act("wraps"), faults=[fault("hold", 1), fault("fail", 1, 0, True)]),
                    step(release=0))
    assert reply["events"] == [
        {"event": "reject", "later": True, "player": 1, "do": "wraps", "reason": "failed"}]


@each_game
def test_who_waits_for_a_held_actions_lock_goes_on_after_it_every_time(game: str) -> None:
    race = step(act("trade", 3), act("locked"), act("locked", 2),
                faults=[fault("hold", 2), fault("hold", 1, 1), fault("hold", 2, 1)])
    *steps, seen = play(game, *[race] * 30, LOOK)
    assert steps[0]["events"] == steps[-1]["events"] and not any("paused" in one for one in steps)
    assert seen["view"]["rows"] == ["3a", "3b", "1a", "1b", "1c", "2a", "2b", "2c"] * 30


@each_game
def test_the_end_of_a_tick_may_wait_for_a_held_action(game: str) -> None:
    reply, seen = play(game, step(act("locked"), faults=[fault("hold", 1)]), LOOK,
                       locks_at_end=True)
    assert "paused" not in reply and seen["view"]["rows"] == ["1a", "1b", "1c"]


@each_game
@pytest.mark.parametrize("holds", [False, True])
def test_after_a_stop_nothing_reaches_the_store_and_nothing_is_left(game: str, holds: bool) -> None:
    faults = [fault("stop", 2, 1), *[fault("hold", 2)] * holds]
    stopped, opening, seen = play(
        game, step(act("trade", 9), act("trade", 9), act("trade"), faults=faults), RESTART, LOOK)
    assert stopped["stopped"] and stopped["waiting"] == 1 + holds
    assert list(map(len, stopped["calls"])) == [3 - holds, 2, 0, 0]
    assert stopped.get("ledger", []) == [TRADE] * (not holds) and "holdings_changed" not in stopped
    assert opening["ledger"] == [{"made": [{"kind": "stock", "count": 1}], "spent": []}]
    assert seen["view"] == {"rows": ["9a", "9a"] if holds else ["9a", "9b", "finally", "9a"],
                            "closed": ["store", "game"], "others": 0}


def test_a_stopped_verb_unwinds_only_when_the_next_request_comes(tmp_path: Path) -> None:
    program = """
import cairn_adapter as cairn
def write(folder, tick, player):
    with open(folder / "file", "w") as file:
        file.write("text")
        cairn.fallible(len)("")
game = cairn.Game("g", lambda start: start.folder, restart=True)
game.verb(write)
cairn.serve(game)
"""
    with talking("-c", program) as ask:
        ask({**START, "folder": str(tmp_path)})
        assert ask(step(act("write"), faults=[fault("stop", 1)]))["stopped"]
        assert (tmp_path / "file").read_text() == ""
    assert (tmp_path / "file").read_text() == "text"


def test_without_a_folder_one_is_made_for_each_run_and_removed() -> None:
    program = """
import cairn_adapter as cairn
cairn.serve(cairn.Game("g", lambda start: start.folder, restart=True, observe=lambda *x: x[0]))
"""
    with talking("-c", program) as ask:
        first, same, second = (ask(start) == {} and Path(ask(LOOK)["view"])
                               for start in (START, RESTART, START))
        assert first and second and first == same != second
        assert second.is_dir() and not first.exists()
    assert not second.exists()


def test_a_lock_that_is_taken_twice_goes_to_the_waiter_in_between() -> None:
    program = """
import threading, cairn_adapter as cairn
LOCK, call = threading.RLock(), cairn.fallible(int)
def twice(state, tick, player):
    for part in "ab":
        with LOCK:
            tick.emit(f"{player}{part}")
            call()
game = cairn.Game("g", lambda start: {}, concurrent=True)
game.verb(twice)
cairn.serve(game)
"""
    race = step(act("twice"), act("twice", 2), faults=[fault("hold", 1)])
    orders = {tuple(names(reply)) for reply in replies(program, START, *[race] * 50)[1:]}
    assert orders == {("1a", "2a", "1b", "2b")}


def test_a_wait_that_nothing_proves_ends_with_patience() -> None:
    program = """
import time, cairn_adapter as cairn
def poll(busy, tick, player):
    while busy: time.sleep(0.001)
    busy.append(player)
    cairn.fallible(int)()
    tick.emit(str(busy.pop()))
game = cairn.Game("g", lambda start: [], concurrent=True)
game.verb(poll)
cairn.serve(game)
"""
    _, reply = replies(program, START, step(act("poll"), act("poll", 2), faults=[fault("hold", 1)]))
    assert names(reply) == ["1", "2"]


def test_in_an_async_game_only_a_call_that_leaves_the_loop_is_held() -> None:
    program = """
import asyncio, cairn_adapter as cairn
call = cairn.fallible(lambda: 0, error=TimeoutError)
later = cairn.fallible(lambda: asyncio.sleep(0))
async def here(state, tick, player): call()
async def away(state, tick, player): await asyncio.to_thread(call); tick.emit("away")
async def awaited(state, tick, player): await later(); tick.emit("awaited")
async def catches(state, tick, player):
    try: call()
    except TimeoutError: tick.emit("caught")
game = cairn.Game("g", lambda start: {})
for verb in here, away, awaited, catches: game.verb(verb)
cairn.serve(game)
"""
    faults = [*(fault("hold", 1, action) for action in range(3)), fault("fail", 1, 3)]
    _, held, first, second = replies(
        program, START, step(*map(act, ["here", "away", "awaited", "catches"]), faults=faults),
        step(release=1), step(release=0))
    assert held["paused"] == 2
    assert list(map(names, (held, first, second))) == [["caught"], ["awaited"], ["away"]]
