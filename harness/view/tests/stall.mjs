// A game behind the protocol with the fault that its first argument names. With a second argument,
// that text is in each of its names.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";

const [fault, taint = ""] = process.argv.slice(2);
const named = (name) => name + taint;
const [GOLD, RING, PEARL] = ["gold", "ring", "pearl"].map(named);
const HUGE = "9007199254740993"; // Written as a number, which a double cannot hold.
const gold = (count) => ({ kind: GOLD, count });
const ring = ({ id }) => ({ kind: RING, id, name: named("Ring"), rolls: { [named("shine")]: named("bright") } });

let state;

const verbs = {
  dive(player, action, { ledger }) {
    state.dice = (state.dice * 48271) % 2147483647;
    const found = state.dice % (fault === "odds" ? 8 : 2) === 0;
    state.pearls += Number(found);
    ledger.push({ made: found ? [{ kind: PEARL }] : [], source: named("reef"), table: named("reef"), renews: true });
    return true;
  },
  buy(player, action, { ledger }) {
    if (state.gold < 10) return false;
    state.gold -= 10;
    state.rings.push({ id: randomUUID(), player });
    ledger.push({ spent: [gold(10)], made: [ring(state.rings.at(-1))] });
    return true;
  },
  sell(player, action, { ledger }) {
    const price = { loop: 11, price: 8 }[fault] ?? 9;
    if (state.rings.at(-1)?.player !== player) return false;
    state.gold += price + Number(fault === "mint");
    ledger.push({ spent: [ring(state.rings.pop())], made: [gold(price)] });
    return true;
  },
  give(player, { to }) {
    const last = state.rings.at(-1);
    if (last?.player !== player || !(to >= 1 && to <= 40) || to === player) return false;
    if (fault === "crash") throw new Error(named("the stall falls over"));
    while (fault === "hang");
    if (fault === "dupe") state.rings.push({ ...last });
    last.player = to;
    return true;
  },
};

function holdings() {
  const held = { [named("till")]: [gold(state.gold), { kind: PEARL, count: state.pearls }] };
  for (const each of state.rings) (held[`player ${each.player}`] ??= []).push(ring(each));
  return held;
}

const answers = {
  hello: () => ({
    protocol: 1, game: "stall", can: ["save", "holdings", "ledger", "draw"], opaque: ["id"],
    odds: { [named("reef")]: { [PEARL]: 0.5 } },
    verbs: [{ name: "dive" }, { name: "buy" }, { name: "sell" }, { name: "fly" }, { name: "give", args: [{ name: "to", min: 1, max: 2 }] }],
  }),
  start({ seed }) {
    state = { dice: Number(BigInt(seed) % 2147483646n) + 1, ticks: 0, gold: 50, pearls: 0, rings: [], serial: HUGE, [named("sign")]: named("open") };
    return { holdings: holdings() };
  },
  step({ actions }) {
    const reply = { events: [], ledger: [] };
    actions.forEach((action, index) => {
      if (!verbs[action.do]?.(action.player, action, reply)) reply.events.push({ event: "reject", index, reason: named("cannot") });
    });
    if (state.ticks++ === 0) reply.events.push({ event: named("bell"), [named("tone")]: named("low"), serial: HUGE });
    return { ...reply, holdings: holdings() };
  },
  save: () => ({ state }),
  load(request) {
    state = { ...request.state, serial: HUGE };
    return { holdings: holdings() };
  },
  draw: () => ({
    drawing: {
      width: 60, height: 10, legend: { [GOLD]: "#ffc857" },
      shapes: [
        { shape: "rect", kind: GOLD, id: named("till"), label: `${state.gold} ${GOLD}`, x: 1, y: 6, w: 10 + state.gold / 2, h: 3 },
        { shape: "text", label: named("The stall"), x: 1, y: 0.5, h: 1.5 },
        ...state.rings.map(({ id, player }, place) => ({ shape: "circle", kind: RING, id, label: String(player), x: 2.5 + 4 * place, y: 4, r: 1.5 })),
      ],
    },
  }),
};

for await (const line of createInterface(process.stdin)) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(answers[request.op]?.(request) ?? { error: "unknown op" }).replaceAll(`"${HUGE}"`, HUGE));
}
