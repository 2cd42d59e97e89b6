// The views that explain the output.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { eventually, holds, shows, textOf, visit } from "./harness.js";

const pointedIn = async (scope) => (await scope.locator(".pointed").allInnerTexts()).join("\n");

test("pointing at a line lights its instructions in all panes, and the other way round", async (t) => {
  const app = await visit(t);
  await app.sources.getByText("y[i] += a").click();
  for (const [pane, pattern] of [/st_global/, /global_store/, /OpStore/, /BufferStore/].entries()) {
    await app
      .pane(pane)
      .locator(".cm-scroller")
      .evaluate((scroller) => scroller.scrollBy(0, 1e4));
    await eventually(async () => assert.match(await pointedIn(app.pane(pane)), pattern));
  }
  await app.pane(2).getByText("OpSLessThan").hover();
  await eventually(async () => assert.match(await pointedIn(app.sources), /^\s*if \(i < n\)$/));
});

test("bands give a line and its instructions one colour", async (t) => {
  const app = await visit(t);
  await app.toggle("Colour bands");
  const colourOf = (scope, hasText) =>
    scope.locator(".cm-line", { hasText }).evaluate((line) => getComputedStyle(line).backgroundColor);
  const colour = await colourOf(app.sources, "if (i < n)");
  assert.equal(await colourOf(app.pane(2), "OpSLessThan"), colour);
  assert.notEqual(await colourOf(app.pane(2), "OpStore"), colour);
});

test("directives are hidden at first, but copied and downloaded", async (t) => {
  const app = await visit(t);
  const directives = /module &|\.amdhsa_|OpCapability|!dx\.entryPoints/;
  for (const output of await app.outputs()) assert.doesNotMatch(output, directives);
  await app.button("Flags and actions", app.pane(2)).click();
  await app.button("Copy", app.pane(2)).click();
  await shows(app.notices, /Output copied/);
  const [saved] = await Promise.all([app.page.waitForEvent("download"), app.button("Download", app.pane(2)).click()]);
  assert.equal(saved.suggestedFilename(), "saxpy.spvasm");
  await app.toggle("Directives and metadata");
  const outputs = await app.outputs();
  for (const output of outputs) assert.match(output, directives);
  assert.equal(await app.clipboard(), `${outputs[2]}\n`);
  assert.equal(readFileSync(await saved.path(), "utf8"), `${outputs[2]}\n`);
});

test("instructions have help, and a register shows its uses", async (t) => {
  const app = await visit(t);
  const cases = [
    ["workitemabsid_u32", /work-item/],
    ["s_waitcnt", /[Ww]ait/],
    ["OpLoad", /[Ll]oad|[Rr]ead/],
    ["@dx.op.threadId.i32", /thread/],
  ];
  for (const [pane, [name, pattern]] of cases.entries()) {
    await app.pane(pane).getByText(name).first().hover();
    await shows(app.pane(pane).locator(".help"), pattern);
  }
  await app.pane(2).getByText("%i", { exact: true }).first().hover();
  await eventually(async () => assert.deepEqual(await app.page.locator(".use").allInnerTexts(), ["%i", "%i", "%i"]));
  await app.pane(2).getByText("OpSLessThan").click();
  await app.page.mouse.move(0, 0);
  await app.page.keyboard.press("F1");
  await shows(app.pane(2).locator(".help"), /signed integers for </);
});

test("the pass that removed a load can be found and switched off", async (t) => {
  const app = await visit(t);
  await app.openExample("A load disappears");
  const chosen = app.page.locator(".pass-list [aria-current=true]");
  await shows(chosen, /^gvn\s+−1\s+[\d.]+ [µm]s$/);
  await shows(app.pane(0).locator(".removed", { hasText: "load" }), /load float/);
  await app.page
    .getByText(/with no change/)
    .first()
    .click();
  await app.field("Run gvn").first().uncheck();
  await shows(app.page.locator(".pass-list"), /gvn\s+off/);
  await app.field("View", app.pane(0)).selectOption("code");
  await eventually(async () => assert.equal((await textOf(app.pane(0))).match(/load float/g).length, 2));
});

test("the passes go down to register allocation", async (t) => {
  const app = await visit(t);
  await app.field("View", app.pane(1)).selectOption("passes");
  await app.page.getByRole("button", { name: /^allocate-vgprs/ }).click();
  await holds(app.pane(1), /global_load_dword %v\d+.*global_load_dword v\d+/s);
});

