// What people do beside typing, on a small and a large source: from the click or the address to the result.

import { MULTIPLY, median } from "./corpus.js";

const ROUNDS = 5;
const RUN_LINE = "// RUN: kernelscope compile %s --target spirv | FileCheck %s\n// CHECK: OpControlBarrier\n";
const copies = (count) => Array.from({ length: count }, (_, at) => MULTIPLY.replace("multiply", `multiply${at}`));
const SOURCES = [1, 40].map((count) => copies(count).join("") + RUN_LINE);

/** Runs in the page. Presses a button, if any, and gives the time until some element matches. */
async function until({ press, selector, pattern }) {
  const roots = () => [document, document.querySelector("kernel-scope")?.shadowRoot ?? document];
  const found = (selector) => roots().flatMap((root) => [...root.querySelectorAll(selector)]);
  const start = press ? performance.now() : 0;
  if (press)
    found("button")
      .find((button) => button.textContent === press)
      .click();
  const matches = (element) => new RegExp(pattern).test(element.value ?? element.textContent);
  while (!found(selector).some(matches)) {
    if (performance.now() - start > 20_000) throw new Error(`no ${selector} matches ${pattern}`);
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  return performance.now() - start;
}

/** Each measure once, in a clean profile, so that a tool's time includes its download. */
async function round({ browser, server }, source) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const time = (press, selector, pattern) => page.evaluate(until, { press, selector, pattern });
  const visit = async (url, selector) => {
    await page.goto("about:blank");
    await page.goto(url, { waitUntil: "commit" });
    return time(undefined, selector, "kernarg|multiply0");
  };
  await visit(`${server.url}/site/index.html`, ".pane");
  await page.locator(".sources .cm-content").first().fill(source);
  await time(undefined, ".pane", "multiply0");

  const times = { "Share, to the link": await time("Share", "dialog input", "#k") };
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  times["Open that link"] = await visit(link.replace("#", "index.html#"), ".pane");
  times["Check, at first"] = await time("Check", ".status", "1 passed");
  times.Run = await time("Run", ".status", "^Ran ");
  await page.getByRole("button", { name: "Shrink" }).click();
  await page.getByLabel("Pattern").fill("barrier");
  times.Shrink = await time("Shrink", "p, span", "^Shrunk from");
  times["Open it as an embed"] = await visit(link.replace("#", "embed.html#"), ".output");
  await page.close();
  return times;
}

export async function actions(setting) {
  const columns = [];
  for (const source of SOURCES) {
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await round(setting, source));
    columns.push(rounds);
  }
  const lines = SOURCES.map((source) => source.split("\n").length - 1);
  console.log(`\nMedian milliseconds from an action to its result, for sources of ${lines.join(" and ")} lines`);
  for (const name of Object.keys(columns[0][0])) {
    const figures = columns.map((rounds) => median(rounds.map((times) => times[name])));
    console.log(`  ${name.padEnd(22)}${figures.map((figure) => figure.toFixed(0).padStart(7)).join("")}`);
  }
}
