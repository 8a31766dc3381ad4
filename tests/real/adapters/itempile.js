// A row of item piles, which are merged, split, added to and taken from.
import { Game, goods, integer, serve } from "cairn-adapter";
import ItemPile from "itempile";

function pileAt(piles, tick, slot) {
  tick.need(piles[slot], "no_pile");
  return piles[slot];
}

function merge(piles, tick, player, { from, to }) {
  tick.need(from !== to, "same_pile");
  tick.need(pileAt(piles, tick, to).mergePile(pileAt(piles, tick, from)) !== false, "unlike");
}

// A count of -N splits off all but N.
function split(piles, tick, player, { slot, count }) {
  tick.need(piles.length < 6, "no_room");
  const pile = pileAt(piles, tick, slot).splitPile(count);
  tick.need(pile, "too_few");
  piles.push(pile);
}

function increase(piles, tick, player, { slot, count }) {
  tick.need(count >= 1 && count <= 64, "bad_count");
  const pile = pileAt(piles, tick, slot);
  const excess = pile.increase(count);
  tick.made(goods(pile.item, count - excess));
}

function decrease(piles, tick, player, { slot, count }) {
  tick.need(count >= 1 && count <= 64, "bad_count");
  const pile = pileAt(piles, tick, slot);
  const removed = pile.decrease(count);
  tick.spent(goods(pile.item, removed));
}

const game = new Game({
  name: "itempile",
  start: () => [new ItemPile("dirt", 40), new ItemPile("dirt", 30), new ItemPile("stone", 10)],
  holdings: (piles) => ({ bag: piles.map((pile) => goods(pile.item, pile.count, { limit: ItemPile.maxPileSize })) }),
  ledger: true,
});
const slot = integer(0, 5);
const count = integer(1, 64);
game.verb("merge", merge, { from: slot, to: slot });
game.verb("split", split, { slot, count: integer(-64, 64) });
game.verb("increase", increase, { slot, count });
game.verb("decrease", decrease, { slot, count });
serve(game);
