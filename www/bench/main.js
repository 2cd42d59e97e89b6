// The benchmarks that need a browser. `cargo xtask bench` runs this with its own arguments.

import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { actions } from "./actions.js";
import { readCorpus } from "./corpus.js";
import { memory } from "./memory.js";
import { opening } from "./opening.js";
import { serve } from "./server.js";
import { typing } from "./typing.js";
import { warm } from "./warm.js";

const text = (usual) => ({ type: "string", default: usual });
const { values, positionals } = parseArgs({
  options: { only: { ...text([]), multiple: true }, every: text("1"), flags: text(""), native: text("") },
  allowPositionals: true,
  // Otherwise a value could not start with a dash, as --flags' does.
  strict: false,
});
const { every, flags, native } = values;
const only = values.only.flatMap((list) => list.split(","));

const nativePhases = () =>
  native && execFileSync(native, [positionals[0], "--only=phases", `--every=${every}`, `--flags=${flags}`]).toString();

const measures = Object.entries({
  wasm: (setting) => warm(setting, readCorpus(positionals[0], Number(every), flags), nativePhases()),
  opening,
  typing,
  actions,
  memory,
}).filter(([name]) => only.length === 0 || only.includes(name));

if (measures.length > 0) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: ["--enable-blink-features=ForceEagerMeasureMemory"] });
  const server = await serve();
  try {
    for (const [, measure] of measures) await measure({ browser, server });
  } finally {
    await browser.close();
    server.close();
  }
}
