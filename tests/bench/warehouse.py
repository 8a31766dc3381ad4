"""Goods in chests of ten, of which a step changes one. It counts its starts in `starts`."""
import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

flags = argparse.ArgumentParser(description=__doc__)
flags.add_argument("--goods", type=int, default=50)
flags.add_argument("--seconds-to-start", type=float, default=0)
flags.add_argument("--state-kb", type=int, default=0, help="of map, beside the goods")
options = flags.parse_args()


class Warehouse:
    def __init__(self, start):
        self.chests = {f"chest {chest}": [cairn.goods("crate", id=10 * chest + place)
                                          for place in range(10)]
                       for chest in range(options.goods // 10)}
        self.tiles = [{"x": tile % 100, "y": tile // 100, "floor": "stone", "light": 7}
                      for tile in range(options.state_kb * 24)]

    def burn(self, tick, player, chest):
        tick.need(self.chests.get(f"chest {chest}"), "empty")
        tick.spent(self.chests[f"chest {chest}"].pop())


game = cairn.Game("warehouse", Warehouse, holdings=lambda state: state.chests, ledger=True,
                  players=[1, 2])
game.verb(Warehouse.burn, chest=cairn.integer(0, options.goods // 10 - 1))
with open("starts", "a") as starts:
    starts.write("\n")
time.sleep(options.seconds_to_start)
cairn.serve(game)
