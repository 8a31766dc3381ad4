/** The way in for a game that owns its loop and waits for input. */
import { Clock } from "./clock.js";
import type { Game } from "./game.js";
import { machinery } from "./images.js";
import { Session, type Request } from "./protocol.js";
import { Task } from "./task.js";
import type { Tick } from "./tick.js";
import type { Action } from "./verbs.js";
import { finish, finishNow, refuseGenerator, type Work } from "./work.js";

export interface Loop {
  /** Call this where the game would wait for a key or a message. */
  nextAction(): Action;
  /** The same, for a game whose other callbacks are async, or that leaves work to the event loop. */
  nextActionAsync(): Promise<Action>;
  /** That of the last action. */
  readonly tick: Tick;
  /** Refuses the last action. */
  reject(reason: string): void;
}

/** Thrown to unwind the game's loop. Without a start, cairn has hung up. */
class NextRun {
  constructor(readonly start?: Request) {}
}

class RunLoop<S> implements Loop {
  private tasks: Task[] = [];
  private last: Task;
  private opened = false;
  private returned = false;

  constructor(private readonly session: Session<S>) {
    this.last = new Task(session.play, 0);
    this.handOver(true);
  }

  get tick(): Tick {
    return this.last.tick;
  }

  nextAction(): Action {
    return finishNow(this.next(), "`await loop.nextActionAsync()`");
  }

  async nextActionAsync(): Promise<Action> {
    return finish(this.next());
  }

  reject(reason: string): void {
    this.session.play.report.reject(this.last.index, reason);
  }

  *rejectTheRest(): Work<never> {
    for (this.returned = true; ; this.reject("finished")) yield* this.next();
  }

  handOver(toGame: boolean): void {
    this.session.strays.followsAll = toGame && this.opened;
    Task.ofLoop = toGame ? this.last : undefined;
    if (Clock.simulated) Clock.simulated.driven = !toGame;
  }

  private *next(): Work<Action> {
    const { game, strays, play } = this.session;
    this.handOver(false);
    yield* strays.catchUp();
    for (;;) {
      this.last.concluded = true;
      while (this.tasks.length === 0) {
        yield* this.reply();
        this.tasks = play.openTick(((yield* this.awaitStep()).actions ?? []).map((action) => game.read(action)));
      }
      this.last = this.tasks.shift() as Task;
      if (this.last.action) {
        this.handOver(true);
        return this.last.action;
      }
      this.reject("malformed");
    }
  }

  private *reply(): Work<void> {
    const { session } = this;
    if (!this.opened) session.send(yield* session.opening());
    else session.send(session.stepReply({ ...(yield* session.play.closeTick()), ...(this.returned && { finished: true }) }));
    this.opened = true;
  }

  private *awaitStep(): Work<Request> {
    for (;;) {
      const request = this.session.receive();
      if (request?.op === "step") return request;
      if (!request && !this.session.returnsAtTheEnd) yield* this.session.hangUp(); // A loop that catches everything would never unwind.
      if (!request || request.op === "start") throw new NextRun(request);
      yield* this.session.answer(request);
    }
  }
}

machinery.add(RunLoop.prototype);

/** Like `serve`, but calls `play`, which may be async, for each run. The run finishes if it returns. */
export async function serveLoop<S>(game: Game<S>, play: (state: S, loop: Loop) => unknown): Promise<void> {
  const session = new Session(game, false);
  for (let request = session.receive(), loop; request; ) {
    try {
      if (request.op === "start") {
        await finish(session.start(request));
        loop = new RunLoop(session);
        refuseGenerator("the loop", await play(session.play.state, loop));
        await finish(loop.rejectTheRest());
      }
      if (request.op === "step") session.send({ error: "no run is in play" });
      else await finish(session.answer(request));
    } catch (error) {
      loop?.handOver(false);
      if (error instanceof NextRun) {
        request = error.start;
        continue;
      }
      session.sendError(error);
    }
    request = session.receive();
  }
  await finish(session.hangUp());
}
