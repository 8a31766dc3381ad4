/** One run of a game, played by a live server. */
import { randomBytes } from "node:crypto";
import { Clock } from "./clock.js";
import type { Game, Opening } from "./game.js";
import { Folder } from "./life.js";
import { Play, type Results } from "./play.js";
import type { Recorder } from "./recorder.js";
import { Recording } from "./recording.js";
import type { Action } from "./verbs.js";
import { finish, finishNow, type Work } from "./work.js";

export class Run<S> {
  /** Names a recorded run, for its clients' views. */
  readonly id: string;
  /** Settles when an async `start` has made the state. `stepAsync` waits for it by itself. */
  readonly ready: Promise<void>;
  private readonly folder: Folder;
  private started?: Play<S>;
  private recording?: Recording;
  /** Settles when all that was asked for is done. It is unset while there is nothing to wait for. */
  private queue?: Promise<unknown>;
  private endedByItself = false;

  constructor(
    private readonly game: Game<S>,
    { folder, ...given }: Partial<Opening> & { seed: bigint; folder?: string },
    recorder?: Recorder,
  ) {
    if (Clock.simulated) throw new Error("a live run has real time: call `simulate` only where you `serve`");
    this.folder = new Folder(folder);
    this.id = recorder ? randomBytes(8).toString("hex") : "";
    const begun = this.inTurn(this.begin({ setup: {}, pack: game.declared.pack ?? {}, rules: 1, ...given }, recorder));
    this.ready = (async () => await begun)();
  }

  get state(): S {
    return this.play.state;
  }

  set state(state: S) {
    this.play.state = state;
  }

  get finished(): boolean {
    return finishNow(this.play.finished(), "the `finished` of a step's results");
  }

  /** Plays a tick of a synchronous game. */
  step(sent: readonly Action[]): Results {
    if (this.queue) throw new Error("this run is in the midst of async work, and this call cannot wait: use `await run.stepAsync`");
    return finishNow(this.playTick(this.read(sent)), "`await run.stepAsync`");
  }

  /** Plays a tick of any game. Ticks that are asked for at once are played one after the other. */
  async stepAsync(sent: readonly Action[]): Promise<Results> {
    return this.inTurn(this.playTick(this.read(sent)));
  }

  /** Ends the recording, after the ticks that have been asked for. */
  stop(): void {
    const end = () => {
      this.recording?.stop(this.endedByItself ? "finished" : "stopped");
      this.folder.remove();
    };
    if (this.queue) void this.queue.then(end);
    else end();
  }

  private get play(): Play<S> {
    if (!this.started) throw new Error("this run has not started: `await run.ready`");
    return this.started;
  }

  private read(sent: readonly Action[]): (Action | undefined)[] {
    return sent.map((action) => this.game.read(action));
  }

  private inTurn<T>(work: Work<T>): T | Promise<T> {
    const result = this.queue ? this.queue.then(() => finish(work)) : finish(work);
    if (!(result instanceof Promise)) return result;
    const leave = () => {
      if (this.queue === queue) this.queue = undefined;
    };
    const queue: Promise<void> = (this.queue = result.then(leave, leave));
    return result;
  }

  private *begin(start: Opening, recorder?: Recorder): Work<void> {
    const play = new Play(this.game, this.folder);
    yield* play.begin(start);
    const { holdings } = yield* play.opening();
    const ofServingAlone = { automatic_save: undefined, concurrent: undefined };
    if (recorder) this.recording = new Recording(recorder, this.id, { ...(yield* this.game.declaration()), ...ofServingAlone, holdings }, start);
    this.started = play;
  }

  private *playTick(actions: readonly (Action | undefined)[]): Work<Results> {
    const { play, recording } = this;
    recording?.beforeTick(actions);
    try {
      const results = yield* play.step(actions);
      this.endedByItself = results.finished ?? false;
      recording?.afterTick(actions, results);
      return results;
    } catch (error) {
      recording?.crash();
      throw error;
    }
  }
}
