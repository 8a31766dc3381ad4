/** One life of a game, from a start to the next: its folder, and what it has opened. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Unwinds the code of a life that is over. */
export class Ended extends Error {
  constructor() {
    super("this life of the game is over");
  }
}

export class Life {
  /** Unset in a live server, which may have many runs at once. */
  static served?: Life;
  over = false;
  /** How to close what was given to `fallible`. */
  readonly stores: (() => unknown)[] = [];
  /** How to close what the stores lent, such as connections and transactions. */
  readonly loans = new Map<object, () => unknown>();
  /** The methods that have been seen to give a promise. A replay must not depend on what an earlier life saw. */
  readonly asyncMethods = new WeakSet<object>();
}

/** cairn's folder, or else a temporary one, which is made when the game first asks for it. */
export class Folder {
  private static temporary?: Set<Folder>;
  /** Unset until the game asks. */
  used?: string;

  constructor(private readonly given?: string) {}

  get path(): string {
    return (this.used ??= this.given ?? this.make());
  }

  remove(): void {
    if (this.used && Folder.temporary?.delete(this)) rmSync(this.used, { recursive: true, force: true, maxRetries: 3 });
  }

  private make(): string {
    if (!Folder.temporary) process.on("exit", () => Folder.temporary?.forEach((folder) => folder.remove()));
    (Folder.temporary ??= new Set()).add(this);
    return mkdtempSync(join(tmpdir(), "cairn-run-"));
  }
}
