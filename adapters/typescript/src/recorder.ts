/** One output for any number of live runs, for `cairn import - --out DIR`. */
import type { Writable } from "node:stream";

interface Chunk {
  bytes: Buffer;
  lines: number;
}

export class Recorder {
  droppedLines = 0;
  private readonly unsent: Chunk[] = [];
  private readonly unconfirmed = new Set<Chunk>();
  private backlogBytes = 0;
  private open = true;
  private onIdle?: () => void;

  constructor(
    private readonly output: Writable = process.stdout,
    private readonly backlogLimitBytes = 16 << 20,
  ) {
    output.on("error", () => this.giveUp());
  }

  /** Waits for the backlog, and says on standard error how many lines were dropped. */
  async close(timeoutMs = 5000): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      timer = setTimeout(resolve, timeoutMs);
      this.onIdle = resolve;
      this.pump();
    });
    clearTimeout(timer);
    this.giveUp();
    if (this.droppedLines > 0) console.error(`cairn: the recorder dropped ${this.droppedLines} lines`);
  }

  offer(lines: readonly string[], pastLimit = false): boolean {
    // The first newline ends any line that the game has left half written.
    const bytes = Buffer.from(`\n${lines.join("\n")}\n`);
    if (!this.open || (!pastLimit && this.backlogBytes + bytes.length > this.backlogLimitBytes)) return false;
    const chunk = { bytes, lines: lines.length };
    this.backlogBytes += bytes.length;
    this.unsent.push(chunk);
    this.unconfirmed.add(chunk);
    this.pump();
    return true;
  }

  // A stream joins the writes that it has to hold, so it gets the next only when it holds none.
  private pump(): void {
    while (this.output.writableLength === 0 && this.unsent.length > 0) {
      const chunk = this.unsent.shift() as Chunk;
      this.backlogBytes -= chunk.bytes.length;
      this.output.write(chunk.bytes, (error) => (error ? this.giveUp() : this.confirm(chunk)));
    }
    if (this.unconfirmed.size === 0) this.onIdle?.();
    else if (this.unconfirmed.size === this.unsent.length) this.awaitTheGamesWrites();
  }

  private awaitTheGamesWrites(): void {
    const marker = { bytes: Buffer.alloc(0), lines: 0 };
    this.unconfirmed.add(marker);
    this.output.write(marker.bytes, () => this.confirm(marker));
  }

  private confirm(chunk: Chunk): void {
    this.unconfirmed.delete(chunk);
    this.pump();
  }

  private giveUp(): void {
    for (const { lines } of this.unconfirmed) this.droppedLines += lines;
    this.unconfirmed.clear();
    this.unsent.length = 0;
    this.open = false;
    this.onIdle?.();
  }
}
