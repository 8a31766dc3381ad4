// What each kind of finding means, for a reader who does not know cairn.

const RULES = new Map(Object.entries({
  sound_counts: "Nobody holds a negative or a broken number of anything.",
  one_place: "A thing with an id is in one place at a time.",
  rolls_never_change: "A thing keeps its kind and its rolled values, unless the game's ledger says that it changes.",
  unique_once: "A unique thing is made at most once in a run.",
  goods_conserved: "The total of any goods changes only by what the game's ledger says was made or spent.",
  source_drops_once: "A source of loot gives once, unless the game says that it renews.",
  no_gain_loop: "Buying, selling and crafting alone never leave more of something and no less of anything.",
  stated_odds: "A table's drops fit the odds that the game states for it.",
  crash: "The game survives any actions: it rejects what it cannot do.",
  hang: "The game finishes each tick in time.",
  diverged: "The same seed and the same actions give the same loot, rejections and state as when the log was recorded.",
  torn: "A log is written to its end.",
  damaged: "A log can be read to its end.",
}));

/** @param {string} property @param {string} conservationName The game's own for goods_conserved. */
export function ruleOf(property, conservationName) {
  return RULES.get(property === conservationName ? "goods_conserved" : property) ?? (property.startsWith("same_")
    ? "Playing the same actions again, in a way that must not matter, gives the same run."
    : `This is a rule of the game's own, which it calls ${property}.`);
}
