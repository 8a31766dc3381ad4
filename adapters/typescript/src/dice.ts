/** Generators whose draws cairn can trace to the game's own lines. */

export interface Draw {
  at: string;
  value: string;
}

let draws: Draw[] | undefined;

export function traceDraws(into: Draw[] | undefined): void {
  draws = into;
}

/** Wrap what a generator's function returns. The draw is placed at that function's caller. */
export function traced<T>(value: T): T {
  if (draws) {
    const callers = (new Error().stack ?? "").split("\n").slice(3);
    const caller = callers.find((frame) => !frame.includes("at Dice.pick ")) ?? "";
    draws.push({ at: /([^/\\( ]+:\d+):\d+\)?$/.exec(caller)?.[1] ?? "unknown", value: String(value) });
  }
  return value;
}

/** SplitMix64. It gives the same numbers in each of cairn's libraries. */
export class Dice {
  private state: bigint;

  constructor(seed: bigint | number) {
    this.state = BigInt(seed);
  }

  below(bound: number): number {
    return traced(Number(this.next() % BigInt(bound)));
  }

  /** Stands in for Math.random. */
  random(): number {
    return traced(Number(this.next() >> 11n) / 2 ** 53);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  /** @internal */
  next(): bigint {
    let mixed = (this.state = BigInt.asUintN(64, this.state + 0x9e3779b97f4a7c15n));
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    return mixed ^ (mixed >> 31n);
  }
}
