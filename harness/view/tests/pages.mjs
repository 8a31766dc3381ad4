// Makes a page of each kind with cairn, from the PATH.
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { folder, sh } from "./browsers.mjs";

export const HOSTILE = "</script><img src=x onerror=alert(1)>/* data */<!--\u202e";

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const source = (relative) => quoted(fileURLToPath(new URL(relative, import.meta.url)));
const stall = (fault, taint) => `--exec ${quoted(`node ${source("stall.mjs")} ${fault} ${quoted(taint)}`)}`;
const python = (game) => `--exec ${quoted(`PYTHONPATH=${source("../../../adapters/python")} python3 ${game}`)}`;
const finding = (command) => sh(`${command}; test $? = 1`);

const SCRIPT = [[1, 4, "buy"], [2, 4, "give", 40], [3, 4, "fly"], [4, 40, "sell"], [5, 4, "dive"], [1500, 4, "buy"]];
const LOOP = [0, 1, 2, 3].map((tick) => [tick, 1, tick % 2 ? "sell" : "buy"]);

const WELL = `import cairn_adapter as cairn


class Well:
    def __init__(self, start):
        self.gold = 5

    def wish(self, tick, player):
        if self.gold == 0:
            tick.reject("poor")
        self.gold -= 1
        tick.spent(cairn.goods("gold"))

    def dredge(self):
        self.gold += 1  # </script><img src=x onerror=alert(1)>


game = cairn.Game("well", Well, ledger=True, holdings=lambda well: {"player 1": [cairn.goods("gold", well.gold)]})
game.verb(Well.wish)
cairn.serve(game)
`;

function record(name, deeds, game) {
  const lines = deeds.map(([tick, player, verb, to]) => JSON.stringify({ tick, player, do: verb, to }));
  sh(`cairn record --seed 1 --script - -o ${name}.cairn ${game}`, lines.join("\n"));
}

function makeStallPages(prefix, taint) {
  const view = (name, log, fault) => `cairn view ${prefix}${log}.cairn -o ${prefix}${name}.html ${stall(fault, taint)}`;
  record(`${prefix}stall`, SCRIPT, stall("none", taint));
  sh(view("stall", "stall", "none"));
  finding(view("diverged", "stall", "price"));
  finding(view("crash", "stall", "crash"));
  for (const [fault, deeds] of [["dupe", SCRIPT.slice(0, 2)], ["mint", SCRIPT.slice(0, 5)], ["loop", LOOP]]) {
    record(prefix + fault, deeds, stall(fault, taint));
    finding(view(fault, fault, fault));
  }
  finding(`cairn fuzz --seed 1 --runs 300 --html ${prefix}campaign.html ${stall("dupe", taint)}`);
  finding(`cairn economy --seed 1 --runs 300 --html ${prefix}economy.html ${stall("dupe", taint)}`);
  finding(`cairn fuzz --seed 1 --runs 5000 --first --html ${prefix}odds.html ${stall("odds", taint)}`);
}

/** Gives their names. */
export function makePages() {
  sh("cairn record --seed 42 --bots 8 -o cave.cairn && cairn view cave.cairn -o cave.html");
  sh(`cairn export cave.cairn | sed '0,/"do":"interact","pile":/s//&99/' | cairn import - -o changed.cairn`);
  finding("cairn view changed.cairn -o cave-diverged.html");
  sh("cairn fuzz --seed 1 --runs 20 --html cave-campaign.html");
  sh("cairn record --game mine --seed 6 -o mine.cairn && cairn view mine.cairn -o mine.html");
  const bazaar = source("../../../adapters/python/examples/bazaar/adapter.py");
  finding(`cairn fuzz --seed 1 --runs 5000 --first --html bazaar.html ${python(`${bazaar} --bug dupe`)}`);
  sh("head -c -2000 cave.cairn > torn.cairn; cairn view torn.cairn -o torn.html; test $? = 3");
  sh("cp -r " + source("../../../data/cave") + " pack && sed -i 's/Iron/Tin/' pack/items.json");
  finding("cairn view cave.cairn --data pack -o cave-tin.html");
  const bank = source("../../../adapters/python/examples/bank/bank.py");
  finding(`cairn fuzz --seed 1 --runs 2000 --first --html race.html ${python(`${bank} --bug race`)}`);
  fs.writeFileSync(`${folder}/well.py`, WELL);
  sh(`cairn fuzz --seed 1 --time 6 --runs 100000000 --html well.html ${python("well.py")}; test $? != 1`);
  sh(`cairn fuzz --seed 1 --runs 20 --no-source --html well-closed.html ${python("well.py")}`);
  finding(`cairn fuzz --seed 1 --runs 100 --html crashes.html ${stall("crash", "")}`);
  finding(`cairn fuzz --seed 1 --runs 100 --timeout 1 --shrink-time 0 --html hang.html ${stall("hang", "")}`);
  sh(`cairn fuzz --seed 1 --time 600 --html interrupted.html --exec ${quoted(`touch began; node ${source("stall.mjs")} none`)} &
      until test -e began; do sleep 0.1; done; sleep 3; kill $!; wait $!; test $? = 2`);
  makeStallPages("", "");
  makeStallPages("hostile-", HOSTILE);
  return fs.readdirSync(folder).filter((name) => name.endsWith(".html"));
}
