// Plays back a value that film.cpp has stored for every tick.
import { lastUpTo } from "./lists.js";

/**
 * film.hpp describes patches. With `copying` the value is left as it is, and shares with the
 * result all that is unchanged.
 * @param {any} value @param {any} patch @param {boolean} copying @returns {Json}
 */
function patched(value, patch, copying) {
  if (patch === null) return value;
  if (typeof patch === "number") return value + patch;
  if (Array.isArray(patch)) return patch[0];
  const isList = Array.isArray(value);
  let result = !copying ? value : isList ? [...value] : { ...value };
  for (const [key, part] of Object.entries(patch)) {
    if (isList && key === "splice") {
      result = result.slice(0, part[0]).concat(part.slice(2), result.slice(part[0] + part[1]));
    } else if (Array.isArray(part) && part.length === 0) {
      delete result[key];
    } else {
      // A plain assignment would not make a key named __proto__.
      const member = patched(result[key], part, copying);
      if (Object.hasOwn(result, key)) result[key] = member;
      else Object.defineProperty(result, key, { value: member, enumerable: true, writable: true, configurable: true });
    }
  }
  return result;
}

export class Film {
  /** @param {Reel[]} reels */
  constructor(reels) {
    this.reels = reels;
    /** @type {{reel: Reel, patches: Json[], played: number, value: Json} | undefined} */
    this.head = undefined;
  }

  /** Both are good until the next call. Past the end, nothing changes. @param {number} tick */
  around(tick) {
    const reel = /** @type {Reel} */ (lastUpTo(this.reels, tick));
    const wanted = tick - reel.tick;
    if (this.head?.reel !== reel || this.head.played > wanted) {
      const [value, ...patches] = JSON.parse(reel.json);
      this.head = { reel, patches, played: 0, value };
    }
    const { head } = this;
    while (head.played < wanted) head.value = patched(head.value, head.patches[head.played++] ?? null, false);
    return { before: head.value, after: patched(head.value, head.patches[wanted] ?? null, true) };
  }
}

/** As JSON has it, with long integers whole. @param {Json} scalar */
export function scalarText(scalar) {
  if (typeof scalar !== "string" || scalar[0] !== "\0") return JSON.stringify(scalar);
  return scalar[1] === "\0" ? JSON.stringify(scalar.slice(1)) : scalar.slice(1);
}
