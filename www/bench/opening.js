// From opening a page in a clean profile to its first output, beside clang built for wasm, on the same kernel.

import { gzipSync } from "node:zlib";
import { median } from "./corpus.js";

const ROUNDS = 9;
/** A new window spends a fifth of a second of processor time on its own interface, which is neither page's doing. */
const SETTLE_MS = 1000;

const clangPage = (source) => `<!doctype html><output></output><script type="module">
  import { commands } from "/clang/bundle.js";
  const args = "-x cl --target=spir64 -O2 -S -emit-llvm k.cl -o k.ll".split(" ");
  const { "k.ll": ir } = await commands.clang(args, { "k.cl": ${JSON.stringify(source)} }, { fetchProgress() {} });
  document.querySelector("output").append(typeof ir === "string" ? ir : new TextDecoder().decode(ir));
</script>`;

/** Runs in the page, before its scripts. */
function watch([selector, text]) {
  window.shown = new Promise((resolve, reject) => {
    addEventListener("error", ({ message }) => reject(new Error(message)));
    const hasOutput = () => [...document.querySelectorAll(selector)].some((part) => part.textContent.includes(text));
    const observer = new MutationObserver(() => {
      if (!hasOutput()) return;
      observer.disconnect();
      const shown = { milliseconds: performance.now(), time: Date.now() };
      const finish = () => resolve({ ...shown, painted: performance.now() });
      requestAnimationFrame(() => scheduler.postTask(finish, { priority: "user-blocking" }));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}

async function open({ browser, server }, path, sign) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(watch, sign);
  await page.waitForTimeout(SETTLE_MS);
  server.requests.length = 0;
  await page.goto(server.url + path);
  const { milliseconds, painted, time } = await page.evaluate(() => window.shown);
  const source = await page.evaluate(() =>
    document.querySelector(".cm-content")?.cmTile.root.view.state.doc.toString(),
  );
  await page.close();
  return {
    milliseconds,
    painted,
    source,
    bodies: server.requests.filter((each) => each.time < time).map(({ body }) => body),
  };
}

export async function opening(setting) {
  const [ours, theirs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await open(setting, "/site/index.html", [".pane", "kernarg"]));
    setting.server.pages.set("/clang.html", clangPage(ours[0].source));
    theirs.push(await open(setting, "/clang.html", ["output", "spir_kernel"]));
  }
  const row = (name, unit, measure) => {
    const [own, peer] = [ours, theirs].map(measure);
    const figure = (number) => number.toFixed(0).padStart(7);
    console.log(`  ${name.padEnd(20)}${figure(own)} against ${figure(peer)} ${unit}: ${(peer / own).toFixed(1)}x`);
  };
  console.log(`\nOpening the page on loopback, beside @yowasp/clang to its first IR: the median of ${ROUNDS}`);
  row("first output", "ms", (rounds) => median(rounds.map((round) => round.milliseconds)));
  row("and painted", "ms", (rounds) => median(rounds.map((round) => round.painted)));
  row("download, gzipped", "KB", ([{ bodies }]) => bodies.reduce((sum, body) => sum + gzipSync(body).length, 0) / 1000);
}
