// What the page does with a paste. `tests/api/paste.rs` has the ways in which reports are written.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, holds, kernelscope, shows, visit } from "./harness.js";

const KERNEL = "kernel void put(global int *p) {\n  *p = 3;\n}\n";
const fenced = (code) => `\n\`\`\`\n${code}\`\`\`\n`;

test("a source that uses another tab's macros, or unknown ones, stays whole", async (t) => {
  const app = await visit(t);
  app.page.once("dialog", (prompt) => prompt.accept("api.h"));
  await app.button("New file").click();
  await app.write("#define declare(name) int name(int);\n");
  await app.button("saxpy.cl").click();
  const body = `declare(twice)\nint twice(int x) { return 2 * x; }\n${KERNEL}`;
  for (const source of [`#include "api.h"\n${body}`, body]) {
    // The command shows when the page has examined the paste.
    const target = source === body ? "dxil" : "spirv64";
    const pasted = `// clang -target ${target} -O0 a.cl\n${source}`;
    await app.paste(pasted);
    await eventually(async () =>
      assert.match(await app.pane(0).getAttribute("aria-label"), source === body ? /DXIL/ : /SPIR-V/),
    );
    assert.equal(await app.source(), pasted);
    assert.ok(await app.button("api.h").isVisible());
  }
});

test("text that may be a report stays, with an offer", async (t) => {
  const app = await visit(t);
  const text = `real3 origin = {0};\nthen comes this\n${KERNEL}`;
  await app.paste(text);
  await app.button("Open only the code").waitFor();
  assert.equal(await app.source(), text);
  await app.button("Open only the code").click();
  assert.equal(await app.source(), KERNEL);
});

test("two commands in a quoted sentence open a pane each", async (t) => {
  const app = await visit(t);
  const report = `It works with clang -target amdgcn -mcpu=gfx900, and not with (clang -target amdgcn -mcpu=gfx1100).${fenced(KERNEL)}`;
  await app.paste(report.replace(/^/gm, "> "));
  await shows(app.notices, /Each of its commands has a pane/);
  await holds(app.pane(0), /global_store_dword/);
  await holds(app.pane(1), /global_store_b32/);
});

test("a bug report of ours and a link paste back", async (t) => {
  const link = kernelscope(["link", "-", "--target", "spirv", "-DN=9"], KERNEL.replace("3;", "N;\n  p[4] = 1;")).trim();
  const app = await visit(t);
  const before = await app.source();
  await app.paste(`<${link}>`);
  await holds(app.pane(0), /uint_9/);
  await app.button("Shrink").click();
  await app.field("Pattern").fill("uint_9");
  await app.button("Shrink", app.drawer).click();
  await app.button("Copy as bug report", app.notices).click();
  await shows(app.notices, /Bug report copied/);

  const other = await visit(t);
  await other.paste(await app.clipboard());
  await shows(other.notices, /Found 1 source.*-DN=9/);
  await holds(other.pane(0), /uint_9/);
  await other.button("Undo").click();
  assert.equal(await other.source(), before);
});

test("a report in HLSL stays as pasted, and the page says how to bring it in", async (t) => {
  const app = await visit(t);
  const report = `This crashes:${fenced("[numthreads(1, 1, 1)]\nvoid main() {}\n")}`;
  await app.paste(report);
  await shows(app.notices, /The report has HLSL.*clang --driver-mode=dxc/);
  assert.equal(await app.source(), report);
});
