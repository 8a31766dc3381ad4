"""A bank whose accounts are in a file, behind handlers that overlap. `--bug` plants a bug."""
import argparse
import contextlib
import json
import threading
from collections.abc import Mapping
from pathlib import Path

import cairn_adapter as cairn

PLAYERS = (1, 2, 3)
OPENING_COINS = 40
WAGE = 5

flags = argparse.ArgumentParser(description=__doc__)
flags.add_argument("--bug", choices=["split", "race", "retry", "buffered"])
flags.add_argument("--fresh", action="store_true", help="restart by killing the process")
options = flags.parse_args()


class Journal:
    """Balances by account. Each write is one line, so it is made whole or not at all."""

    def __init__(self, path: Path) -> None:
        self._file = open(path, "a+")
        self._file.seek(0)
        self.balances = dict.fromkeys(PLAYERS, OPENING_COINS)
        for line in self._file:
            self.balances.update(json.loads(line))

    def read(self, account: int) -> int:
        return self.balances[account]

    def write(self, balances: Mapping[int, int]) -> None:
        self._file.write(json.dumps(list(balances.items())) + "\n")
        if options.bug != "buffered":
            self._file.flush()
        self.balances.update(balances)

    def add(self, account: int, coins: int) -> None:
        self.write({account: self.balances[account] + coins})

    def close(self) -> None:
        self._file.close()


class Bank:
    def __init__(self, start: cairn.Start) -> None:
        self.journal = cairn.fallible(Journal(start.folder / "accounts.jsonl"))
        self.lock: contextlib.AbstractContextManager[object] = threading.Lock()
        if options.bug == "race":
            self.lock = contextlib.nullcontext()

    def transfer(self, tick: cairn.Tick, player: int, to: int, amount: int) -> None:
        tick.need(player in PLAYERS and to in PLAYERS and to != player, "no_such_account")
        tick.need(1 <= amount <= 50, "bad_amount")
        with self.lock:
            mine = self.journal.read(player)
            tick.need(mine >= amount, "too_poor")
            theirs = self.journal.read(to)
            if options.bug == "split":
                self.journal.write({player: mine - amount})
                self.journal.write({to: theirs + amount})
            else:
                self.journal.write({player: mine - amount, to: theirs + amount})

    def earn(self, tick: cairn.Tick, player: int) -> None:
        tick.need(player in PLAYERS, "no_such_account")
        with self.lock:
            try:
                self.journal.add(player, WAGE)
            except OSError:
                if options.bug != "retry":
                    raise
                self.journal.add(player, WAGE)
        tick.made(cairn.goods("coin", WAGE), source="work", renews=True)

    def holdings(self) -> cairn.Holdings:
        return {f"account {player}": [cairn.goods("coin", self.journal.read(player))]
                for player in PLAYERS}


game = cairn.Game[Bank]("bank", Bank, holdings=Bank.holdings, ledger=True, players=PLAYERS,
                        restart=True, durable=True, concurrent=True, fresh_process=options.fresh)
game.verb(Bank.transfer, to=cairn.integer(1, 3), amount=cairn.integer(1, 50))
game.verb(Bank.earn)
cairn.serve(game)
