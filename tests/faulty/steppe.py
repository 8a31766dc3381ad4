"""A real-time game in which the last of six chests gives too much.

$CONTROLS names how its players get about, and $OPENING how they get at a chest.
"""
import math
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

CONTROLS, OPENING = os.environ.get("CONTROLS", "stick"), os.environ.get("OPENING", "by_id")
SPEED, REACH, TILE, SPELL_TICKS = 5, 12, 16, 60
SPOTS = [(200.0, 150.0), (90.0, 400.0), (420.0, 90.0), (700.0, 200.0), (300.0, 650.0),
         (720.0, 690.0)]
KEYS = {"w": (0, -1), "a": (-1, 0), "s": (0, 1), "d": (1, 0)}


def place(east, south):
    return [east, 0.0, south] if CONTROLS.endswith("3d") else [east, south]


class Steppe:
    def __init__(self, start):
        self.riders = {n: {"at": place(100.0 + 30 * n, 100.0), "pace": [0, 0], "keys": [],
                           "spell": None} for n in (1, 2)}
        self.chests = [{"id": 9000 + 37 * n, "at": place(*spot), "planks": 5}
                       for n, spot in enumerate(SPOTS)]
        self.gold = 0

    def rider(self, tick, player):
        tick.need(player in self.riders, "nobody")
        return self.riders[player]

    def steer(self, tick, player, east, south):
        tick.need(max(abs(east), abs(south)) <= 1, "too fast")
        self.rider(tick, player)["pace"] = [SPEED * east, SPEED * south]

    def stick(self, tick, player, dx, dy):
        self.steer(tick, player, dx / 1000, dy / 1000)

    def polar(self, tick, player, angle, speed):
        turn, share = math.radians(angle), speed / SPEED
        self.steer(tick, player, share * math.cos(turn), share * math.sin(turn))

    def stick_3d(self, tick, player, dx, dy, dz):
        self.steer(tick, player, dx, dz)

    def buttons(self, tick, player, up, down, left, right):
        self.steer(tick, player, right - left, down - up)

    def keys(self, tick, player, key, pressed):
        rider = self.rider(tick, player)
        tick.need(key in KEYS, "no such key")
        rider["keys"] = sorted(set(rider["keys"]) - {key} | ({key} if pressed else set()))
        self.steer(tick, player, *(sum(KEYS[each][i] for each in rider["keys"]) for i in (0, 1)))

    def payload(self, tick, player, message):
        tick.need(isinstance(message, dict) and all(type(message.get(axis)) in (int, float)
                                                    for axis in "xy"), "malformed")
        self.steer(tick, player, message["x"], message["y"])

    def report(self, tick, player, x, y):
        self.report_3d(tick, player, x, 0, y)

    def report_3d(self, tick, player, x, y, z):
        rider = self.rider(tick, player)
        tick.need(y == 0 and math.dist(rider["at"], place(x, z)) <= 2 * SPEED, "too fast")
        rider["at"] = place(x, z)

    def within_reach(self, tick, player, is_meant):
        meant = [chest for chest in self.chests if is_meant(chest)]
        tick.need(meant, "no such chest")
        tick.need(math.dist(self.rider(tick, player)["at"], meant[0]["at"]) <= REACH, "too far")
        tick.need(meant[0]["planks"], "empty")
        return meant[0]

    def empty(self, tick, chest):
        chest["planks"] = 0
        self.gold += 2 if chest is self.chests[-1] else 1
        tick.made(cairn.goods("gold"))

    def by_id(self, tick, player, chest):
        self.empty(tick, self.within_reach(tick, player, lambda each: each["id"] == chest))

    def by_number(self, tick, player, number):
        self.by_id(tick, player, 9000 + 37 * number)

    def by_point(self, tick, player, x, y):
        self.empty(tick, self.within_reach(tick, player, lambda each: each["at"] == [x, y]))

    def by_tile(self, tick, player, x, y):
        self.empty(tick, self.within_reach(
            tick, player, lambda each: [part // TILE for part in each["at"]] == [x, y]))

    def by_spell(self, tick, player, chest):
        meant = self.within_reach(tick, player, lambda each: each["id"] == chest)
        self.riders[player]["spell"] = {"on": self.chests.index(meant), "left": SPELL_TICKS}

    def by_shots(self, tick, player, angle):
        east, south = self.rider(tick, player)["at"]
        for chest in self.chests:
            far = math.dist(chest["at"], (east, south))
            hit = (east + far * math.cos(angle), south + far * math.sin(angle))
            if chest["planks"] and far < 60 and math.dist(chest["at"], hit) < 8:
                chest["planks"] -= 1
                if not chest["planks"]:
                    self.empty(tick, chest)

    def end_tick(self, tick):
        for rider in self.riders.values():
            if (spell := rider["spell"]) and not any(rider["pace"]):
                spell["left"] -= 1
                if not spell["left"] and self.chests[spell["on"]]["planks"]:
                    self.empty(tick, self.chests[spell["on"]])
            else:
                rider["spell"] = None
            rider["at"] = place(*(min(800.0, max(0.0, rider["at"][axis] + rider["pace"][axis]))
                                  for axis in (0, -1)))


ARGUMENTS = {
    "stick": dict.fromkeys(("dx", "dy"), cairn.integer(-1000, 1000)),
    "polar": {"angle": cairn.integer(0, 359), "speed": cairn.integer(0, SPEED)},
    "stick_3d": dict.fromkeys(("dx", "dy", "dz"), cairn.real(-1, 1)),
    "buttons": dict.fromkeys(("up", "down", "left", "right"), cairn.integer(0, 1)),
    "keys": {"key": cairn.name(KEYS), "pressed": cairn.integer(0, 1)},
    "payload": {"message": cairn.payload({"x": 1, "y": 0})},
    "report": dict.fromkeys("xy", cairn.real(0, 800)),
    "report_3d": dict.fromkeys("xyz", cairn.real(0, 800)),
    "by_id": {"chest": cairn.identifier()},
    "by_number": {"number": cairn.integer(0, 100)},
    "by_point": dict.fromkeys("xy", cairn.real(0, 800)),
    "by_tile": dict.fromkeys("xy", cairn.integer(0, 800 // TILE)),
    "by_spell": {"chest": cairn.identifier()},
    "by_shots": {"angle": cairn.real(0, 7)}}

game = cairn.Game("steppe", Steppe, ledger=True, players=[1, 2], end_of_tick=Steppe.end_tick,
                  holdings=lambda steppe: {"camp": [cairn.goods("gold", steppe.gold)]},
                  declares={"tick_ns": 50_000_000})
for verb in (CONTROLS, OPENING):
    game.verb(getattr(Steppe, verb), **ARGUMENTS[verb])
cairn.serve(game)
