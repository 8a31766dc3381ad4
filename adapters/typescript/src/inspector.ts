/** Node's inspector, in this thread: the only way to what the language hides, such as the variables of a closure. */
import type { Debugger, Runtime, Session } from "node:inspector";
import { createRequire } from "node:module";
import { isDeepStrictEqual, types } from "node:util";

/** The inspector's expressions reach the library through this global. */
export const BOX = "__cairn";
const GROUP = "cairn";
const TERMINABLE_MS = 2 ** 30;

export const box: { given?: unknown; found?: unknown; ran?(line: number): void } = {};

let session: Session | undefined;
let debugging = false;
let onPause: ((frames: Debugger.CallFrame[]) => void) | undefined;

/** It is loaded late, since few games need it and some builds of Node lack it. */
export function inspector(): Session {
  if (session) return session;
  session = new (createRequire(process.execPath)("node:inspector") as typeof import("node:inspector")).Session();
  session.connect();
  session.on("Debugger.paused", ({ params }) => (onPause ? onPause(params.callFrames) : post("Debugger.resume")));
  Object.defineProperty(globalThis, BOX, { value: box, configurable: true });
  return session;
}

/** A session of this thread answers before `post` returns. */
export function post<T>(method: string, parameters: object = {}): T {
  const answer: { error?: Error | null; result?: object } = {};
  inspector().post(method, parameters, (error, result) => Object.assign(answer, { error, result }));
  if (answer.error) throw answer.error;
  return answer.result as T;
}

export function startDebugging(): void {
  if (!debugging) post("Debugger.enable", { maxScriptsCacheSize: 0 });
  debugging = true;
}

interface Properties {
  internalProperties?: Runtime.InternalPropertyDescriptor[];
  privateProperties?: Runtime.InternalPropertyDescriptor[];
}

function withProperties<T>(value: object, use: (properties: Properties, owner: string | undefined) => T): T {
  box.given = value;
  try {
    const { result } = post<Runtime.EvaluateReturnType>("Runtime.evaluate", { expression: `${BOX}.given`, objectGroup: GROUP });
    return use(post("Runtime.getProperties", { objectId: result.objectId, ownProperties: true, nonIndexedPropertiesOnly: true }), result.objectId);
  } finally {
    post("Runtime.releaseObjectGroup", { objectGroup: GROUP });
    box.given = box.found = undefined;
  }
}

/** The inner slots of these names, such as `Scopes`. */
export function slotsOf(value: object, ...names: string[]): unknown[] {
  return withProperties(value, ({ internalProperties = [] }, objectId) => names.map((wanted) => {
    const slot = internalProperties.find(({ name }) => name === `[[${wanted}]]`)?.value;
    if (!slot?.objectId || slot.value !== undefined) return slot?.value;
    const functionDeclaration = `(found) => { ${BOX}.found = found; }`;
    post("Runtime.callFunctionOn", { objectId, functionDeclaration, arguments: [{ objectId: slot.objectId }] });
    return box.found;
  }));
}

export function privateNamesOf(value: object): string[] {
  return withProperties(value, ({ privateProperties = [] }) => privateProperties.filter((each) => each.value).map(({ name }) => name));
}

export function isProbing(): boolean {
  return onPause !== undefined;
}

/** It survives most patterns in a list of parameters. */
const ANY_ARGUMENT: unknown[] = [];
ANY_ARGUMENT.push(...Array<unknown>(8).fill(ANY_ARGUMENT));

/**
 * The values that the expressions have inside the function, or undefined for those that have none.
 * The function is entered and then cut off before its first statement, so nothing of it runs.
 */
export function evaluateWithin(inside: object, expressions: readonly string[]): unknown[] {
  const values: unknown[] = [];
  const [location] = slotsOf(inside, "FunctionLocation");
  let outerDepth: number | undefined;
  startDebugging();
  onPause = (frames) => {
    const depth = frames.length - (outerDepth ??= frames.length);
    // Node's hooks for promises run before an async function does.
    if (!isDeepStrictEqual(frames[0]?.functionLocation, location)) return post(depth < 0 ? "Debugger.resume" : depth > 0 ? "Debugger.stepOut" : "Debugger.stepInto");
    for (const expression of expressions) {
      box.found = undefined;
      const callFrameId = frames[0]?.callFrameId;
      post("Debugger.evaluateOnCallFrame", { callFrameId, expression: `void (${BOX}.found = ${expression})`, silent: true, objectGroup: GROUP });
      values.push(box.found);
    }
    post("Debugger.resume", { terminateOnResume: true });
  };
  box.given = [inside, ANY_ARGUMENT];
  const entry = `(0, ${BOX}.given[0])(...${BOX}.given[1])${types.isGeneratorFunction(inside) ? ".next()" : ""}`;
  try {
    // Only an evaluation with a timeout ends the termination, which would otherwise go on through the library.
    post("Runtime.evaluate", { expression: `debugger; ${BOX}.found = ${entry}`, timeout: TERMINABLE_MS, objectGroup: GROUP });
    if (types.isPromise(box.found)) box.found.catch(() => undefined);
  } catch (error) {
    if (values.length === 0) throw error;
  } finally {
    onPause = box.given = box.found = undefined;
    post("Runtime.releaseObjectGroup", { objectGroup: GROUP });
  }
  return values;
}
