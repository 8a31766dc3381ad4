/** What the rules tell cairn while they play a tick. */
import type { Id } from "./verbs.js";
import { snapshot, type Fields } from "./wire.js";

/** Other keys, such as wear, are not checked. */
export interface Goods extends Fields {
  kind: string;
  count?: number | bigint;
  id?: Id;
  rolls?: unknown;
  unique?: boolean;
  name?: string;
  rarity?: string;
  /** What each one of the stack holds. */
  contents?: readonly Goods[];
  /** The count of this stack may not pass it. */
  limit?: number | bigint;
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

/** The hash leaves it out, since it holds the action's place in its tick, which a rejected action would shift. */
export const TICKET_KEY = "cairnTicket";

/** Stands for an action that is queued. It is plain data, and may be kept in the state. */
export interface Ticket {
  player: number;
  do: string;
  [TICKET_KEY]: string;
}

/** All that is told in one tick. */
export class Report {
  readonly events: Fields[] = [];
  readonly ledger: Entry[] = [];
  readonly broken: { property: string; detail: string }[] = [];
  readonly held: string[] = [];
  readonly reached: string[] = [];
  readonly measures: Record<string, number | bigint> = {};
  /** The actions of this tick by their index, and earlier ones by their ticket. */
  private rejected?: Set<number | string>;

  constructor(readonly number = 0) {}

  ticketFor(index: number, player: number, verb: string): Ticket {
    return { player, do: verb, [TICKET_KEY]: `${this.number}:${index}` };
  }

  hasRejected(action: number | string): boolean {
    return this.rejected?.has(action) ?? false;
  }

  reject(index: number, reason: string): void {
    this.rejectOnce(index, { index, reason });
  }

  rejectQueued(ticket: Ticket, reason: string): void {
    const [number, index = NaN] = String(ticket?.[TICKET_KEY]).split(":").map(Number);
    if (Number.isNaN(index)) throw new TypeError("rejectQueued needs what tick.ticket() gave");
    if (number === this.number) this.reject(index, reason);
    else this.rejectOnce(ticket[TICKET_KEY], { later: true, player: ticket.player, do: ticket.do, reason });
  }

  private rejectOnce(action: number | string, fields: Fields): void {
    if (!this.hasRejected(action)) this.events.push({ event: "reject", ...fields });
    (this.rejected ??= new Set()).add(action);
  }
}

/** The one in whose name a Tick tells. */
export interface Teller {
  readonly report: Report;
  /** Where its entries go, which is not the report's ledger while they are withheld. */
  readonly ledger: Entry[];
  readonly mayTell: boolean;
  readonly ticket?: Ticket;
}

function tellerAlone(): Teller {
  const report = new Report();
  return { report, ledger: report.ledger, mayTell: true, ticket: report.ticketFor(0, 0, "") };
}

export class Tick {
  private exchange?: { in: Entry[]; made: Goods[]; spent: Goods[] };

  constructor(private readonly teller = tellerAlone()) {}

  get events(): Fields[] {
    return this.teller.report.events;
  }

  get ledger(): Entry[] {
    return this.teller.ledger;
  }

  get broken(): Report["broken"] {
    return this.teller.report.broken;
  }

  get held(): string[] {
    return this.teller.report.held;
  }

  get reached(): string[] {
    return this.teller.report.reached;
  }

  get measures(): Report["measures"] {
    return this.teller.report.measures;
  }

  reject(reason: string): never {
    throw new Rejected(reason);
  }

  need(condition: unknown, reason: string): asserts condition {
    if (!condition) this.reject(reason);
  }

  /** For a verb that only queues its command. */
  ticket(): Ticket {
    const { ticket } = this.teller;
    if (!ticket) throw new Error("only a verb has a ticket");
    return ticket;
  }

  /** Rejects the action that took the ticket, in this tick or an earlier one. It does not throw. */
  rejectQueued(ticket: Ticket, reason: string): void {
    this.open().teller.report.rejectQueued(ticket, reason);
  }

  emit(event: string, fields: Fields = {}): void {
    const copy = snapshot(fields, event);
    if ("event" in copy && copy.event !== event) throw new TypeError(`${event}.event would be lost under the event's kind: rename it`);
    this.open().events.push({ ...copy, event });
  }

  /** An entry of its own. */
  enter(entry: Entry): void {
    this.open().ledger.push(snapshot({ ...entry, made: present(entry.made ?? []), spent: present(entry.spent ?? []) }, "entry"));
  }

  /** All that one action tells by `made` and `spent` is one entry. */
  made(...made: Goods[]): void {
    this.addToExchange("made", made);
  }

  spent(...spent: Goods[]): void {
    this.addToExchange("spent", spent);
  }

  always(condition: unknown, property: string, detail = ""): void {
    const { broken, held } = this.open();
    if (!condition) broken.push({ property, detail });
    else if (!held.includes(property)) held.push(property);
  }

  sometimes(condition: unknown, situation: string): void {
    if (condition) this.open().reached.push(situation);
  }

  progress(name: string, value: number | bigint): void {
    this.open().measures[name] = value;
  }

  private addToExchange(side: "made" | "spent", listed: Goods[]): void {
    const { ledger } = this.open();
    const copy = snapshot(present(listed), side);
    if (this.exchange?.in !== ledger) {
      const entry = { made: [], spent: [] };
      ledger.push(entry);
      this.exchange = { in: ledger, ...entry };
    }
    this.exchange[side].push(...copy);
  }

  private open(): this {
    if (!this.teller.mayTell) throw new Error("this tick is over, and nothing that it is told can reach cairn: await the work that uses it");
    return this;
  }
}
