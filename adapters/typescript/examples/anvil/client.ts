/**
 * A client of adapters/go/examples/anvil, which writes its view to standard output. It has no tick
 * counter, and knows no rolls. Usage: client.js PORT [drop | round | count], where a word plants a bug.
 */
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { ViewWriter, parseExactly, type Goods } from "cairn-adapter";

const [port, bug] = process.argv.slice(2);
const server = connect(Number(port), "127.0.0.1");
server.on("error", () => server.destroy());
const working = setInterval(() => server.write("work\n"), 5).unref();

let view: ViewWriter | undefined;
let updates = 0;
for await (const line of createInterface(server)) {
  if (line === "over") break;
  if (!view) {
    const welcome = JSON.parse(line) as { run: string; player: number; lag: number };
    view = new ViewWriter(process.stdout, { game: "anvil", fields: ["kind", "id", "count"], ...welcome });
    view.show([]);
  } else if (++updates !== 2 || bug !== "drop") {
    const bag = (bug === "round" ? JSON.parse(line) : parseExactly(line)) as Goods[];
    view.show(bag.map(({ kind, id, count }) => ({ kind, id, count: bug === "count" ? 1 : count })));
  }
}
clearInterval(working);
server.destroy();
