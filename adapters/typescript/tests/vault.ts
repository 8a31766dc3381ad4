/** The game that tests/adapters plays to try each part of the library. */
import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import * as cairn from "cairn-adapter";
import { goods, type Tick } from "cairn-adapter";

const [mode, ...numbers] = process.argv.slice(2);

interface Vault {
  dice: cairn.Dice;
  coins: number;
  hoard: bigint;
  token: string;
}

function roll(vault: Vault, tick: Tick): void {
  if (mode !== "quiet") {
    process.stdout.write("stray");
    console.log(" print");
  }
  const pips = 1 + vault.dice.below(6); // the draw
  vault.coins += pips;
  tick.made(goods("coin", pips));
  tick.emit("rolled", { pips });
  tick.sometimes(pips === 6, "six");
  tick.progress("coins", vault.coins);
}

function hoard(vault: Vault, tick: Tick, _: number, { count }: { count: bigint }): void {
  tick.need(count >= 0, "negative");
  const origin = { source: "altar", table: "relics", for: "all", renews: true, varies: true };
  tick.enter({ spent: [goods("relic", vault.hoard)], made: [goods("relic", count)], ...origin });
  vault.hoard = count;
}

function boom(vault: Vault): void {
  vault.hoard /= 0n; // the fault
}

async function threeRolls(vault: Vault, loop: cairn.Loop): Promise<void> {
  for (let rolls = 0; rolls < 3; ) {
    const action = await Promise.resolve().then(() => loop.nextAction());
    if (action.do === "boom") boom(vault);
    if (action.do === "roll") roll(vault, loop.tick);
    else loop.reject("not_now");
    rolls += Number(action.do === "roll");
  }
}

async function record(count = 0, ticks = 0, backlogBytes = 0): Promise<void> {
  const recorder = new cairn.Recorder(process.stdout, backlogBytes);
  const runs = Array.from({ length: count }, (_, seed) => new cairn.Run(game, { seed: BigInt(seed) }, recorder));
  const actions = [{ player: 1, do: "unheard_of" }, { player: 1, do: "roll" }, { player: 2, do: "hoard", count: -1 }];
  for (let tick = 0; tick < ticks; tick++) runs.forEach((run) => run.step(actions));
  console.error("played");
  const lastVerb = await text(process.stdin);
  try {
    for (const run of runs) {
      if (lastVerb) run.step([{ player: 1, do: lastVerb }]);
      run.stop();
    }
  } finally {
    await recorder.close();
  }
}

const game = new cairn.Game<Vault>({
  name: "vault",
  start: ({ seed, setup }) => ({ dice: new cairn.Dice(seed), coins: Number(setup.coins ?? 0), hoard: 0n, token: randomUUID() }),
  holdings: ({ coins, hoard }) => ({
    "player 1": [goods("coin", coins)],
    ...(hoard > 0 && { hoard: [goods("relic", hoard, { id: hoard })] }),
  }),
  ledger: true,
  lootEvents: ["rolled"],
  opaque: ["token"],
  checks: ["honest"],
  situations: ["six"],
  freshProcess: mode === "fresh",
  observe: ({ coins }) => ({ coins }),
  draw: ({ coins }) => ({ width: 9, height: 2, shapes: [{ shape: "rect", w: coins }, { shape: "circle" }] }),
  world: (dice) => ({ setup: { coins: dice.below(100) } }),
});
game.verb("roll", roll);
game.verb("hoard", hoard, { count: cairn.bigInteger(0n, 2n ** 63n - 1n) });
game.verb("echo", (_vault, tick, _player, args) => tick.emit("echoed", args), {
  ratio: cairn.real(0.5, 1.5),
  word: cairn.name(["a"]),
  extra: cairn.payload(),
});
game.verb("cheat", (_, tick) => tick.always(false, "honest", "a cheat"));
game.verb("boom", boom);

if (mode === "loop") {
  await cairn.serveLoop(game, threeRolls);
} else if (mode === "live" || mode === "quiet") {
  await record(...numbers.map(Number));
} else if (mode === "view") {
  const view = new cairn.ViewWriter(process.stdout, { game: "vault", run: "abc", player: 1, lag: 2, fields: ["kind"] });
  view.show([goods("coin", 1)], 0);
  view.show([goods("coin", 1)], 1);
  view.show([goods("coin", 2)]);
} else {
  cairn.serve(game);
}
