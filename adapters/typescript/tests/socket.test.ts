import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo, type Server, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import test from "node:test";
import { promisify } from "node:util";
import { PATIENCE_MS, START, fileOf, kinds, linesOf, step, toLines } from "./programs.js";

const GAME = `const game = new Game({ name: "g", start: () => ({}), close: () => console.log("closed") });
  game.verb("go", async (_, tick) => tick.emit(await sleep(1, "é".repeat(1e5))));
  console.error("connecting");`;

function play(source: string, address: string) {
  const env = { ...process.env, CAIRN_ADDRESS: address, CAIRN_TOKEN: "word" };
  return promisify(execFile)(process.execPath, [fileOf(source)], { env, timeout: PATIENCE_MS });
}

async function listening(port = 0): Promise<[Server, number]> {
  const server = createServer({ allowHalfOpen: true }).listen(port, "127.0.0.1");
  await once(server, "listening");
  return [server, (server.address() as AddressInfo).port];
}

async function converse(server: Server) {
  const [socket] = (await once(server, "connection")) as [Socket];
  server.close();
  socket.end(toLines([{ op: "hello" }, { ...START, pack: { big: "x".repeat(1e6) } }, step("go"), { op: "hello" }]));
  return linesOf(await text(socket));
}

for (const [way, serving, event] of [
  ["serve", "serve(game)", "é".repeat(1e5)],
  ["serveLoop", `serveLoop(game, (_, loop) => { for (;;) loop.nextAction(), loop.tick.emit("went"); })`, "went"],
]) {
  test(`${way} speaks over a socket, leaves the standard streams alone, and returns`, async () => {
    const [server, port] = await listening();
    const [[hello, , stepped, again], { stdout }] = await Promise.all([converse(server), play(`${GAME} await ${serving}; console.log("returned");`, `127.0.0.1:${port}`)]);
    assert.deepEqual([hello?.token, again, kinds(stepped)], ["word", hello, [event]]);
    assert.equal(stdout, "closed\nclosed\nreturned\n");
  });
}

test("it tries again while cairn is not listening", async () => {
  const [early, port] = await listening();
  await promisify(early.close.bind(early))();
  const playing = play(`${GAME} await serve(game);`, `127.0.0.1:${port}`);
  await once(playing.child.stderr as Socket, "data");
  await new Promise((resolve) => setTimeout(resolve, 300));
  assert.equal((await converse((await listening(port))[0])).length, 4);
  await playing;
});

test("an address that is none is named", async () => {
  await assert.rejects(play(`${GAME} serve(game);`, "127.0.0.1"), /CAIRN_ADDRESS is "127.0.0.1", and not HOST:PORT/);
});
