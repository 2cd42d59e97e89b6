// What is out of date, partial or not applied does not look like a result.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, holds, shows, visit } from "./harness.js";

const isDimmed = (locator) =>
  eventually(async () => assert.ok(await locator.evaluate((element) => element.closest(".stale") !== null)));

async function writeSecond(app, text) {
  await app.page.getByRole("textbox", { name: "Second source" }).press("ControlOrMeta+a");
  await app.page.keyboard.insertText(text);
}

test("Diff marks swapped operands, and is dimmed while either source has an error", async (t) => {
  const app = await visit(t);
  const source = "kernel void k(global int *o, int a, int b) { o[get_global_id(0)] = a - b; }";
  await app.write(source);
  await app.button("Open a second source").click();
  const diff = app.pane(5);
  await app.field("View", diff).selectOption("diff");
  await shows(diff, /The same/);
  await writeSecond(app, source.replace("a - b", "b - a"));
  await shows(diff.locator(".added"), /s_sub/);
  await app.write("broken");
  await shows(diff, /AMDGPU saxpy.cl has no code/);
  await isDimmed(diff.locator(".listing"));
});

test("with an error, a pane shows no other target's code, marks nothing and saves nothing", async (t) => {
  const app = await visit(t);
  await app.field("View", app.pane(1)).selectOption("resources");
  await app.sources.locator("[data-remark*=peak]").waitFor();
  await app.write(`${await app.source()} broken`);
  await isDimmed(app.pane(0).locator(".listing"));
  assert.equal(await app.sources.locator("[data-remark]").count(), 0);
  await app.field("Target", app.pane(0)).selectOption("spirv");
  await shows(app.pane(0), /no output until the errors are fixed/);
  assert.equal(await app.pane(0).locator(".listing:visible").count(), 0);
  await app.button("Flags and actions", app.pane(1)).click();
  await app.button("Download", app.pane(1)).click();
  await shows(app.notices, /no output, because of an error/);
  await app.write("kernel void healed(global int *p) { *p = 1; }");
  await shows(app.pane(0), /%healed = OpFunction/);
  await app.sources.locator("[data-remark*=peak]").waitFor();
});

test("a misspelled pass is refused", async (t) => {
  const app = await visit(t);
  await app.field("Compiler flags").fill("--disable-pass=gnv");
  await shows(app.sources, /no optional pass 'gnv'.*gvn/);
});

test("a size that cannot be read runs nothing, and a failed run's buffers are dimmed", async (t) => {
  const app = await visit(t);
  await app.button("Run").click();
  for (const size of ["64*4", "1e3", "1,024", "0x100"]) {
    await app.field("Global size").fill("");
    await shows(app.drawer, /Ran \d/);
    await app.field("Global size").pressSequentially(size);
    await eventually(async () => assert.ok((await app.drawer.innerText()).includes(`cannot be “${size}”`)));
    await isDimmed(app.drawer.locator("table"));
  }
  await app.field("Global size").fill("8, 2");
  await shows(app.drawer, /Ran \d/);
  await app.write("kernel void k(global int *p) { p[0] = 5; p[1 << 28] = 6; }");
  await shows(app.drawer, /these buffers are not a result/);
  await isDimmed(app.drawer.locator("table"));
});

test("a double click on Run does not stop it", async (t) => {
  const app = await visit(t);
  await app.write("kernel void k(volatile global int *p) { while (*p >= 0) *p = 1; }");
  await app.button("Run").click();
  await app.button("Run kernel").dblclick();
  assert.doesNotMatch(await app.drawer.innerText(), /Stopped/);
  await app.button("Stop").click();
  await shows(app.drawer, /Stopped/);
});

test("Shrink says why it cannot start, and takes a copied line as it is", async (t) => {
  const app = await visit(t);
  const source = await app.source();
  const start = async (pattern) => {
    await app.field("Pattern").fill(pattern);
    await app.button("Shrink", app.drawer).click();
  };
  await app.button("Shrink").click();
  await start("OpStore");
  await shows(app.drawer, /output for HSAIL does not match.*matches for SPIR-V/);
  await app.write(`${source} broken`);
  await start("st_global");
  await shows(app.drawer, /HSAIL has no output, because of an error/);
  await app.write(source);
  await start("ld_kernarg_align(8)_width(all)_u64 $d0, [%");
  await shows(app.notices, /Shrunk from/);
  assert.match(await app.source(), /^kernel void saxpy/);
});

test("Check says that the page's flags do not apply", async (t) => {
  const app = await visit(t);
  await app.openExample("Flattened arrays");
  await app.field("Compiler flags").fill("-DN=4");
  await shows(app.drawer, /flags \(-DN=4.*\) do not apply/);
});

test("the figures and the flow graph are of the same kernel", async (t) => {
  const app = await visit(t);
  await app.write(
    `__attribute__((noinline)) int helper(int x) { return x + 1; }
     kernel void first(global int *p) { *p = helper(*p); }
     kernel void second(global int *p) { *p = 2; }`,
  );
  await shows(app.pane(1).locator(".figures-line"), /^first:/);
  for (const pane of [0, 1, 2, 3]) {
    await app.field("View", app.pane(pane)).selectOption("flow");
    await app
      .pane(pane)
      .getByRole("img", { name: /^Flow graph of \w*first/ })
      .waitFor();
  }
  await app.field("Function", app.pane(1)).selectOption("second");
  await app.field("View", app.pane(1)).selectOption("code");
  await shows(app.pane(1).locator(".figures-line"), /^second:/);
});

test("a peak in a header or a callee has its line", async (t) => {
  const app = await visit(t);
  await app.write('#include "wide.h"\nkernel void k(global float16 *p) {\n  wide(p + get_local_id(0));\n}');
  app.page.once("dialog", (dialog) => dialog.accept("wide.h"));
  await app.button("New file").click();
  const wide = "void wide(global float16 *p) {\n  p[0] = p[1] * p[2];\n}";
  await app.write(wide);
  await app.field("View", app.pane(1)).selectOption("resources");
  await shows(app.pane(1), /The peak is \d+ VGPRs, at line 2 of wide\.h/);
  await app.write(`__attribute__((noinline)) ${wide}`);
  await app.button("saxpy.cl").click();
  await app.page.getByRole("button", { name: /peak of the function wide is .* line 2 of wide\.h/ }).click();
  await holds(app.sources, /noinline/);
  await shows(app.sources.locator("[data-remark*='peak of wide']"), /p\[1\] \* p\[2\]/);
});