test("resources say why occupancy is low, and follow the cure", async (t) => {
  const app = await visit(t);
  await app.openExample("Occupancy");
  await app.field("View", app.pane(0)).selectOption("code");
  await app.page.getByRole("button", { name: /occupancy 4 of 10/ }).click();
  const usage = app.page.locator(".usage");
  await shows(
    usage,
    /Occupancy\s+4 of 10 waves.*Limited by VGPRs: \d+ fewer VGPRs would gain a wave.*Alive there: sums/s,
  );
  await app.page.getByRole("button", { name: /^The peak/ }).click();
  await eventually(async () =>
    assert.match(await app.sources.locator(".pointed").getAttribute("data-remark"), /peak: \d+ VGPRs/),
  );
  assert.ok(Number(await app.page.locator(".pressure-gutter .peak").first().innerText()) >= 48);
  await app.write((await app.source()).replace("SUMS 48", "SUMS 8"));
  await shows(usage, /10 of 10 waves/);
});

test("divergent branches and spills are marked in the source", async (t) => {
  const app = await visit(t);
  await app.openExample("Divergence");
  await shows(app.sources.locator("[data-remark*=divergent]"), /if \(value & 1\)/);
  await app.openExample("Spilling");
  await shows(app.sources.locator("[data-remark*=spilled]").last(), /window/);
  await shows(app.page.locator(".usage"), /VGPRs\s+\d+ \d+ spilled/);
});

test("the flow graph shows any function at any stage, and loads on demand", async (t) => {
  const app = await visit(t);
  await app.write(
    "__attribute__((noinline)) int f(int x) { return x + 1; }\nkernel void k(global int *p) { if (*p) atomic_add(p, f(p[1])); }",
  );
  const isLoaded = () => app.site.requested.some((path) => path.includes("flow"));
  assert.ok(!isLoaded());
  await app.field("View", app.pane(2)).selectOption("flow");
  await app.page.getByRole("img", { name: "Flow graph of k: 3 blocks, 3 edges" }).waitFor();
  assert.ok(isLoaded());
  await app.field("Stage").selectOption("0");
  await app.page.locator(".graph").getByText("br i1").waitFor();
  await app.field("Function").selectOption("f");
  await app.page.getByRole("img", { name: /^Flow graph of f: 1 block/ }).waitFor();
});

test("two processors can be compared", async (t) => {
  const app = await visit(t);
  await app.button("Add pane").click();
  await app.field("Target", app.pane(4)).selectOption("amdgpu");
  await app.field("View", app.pane(4)).selectOption("diff");
  await shows(app.pane(4), /The same/);
  await app.field("Processor", app.pane(4)).selectOption("gfx1100");
  await shows(app.pane(4), /\d+ lines added, \d+ removed/);
  await holds(app.pane(4), /global_store_dword.*global_store_b32/s);
});

test("two sources stand side by side, and their diff ignores names and numbers", async (t) => {
  const app = await visit(t);
  await app.button("Open a second source").click();
  const second = app.page.getByRole("textbox", { name: "Second source" });
  await second.press("ControlOrMeta+a");
  await app.page.keyboard.insertText((await app.source()).replaceAll(/\bx\b/g, "input"));
  await app.field("View", app.pane(4)).selectOption("diff");
  await shows(app.pane(4), /The same, but for numbering/);
  await app.openExample("Struct by value");
  await shows(app.pane(2).locator(".added", { hasText: "_global_" }).first(), /ld_\w*global/);
});

test("panes are resized by mouse and by keyboard, and shown alone", async (t) => {
  const app = await visit(t);
  const width = async () => (await app.pane(0).boundingBox()).width;
  const [before, divider] = [await width(), app.page.getByRole("separator", { name: /row 1/ })];
  await divider.hover();
  await app.page.mouse.down();
  await app.page.mouse.move((await divider.boundingBox()).x + 104, 300);
  await app.page.mouse.up();
  assert.ok(Math.abs((await width()) - before - 100) < 5);
  await divider.press("ArrowLeft");
  assert.ok((await width()) < before + 90);
  await app.button("Show only this pane", app.pane(0)).click();
  assert.ok((await width()) > 2 * before);
  assert.equal(await app.pane(1).isVisible(), false);
});

test("an output of 100,000 lines puts only what is in view on the page", async (t) => {
  const app = await visit(t);
  for (let closed = 0; closed < 3; closed++) await app.button("Close this pane", app.pane(0)).click();
  await app.field("Target").selectOption("ir");
  await app.write(`#define T(x) x x x x x x x x x x\nkernel void k(volatile global int *p) { T(T(T(T(T(*p = 1;))))) }`);
  assert.ok((await textOf(app.pane(0))).split("\n").length > 100_000);
  await app.pane(0).locator(".cm-content").press("ControlOrMeta+End");
  await shows(app.pane(0), /ret void/);
  assert.ok((await app.pane(0).locator(".cm-line").count()) < 500);
});
