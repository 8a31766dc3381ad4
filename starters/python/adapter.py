"""The game as cairn sees it: its verbs, and who holds what. Edit this to fit your own."""
import contextlib
from collections.abc import Iterator

import cairn_adapter as cairn
from game import PLAYERS, Refused, Town


def start(given: cairn.Start) -> Town:
    """Makes a run's state. Any objects will do, and all chance must follow from the seed."""
    return Town(given.seed)


def holdings(town: Town) -> cairn.Holdings:
    """Every place where goods can be, also the empty ones."""
    held = {}
    for number, player in town.players.items():
        held[f"player {number}"] = [cairn.goods("coin", player.coins)]
        held[f"parcel {number}"] = [cairn.goods("coin", player.parcel)]
    return held


@contextlib.contextmanager
def playing(tick: cairn.Tick, player: int) -> Iterator[None]:
    """What the game refuses is a rejection. Any other error is a finding."""
    tick.need(player in PLAYERS, "no_such_player")
    try:
        yield
    except Refused as reason:
        tick.reject(str(reason))


def dig(town: Town, tick: cairn.Tick, player: int) -> None:
    """A verb that makes or spends goods says so. One that only moves them says nothing."""
    with playing(tick, player):
        tick.made(cairn.goods("coin", town.dig(player)), source="ground", renews=True)


def post(town: Town, tick: cairn.Tick, player: int, coins: int) -> None:
    with playing(tick, player):
        town.post(player, coins)


def collect(town: Town, tick: cairn.Tick, player: int) -> None:
    with playing(tick, player):
        town.collect(player)


def take_back(town: Town, tick: cairn.Tick, player: int) -> None:
    with playing(tick, player):
        town.take_back(player)


game = cairn.Game[Town]("town", start, holdings=holdings, ledger=True, players=PLAYERS)
game.verb(dig)
game.verb(post, coins=cairn.integer(1, 50))
game.verb(collect)
game.verb(take_back)

if __name__ == "__main__":
    cairn.serve(game)
