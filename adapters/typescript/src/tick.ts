/** What the rules tell cairn while they play a tick. */
import type { Id } from "./verbs.js";
import { snapshot, type Fields } from "./wire.js";

/** Other keys, such as `name`, are not checked. */
export interface Goods extends Fields {
  kind: string;
  count?: number | bigint;
  id?: Id;
  rolls?: unknown;
  unique?: boolean;
}

/** Each holder's goods. "player N" is that player's own. */
export type Holdings = Record<string, readonly Goods[]>;

/** A drop if it has a source, or else an exchange or a gift. */
export interface Entry {
  made?: readonly Goods[];
  spent?: readonly Goods[];
  source?: string;
  table?: string;
  for?: string;
  renews?: boolean;
  varies?: boolean;
}

export function goods(kind: string, count: number | bigint = 1, more: Partial<Goods> = {}): Goods {
  return { kind, count, ...more };
}

export function present(listed: readonly Goods[]): Goods[] {
  return listed.filter(({ count }) => count !== 0 && count !== 0n);
}

/** Thrown by a verb to refuse its action. It is no Error, whose stack would cost time. */
export class Rejected {
  constructor(readonly reason: string) {}
}

export class Tick {
  readonly events: Fields[] = [];
  readonly ledger: Entry[] = [];
  readonly broken: { property: string; detail: string }[] = [];
  readonly reached: string[] = [];
  readonly measures: Record<string, number | bigint> = {};

  reject(reason: string): never {
    throw new Rejected(reason);
  }

  need(condition: unknown, reason: string): asserts condition {
    if (!condition) this.reject(reason);
  }

  emit(event: string, fields: Fields = {}): void {
    this.events.push({ ...snapshot(fields), event });
  }

  enter(entry: Entry): void {
    this.ledger.push(snapshot({ ...entry, made: present(entry.made ?? []), spent: present(entry.spent ?? []) }));
  }

  made(...made: Goods[]): void {
    this.enter({ made });
  }

  spent(...spent: Goods[]): void {
    this.enter({ spent });
  }

  always(condition: unknown, property: string, detail = ""): void {
    if (!condition) this.broken.push({ property, detail });
  }

  sometimes(condition: unknown, situation: string): void {
    if (condition) this.reached.push(situation);
  }

  progress(name: string, value: number | bigint): void {
    this.measures[name] = value;
  }
}
