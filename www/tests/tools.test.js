// Run, Check, pasted reports and Shrink.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, holds, kernelscope, shows, visit } from "./harness.js";

const cells = async (app) => (await app.drawer.locator("td").allInnerTexts()).map(Number);
const ENDLESS = "kernel void k(volatile global int *p) { while (*p >= 0) *p = 1; }";

test("a tiled multiplication gives the right numbers on the interpreter and the simulator", async (t) => {
  const app = await visit(t);
  await app.openExample("Tiled multiplication");
  const indices = [...Array(16).keys()];
  const product = indices.flatMap((row) =>
    indices.map((column) => indices.reduce((sum, k) => sum + (row * 16 + k) * (k * 16 + column), 0)),
  );
  await eventually(async () => assert.deepEqual(await cells(app), product));
  await app.field("How to run").selectOption("simulator");
  await shows(app.drawer, /\d+ vector ALU.*\d+ LDS/);
  assert.deepEqual(await cells(app), product);
  assert.match(await app.sources.locator("[data-remark]").last().getAttribute("data-remark"), /run, 100% of lanes/);
  await app.field("How to run").selectOption("compare");
  await shows(app.drawer, /and the assembly agree/);
});

test("the form sets the launch, and results show as text, a plot and an image", async (t) => {
  const app = await visit(t);
  await app.write(
    'kernel void k(global int *p, int by) { int i = get_global_id(0); p[i] *= by; printf("at %d\\n", i); }',
  );
  await app.button("Run").click();
  await app.field("Global size").fill("3");
  await app.field("Argument p").fill("0, 5, 10");
  await app.field("Argument by").fill("3");
  await eventually(async () => assert.deepEqual(await cells(app), [0, 15, 30]));
  await shows(app.page.locator(".printed"), /^at 0\nat 1\nat 2\s*$/);
  await app.field("Show as").selectOption("plot");
  assert.equal(await app.drawer.locator("polyline").getAttribute("points"), "0,120 200,60 400,0");
  await app.field("Show as").selectOption("image");
  const pixels = await app.drawer
    .locator("canvas")
    .evaluate((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 2, 1).data]);
  assert.deepEqual(pixels, [0, 0, 0, 255, 128, 128, 128, 255]);
});

test("a fault is marked in the editor", async (t) => {
  const app = await visit(t);
  await app.button("Run").click();
  await app.field("Argument x").fill("1, 2");
  await shows(app.drawer, /work-item 2/);
  await shows(app.sources.locator(".cm-line:has(.cm-lintRange-error)"), /x\[i\]/);
});

test("pasted assembly takes the place of ours in a comparison", async (t) => {
  const app = await visit(t);
  const source = "kernel void k(global int *p) { *p = 41; }";
  await app.write(source);
  app.page.once("dialog", (dialog) => dialog.accept("theirs.s"));
  await app.button("New file").click();
  await app.write(kernelscope(["compile", "-", "--target", "amdgpu"], source.replace("41", "42")));
  await app.button("saxpy.cl").click();
  await app.button("Run").click();
  await app.field("How to run").selectOption({ label: "Compare with theirs.s" });
  await shows(app.drawer, /p\[0\] is 42, not 41/);
  await app.button("Shrink").click();
  await app.field("What stays true").selectOption("disagreement");
  await app.button("Shrink", app.drawer).click();
  await shows(app.drawer, /theirs\.s is the code for the whole source.*reduce saxpy\.cl --disagrees -- llc/);
});

test("a link does not start a long run, and a long run can be stopped", async (t) => {
  const app = await visit(t, { hash: new URL(kernelscope(["link", "-", "--global", "64"], ENDLESS)).hash });
  await shows(app.drawer, /This takes a while/);
  await app.button("Run kernel").click();
  await app.field("Progress").waitFor();
  await app.button("Stop").click();
  await shows(app.drawer, /Stopped/);
  await app.write("kernel void k(global int *p) { *p = 6; }");
  await eventually(async () => assert.equal((await cells(app))[0], 6));
});

