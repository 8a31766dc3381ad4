/** Answers cairn's requests. */
import { Dice, traceDraws, type Draw } from "./dice.js";
import type { Game, Start } from "./game.js";
import { Run, type Results } from "./run.js";
import { readLines, sendPrintsToStandardError, writeLine } from "./streams.js";
import type { Action } from "./verbs.js";
import { isObject, parse, stringify } from "./wire.js";

export interface Request extends Partial<Omit<Start, "seed">> {
  op?: string;
  trace?: boolean;
  skip_hash?: boolean;
  seed?: string;
  actions?: Action[];
  state?: unknown;
  random?: string;
  player?: number;
  players?: number;
}

/** Ends the process when cairn hangs up. From here on, the game's prints go to standard error. */
export function serve<S>(game: Game<S>): never {
  const session = new Session(game, true);
  for (;;) session.answer(session.receive());
}

export class Session<S> {
  private readonly lines = readLines();
  private started?: Run<S>;
  private draws?: Draw[];
  private skipsHash = false;

  constructor(
    readonly game: Game<S>,
    private readonly canLoad: boolean,
  ) {
    sendPrintsToStandardError();
  }

  get run(): Run<S> {
    if (!this.started) throw new Error("no run has started");
    return this.started;
  }

  receive(): Request {
    for (;;) {
      const line = this.lines.next().value ?? process.exit(0);
      try {
        const request = parse(line);
        if (!isObject(request)) throw new SyntaxError("the request is no JSON object");
        traceDraws((this.draws = request.trace ? [] : undefined));
        this.skipsHash = Boolean(request.skip_hash);
        return request;
      } catch (error) {
        this.sendError(error);
      }
    }
  }

  send(reply: object): void {
    writeLine(stringify(reply));
  }

  sendError(error: unknown): void {
    this.send({ error: (error instanceof Error && error.stack) || `thrown: ${stringify(error)}` });
  }

  answer(request: Request): void {
    try {
      this.send(this.replyTo(request));
    } catch (error) {
      this.sendError(error);
    }
  }

  start({ seed = "0", setup, pack, rules = 1 }: Request): void {
    this.started = undefined;
    this.started = new Run(this.game, { seed: BigInt(seed), setup: setup ?? {}, pack: pack ?? {}, rules });
  }

  opening(): object {
    return { ...this.run.opening(), draws: this.draws };
  }

  stepReply(results: Results): object {
    return { ...results, hash: this.game.saves && !this.skipsHash ? this.game.states.hash(this.run.state) : undefined, draws: this.draws };
  }

  private replyTo(request: Request): object {
    const { op, player = 0, players = 1, random = "0" } = request;
    const { declared, states, saves } = this.game;
    if (op === "hello") return { protocol: 1, ...this.game.declaration(this.canLoad) };
    if (op === "start") {
      this.start(request);
      return this.opening();
    }
    if (op === "step") return this.stepReply(this.run.step(request.actions ?? []));
    if (op === "save" && saves) return { state: states.save(this.run.state) };
    if (op === "load" && saves && this.canLoad) {
      this.run.state = states.load(request.state, this.run.state);
      return this.opening();
    }
    if (op === "draw" && declared.draw) return { drawing: declared.draw(this.run.state) };
    if (op === "observe" && declared.observe) return { view: declared.observe(this.run.state, player) };
    if (op === "suggest" && declared.suggest) {
      return { ticks: declared.suggest(this.run.state, new Dice(BigInt(random)), players) };
    }
    if (op === "world" && declared.world) return declared.world(new Dice(BigInt(random)));
    return { error: `this game does not answer the op ${stringify(op)}` };
  }
}
