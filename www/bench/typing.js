// From a keystroke to the screen, for each view of the page.

import { MULTIPLY, median } from "./corpus.js";

const [WARM_UP, KEYSTROKES, PAUSE_MS] = [20, 20, 120];
const VIEWS = ["Code", "Passes", "Flow graph", "Resources", "Diff"];

/** Runs in the page. Notes for each key when it was painted, when a pane last changed, and when the frame with that change was painted. */
function watch() {
  window.strokes = [];
  const afterPaint = (stroke, event) => {
    const note = () => (stroke[event] = performance.now() - stroke.timeStamp);
    requestAnimationFrame(() => scheduler.postTask(note, { priority: "user-blocking" }));
  };
  addEventListener("keydown", ({ timeStamp }) => window.strokes.push({ timeStamp }), true);
  addEventListener("input", () => afterPaint(window.strokes.at(-1), "echoed"), true);
  const observer = new MutationObserver((changes) => {
    const stroke = window.strokes.at(-1);
    // The passes' times are themselves a benchmark, which runs after the rest is shown.
    if (!stroke || changes.some(({ target }) => target.matches?.(".time"))) return;
    stroke.changed = performance.now() - stroke.timeStamp;
    afterPaint(stroke, "painted");
  });
  observer.observe(document.querySelector(".grid"), { childList: true, characterData: true, subtree: true });
}

/** Each key replaces the digit in `sum = 0`. */
async function type(page, count) {
  const anchor = MULTIPLY.indexOf("sum = 0") + "sum = ".length;
  for (let stroke = 0; stroke < count; stroke++) {
    await page.evaluate((anchor) => {
      const { view } = document.querySelector(".cm-content").cmTile.root;
      view.focus();
      view.dispatch({ selection: { anchor, head: anchor + 1 } });
    }, anchor);
    await page.waitForTimeout(PAUSE_MS / 3);
    await page.keyboard.press(String(1 + (stroke % 9)));
    await page.waitForTimeout(PAUSE_MS);
  }
  return page.evaluate(() => window.strokes.splice(0));
}

export async function typing({ browser, server }) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${server.url}/site/index.html`);
  await page.locator(".pane .cm-content").first().waitFor();
  await page.evaluate((insert) => {
    const { view } = document.querySelector(".cm-content").cmTile.root;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
  }, MULTIPLY);
  await page.evaluate(watch);
  console.log(
    "\nMedian milliseconds from a key until it is painted, until four panes have changed, and until they are",
  );
  for (const label of VIEWS) {
    await page.locator(".pane").nth(1).getByLabel("View", { exact: true }).selectOption({ label });
    await type(page, WARM_UP);
    const strokes = await type(page, KEYSTROKES);
    const figures = ["echoed", "changed", "painted"].map((event) => median(strokes.map((stroke) => stroke[event])));
    console.log(`  AMDGPU as ${label.padEnd(12)}${figures.map((figure) => figure.toFixed(1).padStart(7)).join("")}`);
  }
  await page.close();
}
