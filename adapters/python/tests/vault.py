"""The game that tests/adapters plays to try each part of the library."""
import asyncio
import functools
import os
import sys
import threading
import uuid
from collections.abc import Callable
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
    stashed: int = 0
    owed: int = 0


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
    tick.always(pips <= 6, "honest")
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


def stash(vault: Vault, tick: Tick, player: int) -> None:
    tick.made(goods("gem") if vault.stashed else chest(1))
    vault.stashed += 1


def trade(vault: Vault, tick: Tick, player: int) -> None:
    """Two plain calls stand before an entry of its own, and two after. They all cancel out."""
    tick.spent(goods("ore", 2))
    tick.made(chest(1))
    tick.enter(made=[goods("ore", 3)])
    tick.spent(chest(1))
    tick.spent(goods("ore", 1))
    vault.owed += 1


def end_of_tick(vault: Vault, tick: Tick) -> None:
    if vault.owed:
        tick.made(goods("coin", vault.owed))
        vault.coins += vault.owed
        vault.owed = 0


def chest(gems: int) -> cairn.Goods:
    pouch = goods("pouch", contents=[goods("gem", gems, limit=9999)])
    return goods("chest", name="Oak Chest", rarity="rare", contents=[pouch])


def holdings(vault: Vault) -> cairn.Holdings:
    held = {"player 1": [goods("coin", vault.coins)]}
    if vault.hoard:
        held["hoard"] = [goods("relic", vault.hoard, id=vault.hoard)]
    if vault.stashed:
        held["cellar"] = [chest(vault.stashed)]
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


def obey(seed: int, repeats: int) -> None:
    """A server with a default recorder, which it never flushes or closes.

    Each line of input is `stop`, or a tick such as `roll 3`, which has three rolls. The server
    waits for it in a blocking call. At the end of input it exits, and stops nothing.
    """
    text = 'é😀"\\\n.' * repeats
    run = cairn.Run(game, cairn.Start(seed, pack={"big.txt": text}), cairn.Recorder())
    print("ready", file=sys.stderr)
    for line in sys.stdin:
        verb, count = line.split() if line != "stop\n" else ("stop", "0")
        actions = [{"player": 1, "do": verb, "word": text}] * int(count)  # Only echo has a word.
        if verb == "stop":
            run.stop()
        elif mode == "async-server":
            asyncio.run(run.step_async(actions))
        else:
            run.step(actions)
        sys.stdout.flush()  # Or else a roll's print would wait for a stalled reader at the exit.
        print("done", file=sys.stderr)


def perhaps_async(function: Callable[..., None]) -> Callable[..., object]:
    """In the async modes, it really waits before it does anything."""
    @functools.wraps(function)
    async def later(*given: Any, **named: Any) -> None:
        await asyncio.sleep(0.001)
        function(*given, **named)

    return later if mode.startswith("async") else function


game = cairn.Game[Vault](
    "vault", start, holdings=holdings, ledger=True, loot_events=["rolled"], opaque=["token"],
    players=[1, 2, 2**32 - 1], end_of_tick=perhaps_async(end_of_tick),
    checks=["honest"], situations=["six"], fresh_process=mode == "fresh",
    observe=lambda vault, player: {"coins": vault.coins},
    draw=lambda vault: {"width": 9, "height": 2,
                        "shapes": [{"shape": "rect", "w": vault.coins}, {"shape": "circle"}]},
    world=lambda dice: {"setup": {"coins": dice.below(100)}})
game.verb(perhaps_async(roll))
game.verb(perhaps_async(hoard), count=cairn.integer(0, 2**63 - 1))
game.verb(echo, ratio=cairn.real(0.5, 1.5), word=cairn.name(["a"]))
game.verb(cheat)
game.verb(perhaps_async(boom))
game.verb(stash)
game.verb(trade)

if mode == "loop":
    cairn.serve_loop(game, three_rolls)
elif mode in ("live", "quiet"):
    record(*map(int, numbers))
elif mode in ("server", "async-server"):
    obey(*map(int, numbers))
elif mode == "view":
    view = cairn.ViewWriter(sys.stdout, "vault", "abc", 1, lag=2, fields=["kind"])
    for tick_number, coins in ((0, 1), (1, 1), (None, 2)):
        view.show([goods("coin", coins)], tick_number)
    view.show([chest(1)], 3)
    view.show([chest(2)], 4)
else:
    cairn.serve(game)
