"""Going back to what the library has kept."""
import pytest
from programs import SAVE, START, act, replies, step

from cairn_adapter.wire import Json

KEEP: Json = {"op": "keep", "slot": 3}
BACK: Json = {"op": "load", "slot": 3}
DIG = step(act("dig"))

MINE = """
import cairn_adapter as cairn
cairn.simulate(1)
import itertools, random, threading

starts = []

class Awake:
    pass

class Asleep:
    pass

class Mine:
    def __init__(self, start):
        starts.append(1)
        start.setup["depth"] += 1
        self.depth, self.ore, self.guard = start.setup["depth"], [], Awake()
        self.dice, self.seen, self.ids = random.Random(5), [], {ids}

    def dig(self, tick, player):
        self.ore.append(self.dice.randrange(99) + random.randrange(99) + next(iter(self.ids)))
        self.guard.__class__ = Asleep if type(self.guard) is Awake else Awake
        threading.Timer(2, self.ore.append, [1]).start()
        self.seen.append(1)
        tick.emit("dug", seen=len(self.seen), starts=len(starts))

def holdings(mine):
    return {{"cart": [cairn.goods("ore", sum(mine.ore))]}}

game = cairn.Game("mine", Mine, holdings=holdings, transient={transient},
                  declares={{"state_schema": "1"}})
game.verb(Mine.dig)
cairn.serve(game)
"""


def in_the_mine(*requests: Json, ids: str = "[0]", transient: str = "[]") -> list[Json]:
    return replies(MINE.format(ids=ids, transient=transient), {**START, "setup": {"depth": 0}},
                   *requests)[1:]


@pytest.mark.parametrize("ids, starts", [("[0]", 1), ("itertools.count()", 3)])
@pytest.mark.parametrize("back", [BACK, {**BACK, "skip_holdings": True}])
def test_a_run_goes_on_alike_each_time(ids: str, starts: int, back: Json) -> None:
    onward = [SAVE, DIG, DIG, DIG, SAVE]
    _, kept, *rest = in_the_mine(DIG, KEEP, *onward, back, *onward, back, *onward, ids=ids)
    assert kept == {} and ("holdings" in rest[5]) == (back is BACK)
    assert rest[-2]["events"][0]["starts"] == starts
    for reply in rest:
        for event in reply.get("events", []):
            del event["starts"]
    assert rest[:5] == rest[6:11] == rest[12:] and rest[0] != rest[4]


def test_what_is_kept_is_the_state_of_now_and_not_that_of_the_last_save() -> None:
    _, _, _, first, _, _, again = in_the_mine(SAVE, DIG, KEEP, SAVE, DIG, BACK, SAVE)
    assert first == again


def test_a_transient_member_is_made_anew() -> None:
    last = in_the_mine(DIG, KEEP, DIG, BACK, DIG, transient='["seen"]')[-1]
    assert last["events"][0]["seen"] == 1


def test_a_start_empties_the_slots() -> None:
    reply = in_the_mine(KEEP, {**START, "setup": {"depth": 0}}, BACK)[-1]
    assert "nothing is kept in slot 3" in reply["error"]
