/** Tells when the game has done all that it can do by itself, and waits only for a lock or for simulated time. */
import { Socket } from "node:net";
import { awaitedFlights, waitsForLock } from "./flights.js";
import * as real from "./real.js";

/** How long a call may go unanswered before it is taken to wait for a lock, if its store can give no proof. */
const UNPROVEN_WAIT_MS = 2000;

export interface Stir {
  /** Waits for the timers and requests that are known to end. */
  outlast(): Promise<void>;
  readonly isBusy: boolean;
  readonly hasFailed: boolean;
}

/** `mayBlock` says whether a paused action could be holding a lock. */
export async function untilIdle(stir: Stir, isDone: () => boolean, mayBlock: boolean): Promise<void> {
  for (let oldest, since = 0; ; ) {
    await stir.outlast();
    if (stir.hasFailed || (isDone() && awaitedFlights().length === 0) || (await loopRunsDry())) return;
    if (stir.isBusy || !hasLastingHandles()) continue;
    const awaited = awaitedFlights();
    if (awaited.length === 0) return;
    if (!mayBlock) continue;
    const innermost = awaited.filter(({ encloses }) => !encloses).at(-1) ?? awaited.at(-1);
    if (innermost !== oldest) [oldest, since] = [innermost, real.now()];
    const isBlocked = innermost && ((await waitsForLock(innermost)) ?? real.now() - since > UNPROVEN_WAIT_MS);
    if (isBlocked && awaitedFlights().includes(innermost)) return;
  }
}

/** An event loop with nothing left to do is the proof. It gives false if the loop is alive a moment later. */
export function loopRunsDry(): Promise<boolean> {
  return new Promise((tell) => {
    const dry = () => {
      real.clearTimeout(timer);
      tell(real.turn(true));
    };
    const timer = real.setTimeout(() => {
      process.off("beforeExit", dry);
      tell(false);
    }, 1).unref();
    process.once("beforeExit", dry);
  });
}

/** A socket or an interval keeps the loop alive for good. Without one, what does so is work that will end, as in the thread pool. */
function hasLastingHandles(): boolean {
  const outputs = [process.stdout, process.stderr].filter((output) => output instanceof Socket);
  const kinds = (process as unknown as { getActiveResourcesInfo(): string[] }).getActiveResourcesInfo();
  return kinds.filter((kind) => !kind.includes("Req")).length > outputs.length;
}
