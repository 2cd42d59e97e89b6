// Whatever goes wrong, the page says so, keeps the text and goes on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, holds, serveSite, shows, visit } from "./harness.js";

/** Serves workers whose compiler does `fault` for SPIR-V when the source holds the word "poison". */
function faulty(fault) {
  const prelude = `addEventListener("message", ({ data }) => {
    const request = ["compile", "meetsGoal"].includes(data.name) && data.args[0];
    if (request && request.target === "spirv" && request.files[request.file].text.includes("poison")) {
      Object.defineProperty(request, "flags", { get() { ${fault} } });
    }
  });`;
  return (path, body) => (/(core|tools)-worker/.test(path) ? prelude + body : body);
}

const POISONED = "kernel void k(global int *p) {\n  p[0] = 1;\n  int poison = 2;\n  p[1] = 3;\n}\n";

test("after a crash the other panes go on, and the report is offered reduced", async (t) => {
  const app = await visit(t, { rewrite: faulty('throw new WebAssembly.RuntimeError("unreachable");') });
  await app.write(POISONED);
  await shows(app.pane(2), /The compiler crashed/);
  await holds(app.pane(3), /@k\(/);
  assert.equal(await app.source(), POISONED);
  await app.button("Shrink and report").click();
  await shows(app.notices, /Shrunk from 5 lines/);
  assert.doesNotMatch(await app.source(), /p\[/);
  await app.button("Copy as bug report", app.notices).click();
  await eventually(async () => assert.match(await app.clipboard(), /poison.*unreachable/s));
  await app.write("kernel void healed(void) {}");
  await holds(app.pane(2), /healed/);
});

test("an endless compilation is stopped, and a newer edit does not wait for it", async (t) => {
  const app = await visit(t, { rewrite: faulty("for (;;);") });
  await app.page.clock.install();
  await app.editor.fill(POISONED);
  await holds(app.pane(1), /^k:/);
  await app.write("kernel void healed(void) {}");
  await holds(app.pane(2), /healed/);
  await app.editor.fill(POISONED);
  await holds(app.pane(1), /^k:/);
  await app.page.clock.fastForward(60_000);
  await shows(app.pane(2), /stopped after \d+ seconds/);
  await holds(app.pane(3), /@k\(/);
});

/** The same module, with a memory that cannot grow past 32 MiB. */
function withSmallMemory(wasm) {
  const MEMORY_SECTION = 5;
  let at = 8;
  while (wasm[at] !== MEMORY_SECTION) {
    let [size, shift] = [0, 0];
    do size += (wasm[++at] & 127) << (7 * shift++);
    while (wasm[at] > 127);
    at += 1 + size;
  }
  const end = at + 2 + wasm[at + 1];
  const limits = [1, 1, ...wasm.subarray(at + 4, end), 0x80, 4];
  return Buffer.from([...wasm.subarray(0, at + 1), limits.length, ...limits, ...wasm.subarray(end)]);
}

test("after memory runs out the text is intact, and the next edit compiles", async (t) => {
  const app = await visit(t, { rewrite: (path, body) => (path.endsWith(".wasm") ? withSmallMemory(body) : body) });
  const macros = Array.from({ length: 18 }, (_, level) => `#define M${level + 1} M${level} M${level}\n`);
  const huge = `#define M0 p[*p] = 1;\n${macros.join("")}kernel void k(global int *p) { M18 }`;
  await app.write(huge);
  await shows(app.pane(0), /Your text is safe/);
  assert.equal(await app.source(), huge);
  await app.write("kernel void healed(void) {}");
  await holds(app.pane(3), /healed/);
});

test("a failed download says so, and can be tried again", async (t) => {
  let isDown = true;
  const app = await visit(t, { rewrite: (path, body) => (isDown && path.endsWith(".wasm") ? undefined : body) });
  await shows(app.pane(0), /could not be downloaded/);
  assert.match(await app.source(), /saxpy/);
  isDown = false;
  await app.button("Try again").first().click();
  await holds(app.pane(3), /saxpy/);
});

test("blocked storage and a refused clipboard each get a plain message", async (t) => {
  const init = () => {
    const refuse = () => {
      throw new DOMException("refused", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: refuse });
    Object.defineProperty(navigator, "clipboard", { value: { writeText: refuse } });
  };
  const app = await visit(t, { init });
  await app.write("kernel void unsaved(void) {}");
  await shows(app.notices, /storage is full or blocked/);
  await app.button("Share").click();
  await shows(app.page.getByRole("dialog"), /refused the clipboard/);
  assert.match(await app.field("Link").inputValue(), /#k1/);
  await app.page.keyboard.press("Escape");
  await app.openExample("Histogram");
  await app.button("Go back to it").click();
  await holds(app.sources, /unsaved/);
});

test("full storage gets a plain message, and the page goes on", async (t) => {
  const app = await visit(t);
  await app.page.evaluate(() => {
    for (let size = 1 << 23, count = 0; size >= 1; ) {
      try {
        localStorage.setItem(`filler ${count++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await app.write("kernel void unsaved(void) {}");
  await shows(app.notices, /storage is full or blocked/);
  await holds(app.pane(0), /unsaved/);
});

test("the page works offline after one visit, and takes up a new version with the text intact", async (t) => {
  let isNewer = false;
  const site = await serveSite((path, body) =>
    isNewer && path === "index.html" ? String(body).replace("<title>", "<title>Newer ") : body,
  );
  const app = await visit(t, { site, serviceWorkers: "allow" });
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
  await app.write("kernel void kept(global int *p) { *p = 8; }");
  isNewer = true;
  await app.page.reload();
  assert.match(await app.page.title(), /^Newer/);
  await holds(app.sources, /kept/);
  site.close();
  await app.page.reload();
  await holds(app.pane(1), /kept/);
  await app.button("Run").click();
  await shows(app.drawer.locator("td").first(), /^8$/);
});
