// What each player holds, or a game's whole state; and one item's story.
/* exported Holders, showStory */
/* global run, RARITIES, valueAt, namesOf, rarityOf, byId, make, itemButton, tickButton, playerColour */

/** @param {string} label @param {Stacks} stacks */
function stacksLine(label, stacks) {
  const buttons = stacks.map(([id, quantity]) => itemButton(id, quantity));
  return stacks.length > 0 ? make("p", "", make("span", "faint", `${label} `), ...buttons) : "";
}

/** @param {string} name @param {?Gear} gear */
function playerCard(name, gear) {
  const dot = make("span", "dot");
  dot.style.background = playerColour(name);
  const heading = make("h2", "", dot, name, make("span", "faint status", gear?.status ?? "not yet in"));
  if (!gear) return [heading];
  return [heading, stacksLine("worn", gear.worn), stacksLine("bag", gear.bag), stacksLine("stash", gear.stash)];
}

/** On one line, without JSON's quotes. @param {unknown} value @returns {string} */
function inWords(value) {
  if (Array.isArray(value)) return `[${value.map(inWords).join(", ")}]`;
  if (!(value instanceof Object)) return String(value);
  return `{${Object.entries(value).map(([key, each]) => `${key}: ${inWords(each)}`).join(", ")}}`;
}

/** @param {string} name @param {unknown} value */
function stateCard(name, value) {
  const members = Object.entries(value instanceof Object ? value : {});
  const lines = members.map(([key, each]) => (Array.isArray(value) ? "" : `${key}: `) + inWords(each));
  return [make("h2", "", name), make("pre", "", lines.join("\n") || inWords(value))];
}

/** @param {string[]} draws */
function drawsBehind(draws) {
  if (draws.length === 0) return "";
  return make("details", "", make("summary", "faint", "the draws behind it"), make("pre", "", draws.join("\n")));
}

class Holders {
  constructor() {
    const names = run.scenery ? namesOf(run.tracks, "player") : Object.keys(run.tracks);
    /** @type {{name: string, element: HTMLElement, shown: unknown}[]} */
    this.cards = names.map((name) => ({ name, element: make("div", "holder"), shown: Symbol() }));
    const holders = byId("holders", HTMLElement);
    holders.classList.toggle("state", !run.scenery);
    holders.append(...this.cards.map((card) => card.element));
    if (!run.scenery && run.state_stride > 1) holders.append(make("p", "faint", `The state is sampled every ${run.state_stride} ticks.`));
  }

  /** @param {number} tick */
  show(tick) {
    for (const card of this.cards) {
      const value = valueAt(card.name, tick);
      const gear = /** @type {?Gear} */ (run.scenery ? value : null);
      if (value !== card.shown) {
        card.element.replaceChildren(...(run.scenery ? playerCard(card.name, gear) : stateCard(card.name, value)));
      }
      card.shown = value;
      const status = card.element.querySelector(".status");
      if (status && gear?.status === "inside") status.textContent = `${valueAt(`health of ${card.name}`, tick)}/${gear.max_health}`;
    }
  }
}

/** @param {string} key */
function showStory(key) {
  const { item, chapters } = run.stories[key];
  const panel = byId("story", HTMLElement);
  const close = make("button", "", "Close");
  close.id = "close-story";
  close.onclick = () => (panel.hidden = true);
  const facts = [
    ...(item.rarity ? [`#${key}`, item.rarity, `level ${item.item_level}`] : []),
    ...Object.entries(item.base ?? {}).map(([stat, value]) => `${stat} ${value}`),
    ...(item.affixes ?? []).map((affix) => `${affix.affix_id}: ${affix.stat} ${affix.value}`),
  ];
  const rows = chapters.map(({ tick, text, draws }) =>
    make("li", "", tickButton(tick), make("span", "", text), drawsBehind(draws)));
  const heading = make("h2", RARITIES[rarityOf([key])], item.name ?? item.def_id);
  panel.replaceChildren(close, heading, make("p", "faint", facts.join(" · ")), make("ol", "", ...rows));
  panel.hidden = false;
  panel.scrollTop = 0;
}
