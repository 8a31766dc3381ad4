"""The game that tests/adapters plays to try each part of the library."""
import os
import sys
import threading
import uuid
from dataclasses import dataclass
from typing import Any

import cairn_adapter as cairn
from cairn_adapter import Tick, goods

mode, *numbers = sys.argv[1:] or [""]


@dataclass
class Vault:
    dice: cairn.Dice
    coins: int
    token: str
    hoard: int = 0


def start(given: cairn.Start) -> Vault:
    return Vault(cairn.Dice(given.seed), given.setup.get("coins", 0), str(uuid.uuid4()))


def roll(vault: Vault, tick: Tick, player: int) -> None:
    if mode != "quiet":
        os.write(1, b"stray")
        print(" print")
    pips = 1 + vault.dice.below(6)  # the draw
    vault.coins += pips
    tick.made(goods("coin", pips))
    tick.emit("rolled", pips=pips)
    tick.sometimes(pips == 6, "six")
    tick.progress("coins", vault.coins)


def hoard(vault: Vault, tick: Tick, player: int, count: int) -> None:
    tick.need(count >= 0, "negative")
    tick.enter(spent=[goods("relic", vault.hoard)], made=[goods("relic", count)],
               source="altar", table="relics", for_="all", renews=True, varies=True)
    vault.hoard = count


def echo(vault: Vault, tick: Tick, player: int, ratio: float, word: str, extra: Any) -> None:
    tick.emit("echoed", ratio=ratio, word=word, extra=extra)


def cheat(vault: Vault, tick: Tick, player: int) -> None:
    tick.always(False, "honest", "a cheat")


def boom(vault: Vault, tick: Tick, player: int) -> None:
    vault.coins //= 0  # the fault


def holdings(vault: Vault) -> cairn.Holdings:
    held = {"player 1": [goods("coin", vault.coins)]}
    if vault.hoard:
        held["hoard"] = [goods("relic", vault.hoard, id=vault.hoard)]
    return held


def three_rolls(vault: Vault, loop: cairn.Loop) -> None:
    for _ in range(3):
        while (action := loop.next_action())["do"] not in ("roll", "boom"):
            loop.reject("not_now")
        (roll if action["do"] == "roll" else boom)(vault, loop.tick, action["player"])


def record(count: int, ticks: int, backlog_bytes: int) -> None:
    recorder = cairn.Recorder(backlog_bytes=backlog_bytes)
    runs = [cairn.Run(game, cairn.Start(seed), recorder) for seed in range(count)]

    def play(run: cairn.Run[Vault]) -> None:
        for _ in range(ticks):
            run.step([{"player": 1, "do": "unheard_of"}, {"player": 1, "do": "roll"},
                      {"player": 2, "do": "hoard", "count": -1}])

    threads = [threading.Thread(target=play, args=[run]) for run in runs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    print("played", file=sys.stderr)
    last_verb = sys.stdin.read()
    for run in runs:
        if last_verb:
            run.step([{"player": 1, "do": last_verb}])
        run.stop()


game = cairn.Game[Vault](
    "vault", start, holdings=holdings, ledger=True, loot_events=["rolled"], opaque=["token"],
    checks=["honest"], situations=["six"], fresh_process=mode == "fresh",
    observe=lambda vault, player: {"coins": vault.coins},
    draw=lambda vault: {"width": 9, "height": 2,
                        "shapes": [{"shape": "rect", "w": vault.coins}, {"shape": "circle"}]},
    world=lambda dice: {"setup": {"coins": dice.below(100)}})
game.verb(roll)
game.verb(hoard, count=cairn.integer(0, 2**63 - 1))
game.verb(echo, ratio=cairn.real(0.5, 1.5), word=cairn.name(["a"]))
game.verb(cheat)
game.verb(boom)

if mode == "loop":
    cairn.serve_loop(game, three_rolls)
elif mode in ("live", "quiet"):
    record(*map(int, numbers))
elif mode == "view":
    view = cairn.ViewWriter(sys.stdout, "vault", "abc", 1, lag=2, fields=["kind"])
    for tick_number, coins in ((0, 1), (1, 1), (None, 2)):
        view.show([goods("coin", coins)], tick_number)
else:
    cairn.serve(game)
