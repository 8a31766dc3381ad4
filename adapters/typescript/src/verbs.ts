/** Actions and their arguments. */
import type { Fields } from "./wire.js";

export type Id = number | bigint | string;

/** The arguments stand beside these two, by name. */
export interface Action extends Fields {
  player: number;
  do: string;
}

export interface Argument<T> {
  declared: Fields;
  /** Gives undefined for a value that does not fit. An absent one comes as null. */
  read(value: unknown): T | undefined;
}

function isInt64(value: unknown): value is number | bigint {
  return Number.isSafeInteger(value) || (typeof value === "bigint" && BigInt.asIntN(64, value) === value);
}

/** An action whose value a number cannot hold exactly is rejected. */
export function integer(min: number, max: number): Argument<number> {
  return {
    declared: { kind: "integer", min, max },
    read: (value) => (Number.isSafeInteger(value ?? 0) ? Number(value) || 0 : undefined),
  };
}

export function bigInteger(min: bigint, max: bigint): Argument<bigint> {
  return {
    declared: { kind: "integer", min, max },
    read: (value) => (value === null ? 0n : isInt64(value) ? BigInt(value) : undefined),
  };
}

export function real(min: number, max: number): Argument<number> {
  return {
    declared: { kind: "real", min, max },
    read: (value) => (typeof value === "bigint" || Number.isFinite(value ?? 0) ? Number(value) : undefined),
  };
}

export function name(choices: readonly string[] = []): Argument<string> {
  return {
    declared: { kind: "name", choices },
    read: (value) => (value === null ? "" : typeof value === "string" ? value : undefined),
  };
}

export function payload(...examples: unknown[]): Argument<unknown> {
  return { declared: { kind: "json", choices: examples.length > 0 ? examples : undefined }, read: (value) => value };
}

/** Takes the ids of goods, or those in another field of loot events. */
export function id(field = "id"): Argument<Id | null> {
  return {
    declared: { kind: "id", field },
    read: (value) => (value === null || typeof value === "string" || isInt64(value) ? value : undefined),
  };
}
