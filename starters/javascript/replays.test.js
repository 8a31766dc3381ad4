// Each log in replays/ must still play as it did.
import { readdirSync } from "node:fs";
import test from "node:test";
import { replay } from "#cairn/testing";

const hasLog = readdirSync("replays", { recursive: true }).some((file) => file.endsWith(".cairn"));
const skip = !hasLog && "replays/ has no log yet: mend a finding, and run `cairn accept findings`";

test("the logs replay", { skip }, () => replay("replays", "node adapter.js"));