test("checks show green or red beside their lines, and can be rewritten", async (t) => {
  const app = await visit(t);
  await app.openExample("Flattened arrays");
  await shows(app.drawer, /1 passed, 0 failed/);
  const remarkOn = (hasText) => app.sources.locator(".cm-line", { hasText }).getAttribute("data-remark");
  assert.match(await remarkOn("CHECK: alloca"), /✓ output line \d+/);
  await shows(app.drawer, /✓ output line \d+: .*alloca \[15 x i32\]/);
  await app.write(`${(await app.source()).replace("i32 14", "i32 13")}; RUN: spirv-val %s\n`);
  await shows(app.drawer, /0 passed, 1 failed, 1 not run/);
  await shows(app.sources.locator(".cm-line.bad").last(), /i32 13/);
  await app.button("Write the check lines").click();
  await shows(app.drawer, /1 passed, 0 failed/);
});

const REPORT = `The atomic comes out wrong for me. I ran \`clang -target spirv64 -O2 -DSTEP=3 -fno-such-thing a.cl\` on:

\`\`\`c
int helper(int x) { return x * STEP; }

kernel void reported(global int *p, global int *q) {
  int i = get_global_id(0);
  q[i] = helper(p[i]);
  atomic_inc(p);
  q[i + 1] = 7;
}
\`\`\`

Any idea?`;

test("a pasted report becomes a reduced case, a link and a new report", async (t) => {
  const app = await visit(t);
  await app.paste(REPORT);
  await shows(app.notices, /Found 1 source.*-DSTEP=3.*Ignored: -fno-such-thing/);
  await holds(app.pane(0), /OpAtomicI/);
  assert.equal(await app.panes.count(), 1);
  await app.button("Shrink").click();
  await app.field("Pattern").fill("OpAtomicI");
  await app.button("Shrink", app.drawer).click();
  await shows(app.notices, /Shrunk from 8 lines to [1-3] line/);
  const small = await app.source();
  assert.match(small, /atomic_inc/);
  assert.doesNotMatch(small, /helper|q\[/);
  await app.button("Copy as bug report", app.notices).click();
  await shows(app.notices, /Bug report copied/);
  const report = await app.clipboard();
  assert.match(report, /atomic_inc.*kernelscope compile reported\.cl --target spirv -O2 -DSTEP=3.*OpAtomicI/s);
  const other = await visit(t, { hash: /#k1\w+/.exec(report)[0] });
  assert.equal(await other.source(), small);
});

test("two kernels in a report open side by side, and the paste can be undone", async (t) => {
  const app = await visit(t);
  const before = await app.source();
  await app.paste(
    "This one:\n\nkernel void a(global int *p) {\n  *p = 1;\n}\n\ngives the same code as this:\n\nkernel void b(global int *p) {\n  *p = 2;\n}\n",
  );
  await shows(app.page.getByRole("textbox", { name: "Second source" }), /^kernel void b/);
  await app.button("Undo").click();
  assert.equal(await app.source(), before);
});

test("line numbers are offered for removal, and a RUN line sets the target", async (t) => {
  const app = await visit(t);
  await app.paste("1 kernel void k(global int *p) {\n2   *p = 1;\n3 }\n");
  await app.button("Remove them").click();
  assert.equal(await app.source(), "kernel void k(global int *p) {\n  *p = 1;\n}\n");
  await app.paste(
    "; RUN: llc -mtriple=amdgcn -mcpu=tonga < %s | FileCheck %s\n; CHECK: s_endpgm\ndefine amdgpu_kernel void @k() {\n  ret void\n}\n",
  );
  await shows(app.drawer, /1 passed/);
  await app.button("saxpy.ll").waitFor();
  await eventually(async () => assert.equal(await app.field("Processor").inputValue(), "gfx802"));
});

test("a pasted Compiler Explorer link opens", async (t) => {
  const app = await visit(t);
  const state = { sessions: [{ source: "kernel void explored(global int *p) { *p = 1; }", compilers: [] }] };
  await app.paste(`https://explorer.example/clientstate/${Buffer.from(JSON.stringify(state)).toString("base64url")}`);
  await holds(app.pane(0), /explored/);
});
