"""A real-time game whose far chest gives too much. $CONTROLS names how its players get about."""
import math
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

CONTROLS = os.environ["CONTROLS"]
SPEED = 5
KEYS = {"w": (0, -1), "a": (-1, 0), "s": (0, 1), "d": (1, 0)}


def place(east, south):
    return [east, 0.0, south] if CONTROLS.endswith("3d") else [east, south]


class Steppe:
    def __init__(self, start):
        self.riders = {n: {"at": place(100.0 + 30 * n, 100.0), "pace": [0, 0], "keys": []}
                       for n in (1, 2)}
        self.chests = [{"id": 501, "at": place(520.0, 430.0)}]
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

    def open(self, tick, player, chest):
        tick.need(chest == self.chests[0]["id"], "no such chest")
        tick.need(math.dist(self.rider(tick, player)["at"], self.chests[0]["at"]) <= 20, "too far")
        self.gold += 2
        tick.made(cairn.goods("gold"))

    def end_tick(self, tick):
        for rider in self.riders.values():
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
    "report_3d": dict.fromkeys("xyz", cairn.real(0, 800))}

game = cairn.Game("steppe", Steppe, ledger=True, players=[1, 2], end_of_tick=Steppe.end_tick,
                  holdings=lambda steppe: {"camp": [cairn.goods("gold", steppe.gold)]},
                  declares={"tick_ns": 50_000_000})
game.verb(getattr(Steppe, CONTROLS), **ARGUMENTS[CONTROLS])
game.verb(Steppe.open, chest=cairn.identifier())
cairn.serve(game)
