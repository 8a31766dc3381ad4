// The game as cairn sees it: its verbs, and who holds what. Edit this to fit your own.
import { Game, goods, integer, serve, simulate } from "#cairn";
import { PLAYERS, Refused, Town } from "./game.js";

// Math.random now follows the run's seed, and timers and the clock follow its ticks.
simulate({ tickSeconds: 0.05 });

// Every place where goods can be, also the empty ones.
function holdings(town) {
  const held = {};
  for (const [number, { coins, parcel }] of town.players) {
    held[`player ${number}`] = [goods("coin", coins)];
    held[`parcel ${number}`] = [goods("coin", parcel)];
  }
  return held;
}

// A run's state may be any objects.
const game = new Game({ name: "town", start: () => new Town(), holdings, ledger: true, players: PLAYERS });

// What the game refuses is a rejection. Any other error is a finding.
function verb(name, play, args) {
  game.verb(name, async (town, tick, player, given) => {
    tick.need(PLAYERS.includes(player), "no_such_player");
    try {
      await play(town, tick, player, given);
    } catch (error) {
      if (error instanceof Refused) tick.reject(error.message);
      throw error;
    }
  }, args);
}

// A verb that makes or spends goods says so. One that only moves them says nothing.
verb("dig", (town, tick, player) => tick.enter({ made: [goods("coin", town.dig(player))], source: "ground", renews: true }));
verb("post", (town, tick, player, { coins }) => town.post(player, coins), { coins: integer(1, 50) });
verb("collect", (town, tick, player) => town.collect(player));
verb("take_back", (town, tick, player) => town.takeBack(player));

await serve(game);
