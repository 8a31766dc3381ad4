/** The calls of stores that have been made and not yet answered, and whether one of them waits for a lock. */
import type { Task } from "./task.js";

export interface Flight {
  task?: Task;
  store: object;
  /** Whether it was given a function, as a transaction is. It then lasts as long as that does. */
  encloses: boolean;
  isBlocked?: () => unknown;
}

export const flights = new Set<Flight>();

/** Those that can be answered while all that pauses stays paused. */
export function awaitedFlights(): Flight[] {
  return [...flights].filter(({ task, encloses }) => task?.standing !== "giving way" && !(encloses && task?.standing === "held"));
}

/** The parts of node-postgres that are used here. */
interface PostgresClient {
  processID?: number;
  connectionParameters: object;
  connect(): Promise<unknown>;
  query(text: string, values: unknown[]): Promise<{ rows: unknown[] }>;
  on(event: string, listener: () => void): unknown;
  unref?(): void;
  ref?(): void;
}

interface PostgresPool {
  Client: new (options: object) => PostgresClient;
  options: object;
}

/** What each store's connections have been seen to be. */
const backends = new WeakMap<object, Set<PostgresClient>>();
const observers = new Map<string, Promise<PostgresClient>>();

/** A pool does not tell which of its connections runs a query, so all that it has lent are noted. */
export function watchPool(store: object): void {
  if (!("Client" in store && "totalCount" in store) || backends.has(store)) return;
  const busy = new Set<PostgresClient>();
  const pool = store as unknown as NodeJS.EventEmitter;
  backends.set(store, busy);
  pool.on("acquire", (client: PostgresClient) => busy.add(client));
  pool.on("release", (_: unknown, client: PostgresClient) => busy.delete(client));
}

/** Undefined if nothing can tell. */
export async function waitsForLock({ store, isBlocked }: Flight): Promise<boolean | undefined> {
  if (isBlocked) return Boolean(await isBlocked());
  const pool = store as Partial<PostgresPool & { waitingCount: number; totalCount: number; options: { max?: number } }>;
  if (pool.waitingCount && backends.get(store)?.size === pool.options?.max) return true;
  const clients = "processID" in store ? [store as PostgresClient] : backends.get(store);
  if (!clients) return undefined;
  const [first] = clients;
  if (!first) return false;
  const observer = await observerBeside(first);
  const waiting = "select 1 from unnest($1::int[]) as pid where cardinality(pg_blocking_pids(pid)) > 0";
  const waited = [...clients].filter((client) => client === store || ![...flights].some((other) => other.store === client));
  observer.ref?.();
  const { rows } = await observer.query(waiting, [waited.map(({ processID }) => processID)]);
  observer.unref?.();
  return rows.length > 0;
}

function observerBeside(client: PostgresClient): Promise<PostgresClient> {
  const { host, port, database } = client.connectionParameters as Record<string, unknown>;
  const key = `${host}:${port}/${database}`;
  if (!observers.has(key)) {
    const observer = new (client.constructor as PostgresPool["Client"])(client.connectionParameters);
    observer.on("error", () => observers.delete(key));
    observers.set(key, observer.connect().then(() => observer));
  }
  return observers.get(key) as Promise<PostgresClient>;
}
