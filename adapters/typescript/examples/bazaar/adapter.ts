/** The bazaar as cairn sees it. */
import { Game, goods, id, integer, serve, type Action, type Dice, type Holdings } from "cairn-adapter";
import * as rules from "./rules.js";

function holdings({ traders }: rules.Bazaar): Holdings {
  const held: Holdings = {};
  traders.forEach(({ gold, ore, gems, swords, stallOre }, place) => {
    held[`player ${place + 1}`] = [goods("gold", gold), goods("ore", ore), goods("gem", gems), ...swords.map(rules.swordGoods)];
    held[`stall ${place + 1}`] = [goods("ore", stallOre)];
  });
  return held;
}

function suggest({ traders }: rules.Bazaar, dice: Dice, players: number): Action[][] {
  const player = 1 + (dice.below(players) % rules.TRADERS);
  const sword = traders[player - 1]?.swords[0];
  const moves = [
    { do: "mine" },
    { do: "forge" },
    { do: "offer", ore: 1, price: 3 },
    { do: "accept", seller: 1 + dice.below(rules.TRADERS) },
    sword ? { do: "sell", item: sword.id } : { do: "buy", ore: 1 },
  ];
  return [[{ player, ...dice.pick(moves) }]];
}

const game = new Game({
  name: "bazaar",
  start: rules.start,
  holdings,
  ledger: true,
  suggest,
  endOfTick: rules.endOfTick,
  finished: ({ ticks }) => ticks >= rules.CLOSING_TICK,
  lootEvents: ["forged", "sold"],
  checks: ["bags_fit"],
  situations: ["traded"],
  odds: { vein: { ore: 1, gem: 0.25 } },
});
game.verb("mine", rules.mine);
game.verb("buy", rules.buy, { ore: integer(1, 5) });
game.verb("forge", rules.forge);
game.verb("sell", rules.sell, { item: id() });
game.verb("offer", rules.offer, { ore: integer(1, 5), price: integer(0, 20) });
game.verb("accept", rules.accept, { seller: integer(1, rules.TRADERS) });
serve(game);
