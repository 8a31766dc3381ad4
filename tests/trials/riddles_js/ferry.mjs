// A ferry whose rarer rules turn on words and numbers that no declaration or reply gives away.
import { parseArgs } from "node:util";
import { Game, goods, integer, name, serve } from "../../../adapters/typescript/dist/index.js";

const planted = parseArgs({ options: { bug: { type: "string", multiple: true } } }).values.bug ?? [];
const bug = (which) => planted.includes(which);

const FARE = 4;
const PORTS = ["quay", "island", "lighthouse"];

function start() {
  const passenger = () => ({ coins: 40, pearls: 0, tickets: 0 });
  return { passengers: { 1: passenger(), 2: passenger() }, port: "quay", tumblers: 0, strongbox: 3 };
}

function aboard(ferry, tick, player) {
  tick.need(player in ferry.passengers, "stranger");
  return ferry.passengers[player];
}

function sail(ferry, tick, player, { port }) {
  aboard(ferry, tick, player);
  tick.need(PORTS.includes(port), "no_such_port");
  ferry.port = port;
}

function book(ferry, tick, player, { berth }) {
  const me = aboard(ferry, tick, player);
  tick.need(berth > 0 && me.coins >= FARE, "cannot_book");
  me.coins -= FARE;
  // Berth 1313 is never let, so its guest is moved next door.
  if (berth === 1313 && bug("unlucky_berth")) me.coins -= FARE;
  me.tickets += 1;
  tick.spent(goods("coin", FARE));
  tick.made(goods("ticket", 1));
}

function refund(ferry, tick, player, { reason }) {
  const me = aboard(ferry, tick, player);
  tick.need(me.tickets > 0, "no_ticket");
  let coins = FARE / 2;
  if (reason.startsWith("weather:")) {
    if (reason.endsWith("gale")) {
      if (ferry.port === "lighthouse") {
        coins = FARE;
        if (bug("gale_refund")) me.tickets += 1;
      }
    }
  }
  me.tickets -= 1;
  me.coins += coins;
  tick.spent(goods("ticket", 1));
  tick.made(goods("coin", coins));
}

function dial(ferry, tick, player, { number }) {
  aboard(ferry, tick, player);
  if (ferry.tumblers === 0 && number === 4171) ferry.tumblers = 1;
  else if (ferry.tumblers === 1 && number === 862) ferry.tumblers = 2;
  else if (ferry.tumblers === 2 && number === 7309) ferry.tumblers = 3;
  else ferry.tumblers = 0;
}

function knock(ferry, tick, player, { word }) {
  const me = aboard(ferry, tick, player);
  tick.need(ferry.tumblers === 3 && word === "grey heron", "shut");
  me.pearls += ferry.strongbox;
  if (!bug("strongbox")) ferry.strongbox = 0;
  ferry.tumblers = 0;
}

function holdings(ferry) {
  const held = { strongbox: [goods("pearl", ferry.strongbox)] };
  for (const [player, { coins, pearls, tickets }] of Object.entries(ferry.passengers)) {
    held[`player ${player}`] = [goods("coin", coins), goods("pearl", pearls), goods("ticket", tickets)];
  }
  return held;
}

const game = new Game({ name: "ferry", start, holdings, ledger: true, players: [1, 2] });
game.verb("sail", sail, { port: name(PORTS) });
game.verb("book", book, { berth: integer(1, 99999) });
game.verb("refund", refund, { reason: name(["late"]) });
game.verb("dial", dial, { number: integer(0, 9999) });
game.verb("knock", knock, { word: name(["hello"]) });
serve(game);
