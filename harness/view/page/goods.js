// Who held what at any tick, and the totals of each kind.
import { allAt, grouped, lastUpTo } from "./lists.js";
import { inNaturalOrder } from "./words.js";

/**
 * @typedef {Lot & {key: string, moves: Move[]}} Track `key` is that of its story.
 * @typedef {{tick: number, track: Track, before: bigint, after: bigint}} Move
 * @typedef {{tick: number, held: bigint, unexplained: bigint}} Total
 */

/** @param {Track} track @param {number} tick @returns {Move} */
export function holdingAt(track, tick) {
  const move = lastUpTo(track.moves, tick);
  if (move?.tick === tick) return move;
  return { tick, track, before: move?.after ?? 0n, after: move?.after ?? 0n };
}

/** @param {Move} move */
export const isChange = (move) => move.before !== move.after;

/** @param {Move[]} moves @param {GoodsData["entered"] | null} entered Null without a ledger. */
function totalsOf(moves, entered) {
  const changes = [
    ...moves.map(({ tick, before, after }) => ({ tick, held: after - before, explained: entered && tick >= 0 ? 0n : after - before })),
    ...(entered ?? []).map(({ tick, more }) => ({ tick, held: 0n, explained: BigInt(more) })),
  ].sort((a, b) => a.tick - b.tick);
  /** @type {Total[]} */
  const totals = [{ tick: -1, held: 0n, unexplained: 0n }];
  for (const { tick, held, explained } of changes) {
    if (totals[totals.length - 1].tick !== tick) totals.push({ ...totals[totals.length - 1], tick });
    const total = totals[totals.length - 1];
    total.held += held;
    total.unexplained += held - explained;
  }
  return totals;
}

export class Goods {
  /** @param {GoodsData} data @param {boolean} hasLedger */
  constructor(data, hasLedger) {
    /** @type {Track[]} */
    this.tracks = data.lots.map((lot) => ({ ...lot, key: lot.id || lot.kind, moves: [] }));
    this.moves = data.moves.map(({ tick, lot, count }) => {
      const track = this.tracks[lot];
      const move = { tick, track, before: track.moves.at(-1)?.after ?? 0n, after: BigInt(count) };
      track.moves.push(move);
      return move;
    });
    const isPlayer = (/** @type {string} */ name) => Number(/^player \d+$/.test(name));
    this.holders = [...grouped(this.tracks, (track) => track.holder)];
    this.holders.sort(([a], [b]) => isPlayer(b) - isPlayer(a) || inNaturalOrder(a, b));
    const moved = grouped(this.moves, (move) => move.track.kind);
    const entered = grouped(data.entered, (entry) => entry.kind);
    const kinds = [...new Set([...moved.keys(), ...entered.keys()])].sort(inNaturalOrder);
    this.totals = new Map(kinds.map((kind) => [kind, totalsOf(moved.get(kind) ?? [], hasLedger ? (entered.get(kind) ?? []) : null)]));
  }

  /** @param {number} tick */
  movesAt(tick) {
    return allAt(this.moves, tick);
  }

  /** How much more of a kind this tick left than its ledger entries explain. @param {string} kind @param {number} tick */
  mintedAt(kind, tick) {
    const totals = this.totals.get(kind) ?? [];
    return (lastUpTo(totals, tick)?.unexplained ?? 0n) - (lastUpTo(totals, tick - 1)?.unexplained ?? 0n);
  }
}
