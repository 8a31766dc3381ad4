/** Plugs a JavaScript or TypeScript game into cairn. */
export { Dice, traced } from "./dice.js";
export { fallible, type FallibleOptions } from "./fallible.js";
export { Game, type Choices, type Declaration, type Start } from "./game.js";
export { serveLoop, type Loop } from "./loop.js";
export type { Results } from "./play.js";
export { serve } from "./protocol.js";
export { Recorder } from "./recorder.js";
export { Run } from "./run.js";
export { simulate } from "./simulate.js";
export { Rejected, Tick, goods, type Entry, type Goods, type Holdings, type Ticket } from "./tick.js";
export { bigInteger, id, integer, name, payload, real, type Action, type Argument, type Id } from "./verbs.js";
export { ViewWriter, type View } from "./views.js";
export { parse as parseExactly } from "./wire.js";
