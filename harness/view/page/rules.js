// What each check and each kind of finding means, for a reader who does not know cairn.

const RULES = new Map(Object.entries({
  sound_counts: "Nobody holds a negative or a broken number of anything.",
  one_place: "A thing with an id is in one place at a time.",
  rolls_never_change: "A thing keeps its kind and its rolled values, unless the game's ledger says that it changes.",
  unique_once: "A unique thing is made at most once in a run.",
  goods_conserved: "The total of any goods changes only by what the game's ledger says was made or spent.",
  source_drops_once: "A source of loot gives once, unless the game says that it renews.",
  no_gain_loop: "Buying, selling and crafting alone never leave more of something and no less of anything.",
  stated_odds: "A table's drops fit the odds that the game states for it.",
  all_or_nothing: "An action that meets a failed call or a restart takes effect in whole entries of the ledger, or not at all.",
  nothing_gained_by_restart: "A restart may undo what was done, but leaves no more of anything than that explains.",
  nothing_lost_by_restart: "What an action has done to a durable holder is still so after a restart.",
  survival: "The game neither crashes nor hangs.",
  all_runs: "The campaign was not cut short, played enough, and had actions accepted.",
  known_runs: "Each log that the campaign was to start from could be read.",
  loot: "Two plays of the same actions give the same loot.",
  rejections: "Two plays of the same actions reject the same ones.",
  state: "Two plays of the same actions come to the same state.",
  invariants: "No rule of the goods, and none of the game's own, is broken.",
  situations: "Each risky moment that the game declares was reached.",
  loot_events: "Each kind of loot event that the game declares came up.",
  against: "The other build gives the same loot, rejections and state.",
  against_throughout: "The other build was compared to the end of each run.",
  same_again: "Played again in the same process, a run is the same.",
  same_in_another_process: "Played in another process, a run is the same.",
  same_after_another_seed: "A run is the same whichever run its process played first.",
  same_at_another_time: "Played by another clock, a run is the same.",
  same_in_another_time_zone: "Played in another time zone, a run is the same.",
  same_in_another_locale: "Played in another locale, a run is the same.",
  same_with_other_hash_seeds: "A run does not depend on the order of a set.",
  same_after_restore: "Saved and loaded on the way, a run is the same.",
  same_without_rejects: "Without its rejected actions, a run is the same.",
  same_with_suggestions: "Asking the game's bot changes nothing.",
  same_through_a_log: "Written to a log and read back, a run is the same.",
  crash: "The game survives any actions: it rejects what it cannot do.",
  hang: "The game finishes each tick in time.",
  diverged: "The same seed and the same actions give the same loot, rejections and state as when the log was recorded.",
  torn: "A log is written to its end.",
  damaged: "A log can be read to its end.",
}));

/** @param {string} property @param {string} conservationName The game's own for goods_conserved. */
export function ruleOf(property, conservationName) {
  return RULES.get(property === conservationName ? "goods_conserved" : property) ?? `This is a rule of the game's own, which it calls ${property}.`;
}
