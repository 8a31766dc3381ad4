/**
 * Three accounts in files, behind handlers that overlap. It is correct under every fault, but for a `--bug`:
 * `split` writes a transfer in two parts, `race` takes no lock, and `retry` sends `earn` again after an error.
 * With `--fresh` a restart kills the process, and `--bug buffered` then loses what was not flushed.
 */
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Game, fallible, goods, integer, serve, type Start, type Tick } from "cairn-adapter";

const ACCOUNTS = [1, 2, 3];
const OPENING_COINS = 40;
const WAGE = 5;

const bug = process.argv.includes("--bug") ? process.argv[process.argv.indexOf("--bug") + 1] : "";

type Changes = Record<number, number>;

/** Each line of the file changes some balances, wholly or not at all. */
class Journal {
  private readonly file: string;
  private unflushed = "";

  constructor(folder: string) {
    this.file = join(folder, "journal");
  }

  balance(account: number): number {
    const lines = `${existsSync(this.file) ? readFileSync(this.file, "utf8") : ""}${this.unflushed}`.split("\n").filter(Boolean);
    return lines.reduce((coins, line) => coins + ((JSON.parse(line) as Changes)[account] ?? 0), OPENING_COINS);
  }

  async read(account: number): Promise<number> {
    return this.balance(account);
  }

  async add(changes: Changes): Promise<void> {
    this.unflushed += `${JSON.stringify(changes)}\n`;
    if (bug !== "buffered") this.close();
  }

  close(): void {
    appendFileSync(this.file, this.unflushed);
    this.unflushed = "";
  }
}

class Lock {
  private last: Promise<unknown> = Promise.resolve();

  hold(work: () => Promise<void>): Promise<void> {
    const done = this.last.then(work);
    this.last = done.catch(() => undefined);
    return done;
  }
}

function start({ folder }: Start) {
  const disk = new Journal(folder);
  return { disk, journal: fallible(disk), lock: new Lock() };
}

type Bank = ReturnType<typeof start>;

async function transfer({ journal, lock }: Bank, tick: Tick, player: number, { to, amount }: { to: number; amount: number }): Promise<void> {
  tick.need(ACCOUNTS.includes(player) && ACCOUNTS.includes(to) && to !== player, "no_such_account");
  tick.need(amount >= 1 && amount <= 50, "bad_amount");
  await (bug === "race" ? new Lock() : lock).hold(async () => {
    tick.need((await journal.read(player)) >= amount, "too_poor");
    if (bug === "split") {
      await journal.add({ [player]: -amount });
      await journal.add({ [to]: amount });
    } else {
      await journal.add({ [player]: -amount, [to]: amount });
    }
  });
}

async function earn({ journal }: Bank, tick: Tick, player: number): Promise<void> {
  tick.need(ACCOUNTS.includes(player), "no_such_account");
  try {
    await journal.add({ [player]: WAGE });
  } catch (error) {
    if (bug !== "retry") throw error;
    await journal.add({ [player]: WAGE });
  }
  tick.enter({ made: [goods("coin", WAGE)], source: "work", renews: true });
}

const game = new Game({
  name: "bank",
  start,
  holdings: ({ disk }) => Object.fromEntries(ACCOUNTS.map((account) => [`account ${account}`, [goods("coin", disk.balance(account))]])),
  ledger: true,
  players: ACCOUNTS,
  restart: true,
  durable: true,
  freshProcess: process.argv.includes("--fresh"),
});
game.verb("transfer", transfer, { to: integer(1, 3), amount: integer(1, 50) });
game.verb("earn", earn);
await serve(game);
