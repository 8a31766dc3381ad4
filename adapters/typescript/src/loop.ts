/** The way in for a game that owns its loop and waits for input. */
import type { Game } from "./game.js";
import { Session, type Request } from "./protocol.js";
import { Tick } from "./tick.js";
import type { Action } from "./verbs.js";

export interface Loop {
  /** Call this where the game would wait for a key or a message. */
  nextAction(): Action;
  /** That of the last action. */
  readonly tick: Tick;
  /** Refuses the last action. */
  reject(reason: string): void;
}

/** Thrown to unwind the game's loop. */
class NextRun {
  constructor(readonly start: Request) {}
}

class RunLoop<S> implements Loop {
  private actions: Action[] = [];
  private taken = 0;
  private opened = false;
  private returned = false;

  constructor(private readonly session: Session<S>) {}

  get tick(): Tick {
    return this.session.run.tick;
  }

  nextAction(): Action {
    for (;;) {
      while (this.taken === this.actions.length) {
        this.reply();
        this.actions = this.awaitStep().actions ?? [];
        this.taken = 0;
      }
      const action = this.session.game.read(this.actions[this.taken++] as Action);
      if (action) return action;
      this.reject("malformed");
    }
  }

  reject(reason: string): void {
    this.session.run.reject(this.taken - 1, reason);
  }

  rejectTheRest(): never {
    for (this.returned = true; ; this.reject("finished")) this.nextAction();
  }

  private reply(): void {
    const { session } = this;
    if (this.opened) {
      session.send(session.stepReply({ ...session.run.closeTick(), ...(this.returned && { finished: true }) }));
    } else {
      session.run.tick = new Tick();
      session.send(session.opening());
    }
    this.opened = true;
  }

  private awaitStep(): Request {
    for (;;) {
      const request = this.session.receive();
      if (request.op === "step") return request;
      if (request.op === "start") throw new NextRun(request);
      this.session.answer(request);
    }
  }
}

/** Like `serve`, but calls `play`, which may be async, for each run. The run finishes if it returns. */
export async function serveLoop<S>(game: Game<S>, play: (state: S, loop: Loop) => unknown): Promise<never> {
  const session = new Session(game, false);
  for (let request = session.receive(); ; ) {
    try {
      if (request.op === "start") {
        const loop = new RunLoop(session);
        session.start(request);
        await play(session.run.state, loop);
        loop.rejectTheRest();
      }
      if (request.op === "step") session.send({ error: "no run is in play" });
      else session.answer(request);
    } catch (error) {
      if (error instanceof NextRun) {
        request = error.start;
        continue;
      }
      session.sendError(error);
    }
    request = session.receive();
  }
}
