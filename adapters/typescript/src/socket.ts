/** Blocking lines over TCP. Node has no blocking socket, so a thread holds it, and the game's thread waits for that one. */
import { MessageChannel, Worker, receiveMessageOnPort, type MessagePort } from "node:worker_threads";
import { linesOf, type Lines } from "./lines.js";

const PATIENCE_MS = 30_000;

interface Shared {
  host: string;
  port: number;
  patienceMs: number;
  channel: MessagePort;
  /** How many messages the thread has posted, and how many lines it has written. */
  counts: Int32Array;
}

/** An empty block is the end. */
type Message = { block: Uint8Array } | { error: string };

export function socketLines(address: string): Lines {
  const [, host, port] = /^\[?(.+?)\]?:(\d{1,5})$/.exec(address) ?? [];
  if (!host || Number(port) > 65535) throw new Error(`CAIRN_ADDRESS is ${JSON.stringify(address)}, and not HOST:PORT`);
  const { port1: ours, port2: channel } = new MessageChannel();
  const counts = new Int32Array(new SharedArrayBuffer(8));
  const workerData: Shared = { host, port: Number(port), patienceMs: PATIENCE_MS, channel, counts };
  // As text, the thread's code survives a bundler.
  const code = `(${relay})(require("node:net"), require("node:worker_threads").workerData)`;
  new Worker(code, { eval: true, workerData, transferList: [channel], execArgv: [], env: {}, stdout: true, stderr: true }).unref();
  let taken = 0, sent = 0;
  const lines = linesOf(() => {
    while (Atomics.load(counts, 0) === taken) Atomics.wait(counts, 0, taken);
    taken = (taken + 1) | 0;
    const message = receiveMessageOnPort(ours)?.message as Message;
    if ("error" in message) throw new Error(`cannot reach cairn at ${address}: ${message.error}`);
    return message.block;
  });
  return {
    read: () => lines.next().value,
    write(line) {
      ours.postMessage(`${line}\n`);
      while (Atomics.load(counts, 1) === sent) Atomics.wait(counts, 1, sent);
      sent = (sent + 1) | 0;
    },
  };
}

/** The whole of the thread, which sees nothing else of this file. */
function relay(net: typeof import("node:net"), { host, port, patienceMs, channel, counts }: Shared): void {
  const givesUpAt = Date.now() + patienceMs;
  const count = (cell: number) => void (Atomics.add(counts, cell, 1), Atomics.notify(counts, cell));
  const post = (message: Message) => void (channel.postMessage(message), count(0));
  function connect(): void {
    const socket = net.connect({ host, port, noDelay: true, allowHalfOpen: true });
    const refused = (error: NodeJS.ErrnoException) => {
      if (error.code === "ECONNREFUSED" && Date.now() < givesUpAt) setTimeout(connect, 50);
      else post({ error: error.message || String(error.code) });
    };
    socket.once("error", refused).once("connect", () => {
      const end = () => post({ block: new Uint8Array() });
      socket.off("error", refused).on("data", (block) => post({ block })).on("end", end).on("error", end);
      channel.on("message", (line: string) => socket.write(line, () => count(1)));
    });
  }
  connect();
}
