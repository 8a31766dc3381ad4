"""A small game with one duplication. Put your own in its place: it need not know of cairn."""
import random
from dataclasses import dataclass

PLAYERS = (1, 2)
LEAST_PARCEL = 30


class Refused(Exception):
    pass


@dataclass
class Player:
    coins: int = 0
    parcel: int = 0
    """Coins that this player has posted, and the other has not collected."""


class Town:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.players = {number: Player() for number in PLAYERS}

    def dig(self, player: int) -> int:
        found = self.random.randint(1, 6)
        self.players[player].coins += found
        return found

    def post(self, player: int, coins: int) -> None:
        sender = self.players[player]
        if sender.parcel or not LEAST_PARCEL <= coins <= sender.coins:
            raise Refused("cannot_post")
        sender.coins -= coins
        sender.parcel = coins

    def collect(self, player: int) -> None:
        sender = self.players[3 - player]
        if not sender.parcel:
            raise Refused("no_parcel")
        self.players[player].coins += sender.parcel
        sender.parcel = 0

    def take_back(self, player: int) -> None:
        sender = self.players[player]
        if not sender.parcel:
            raise Refused("no_parcel")
        sender.coins += sender.parcel
        # sender.parcel = 0  # MEND
