// Small operations on lists.

/** How many of them, which are in order, come no later than the tick. @param {{tick: number}[]} list @param {number} tick */
export function countUpTo(list, tick) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[middle].tick <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @template {{tick: number}} T @param {T[]} list @param {number} tick @returns {T | undefined} */
export const lastUpTo = (list, tick) => list[countUpTo(list, tick) - 1];

/** @template {{tick: number}} T @param {T[]} list @param {number} tick */
export const allAt = (list, tick) => list.slice(countUpTo(list, tick - 1), countUpTo(list, tick));

/** @template T @param {Iterable<T>} list @param {(each: T) => string} keyOf */
export function grouped(list, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const each of list) {
    const key = keyOf(each);
    if (!groups.get(key)?.push(each)) groups.set(key, [each]);
  }
  return groups;
}

/** The first so many, and as many again of the later ones that matter. @template T @param {T[]} list @param {number} most @param {(each: T) => boolean} matters */
export const abridged = (list, most, matters) => [...list.slice(0, most), ...list.slice(most).filter(matters).slice(0, most)];
