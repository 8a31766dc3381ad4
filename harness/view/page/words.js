// Numbers in words, and searching by words.

/** "1 tick", "2,000 ticks". @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {bigint} change */
export const signed = (change) => (change < 0n ? `−${-change}` : `+${change}`);

export const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

const LETTER = "\\p{L}\\p{N}";

/**
 * A text matches if it has each word of the query, whole. A number belongs to the word before it:
 * "player 4" finds "player=4", and neither "player 40" nor "player 1 ×4".
 * @param {string} query @param {boolean} isLoose A word may then be the beginning of one.
 * @returns {(text: string) => boolean}
 */
export function matcher(query, isLoose = false) {
  const terms = (isLoose ? query.replace(/(?<=\p{L})(?=\d)/gu, " ") : query).match(/[^\s\d#]\S*\s+-?\d+(?!\S)|\S+/g) ?? [];
  const patterns = terms.map((term) => {
    const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+|=/g, "[ =:#]+");
    return new RegExp(`(?<![${LETTER}])${literal}${isLoose && !/\d$/.test(term) ? "" : `(?![${LETTER}])`}`, "iu");
  });
  return (text) => patterns.every((pattern) => pattern.test(text));
}
