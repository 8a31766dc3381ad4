// A bag and a 2 by 2 crafting grid, from the package `inventory`, and three recipes.
import { Game, goods, integer, serve } from "cairn-adapter";
import crafting from "craftingrecipes";
import Inventory from "inventory";
import ItemPile from "itempile";

new crafting.CraftingThesaurus();
const recipes = new crafting.RecipeList();
recipes.register(new crafting.AmorphousRecipe(["log"], new ItemPile("plank", 4)));
recipes.register(new crafting.PositionalRecipe([["plank"], ["plank"]], new ItemPile("stick", 4)));
recipes.register(new crafting.AmorphousRecipe(["stick", "coal"], new ItemPile("torch", 4)));

function start() {
  const bag = new Inventory(6);
  bag.give(new ItemPile("log", 70));
  bag.give(new ItemPile("coal", 5));
  return { bag, grid: new Inventory(2, 2), ground: [] };
}

const asGoods = (pile) => goods(pile.item, pile.count, { limit: ItemPile.maxPileSize });
const held = (piles) => piles.filter(Boolean).map(asGoods);

function pickUp({ bag, ground }, pile) {
  if (bag.give(pile) > 0) ground.push(pile);
}

function place({ bag, grid }, tick, player, { slot, cell, count }) {
  tick.need(cell >= 0 && cell < grid.size() && !grid.get(cell), "no_room");
  const pile = count > 0 && bag.takeAt(slot, count);
  tick.need(pile, "too_few");
  grid.set(cell, pile);
}

function takeBack(bench, tick, player, { cell }) {
  tick.need(bench.grid.get(cell), "empty");
  pickUp(bench, bench.grid.takeAt(cell, bench.grid.get(cell).count));
}

function craft(bench, tick) {
  const recipe = recipes.find(bench.grid);
  tick.need(recipe, "no_recipe");
  tick.spent(...(recipe.ingredients ?? recipe.ingredientMatrix.flat()).map((kind) => goods(kind)));
  tick.made(asGoods(recipe.output));
  pickUp(bench, recipe.craft(bench.grid));
}

const game = new Game({
  name: "craftingrecipes",
  start,
  holdings: ({ bag, grid, ground }) => ({ bag: held(bag.array), grid: held(grid.array), ground: held(ground) }),
  ledger: true,
});
const cell = integer(0, 3);
game.verb("place", place, { slot: integer(0, 5), cell, count: integer(1, 64) });
game.verb("take_back", takeBack, { cell });
game.verb("craft", craft);
serve(game);
