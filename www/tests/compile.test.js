// From typing to four outputs, and from there to a link.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { eventually, holds, kernelscope, root, shows, textOf, visit } from "./harness.js";

const TARGETS = ["hsail", "amdgpu", "spirv", "dxil"];
const KERNEL = "kernel void typed(global int *p) { p[get_global_id(0)] ^= 12345; }";
const DOWNLOAD_BUDGET = 1_300_000;

test("a typed kernel gives four outputs, and its link gives the same in a clean profile", async (t) => {
  const app = await visit(t);
  await app.editor.press("ControlOrMeta+a");
  await app.editor.press("Delete");
  await app.editor.pressSequentially(KERNEL);
  const outputs = await app.outputs();
  [/xor_b32.*12345/, /v_xor_b32.*0x3039/, /OpBitwiseXor.*12345/, /xor i32.*12345/].forEach((pattern, pane) => {
    assert.match(outputs[pane], pattern);
  });
  const link = await app.share();
  assert.match(link, /\/some\/path\/#k1[0-9A-Za-z]+$/);
  const other = await visit(t, { hash: new URL(link).hash });
  assert.equal(await other.source(), KERNEL);
  assert.deepEqual(await other.outputs(), outputs);
  assert.equal(await other.notices.innerText(), "");
  assert.equal(kernelscope(["link", "--open", link]), KERNEL);
});

test("wasm and native output are equal, byte for byte", async (t) => {
  const app = await visit(t);
  await app.toggle("Directives and metadata");
  const folder = join(root, "www/examples");
  const maths = "kernel void k(global double *p) { p[0] = pow(p[1], p[2]) + tgamma(p[3]) + sin(0.7) + exp(1.3f); }";
  const examples = readdirSync(folder).filter((name) => name !== "sgpr-spill.ll");
  for (const text of [maths, ...examples.map((name) => readFileSync(join(folder, name), "utf8"))]) {
    await app.write(text);
    const native = TARGETS.map((target) => kernelscope(["compile", "-", "--target", target], text));
    assert.deepEqual(
      (await app.outputs()).map((output) => `${output}\n`),
      native,
    );
  }
});

test("what is downloaded before the first output is within the budget", async (t) => {
  const { site } = await visit(t);
  const sizes = [...new Set(site.requested)].map(
    (path) => gzipSync(readFileSync(join(root, "dist", path)), { level: 9 }).length,
  );
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes, gzipped`);
  assert.ok(total < DOWNLOAD_BUDGET, `${total} bytes`);
});

test("an error is marked at its place, and the last good output stays, dimmed", async (t) => {
  const app = await visit(t);
  const good = await app.outputs();
  await app.write("kernel void k(global int *p) {\n  /* 😀 */ *p = missing;\n}");
  await shows(app.page.getByRole("list", { name: "Problems" }), /^error\s+.*'missing'\s+line 2$/);
  assert.equal(await app.page.locator(".cm-lintRange-error").innerText(), "missing");
  assert.deepEqual(await app.outputs(), good);
  await eventually(async () => assert.equal(await app.page.locator(".pane-body.stale").count(), 4));
});

test("IR is recognised, and a target that cannot compile it fails in its own pane", async (t) => {
  const app = await visit(t);
  await app.write('define amdgpu_kernel void @k() {\n  call void asm sideeffect "s_nop 3", ""()\n  ret void\n}');
  await shows(app.page.locator(".reading"), /LLVM IR, amdgpu dialect/);
  await shows(app.pane(2).locator(".trouble"), /assembly.*Line 2/s);
  await holds(app.pane(1), /s_nop 3/);
});

test("the level, the flags and the processor change the output", async (t) => {
  const app = await visit(t);
  await app.write("kernel void k(global int *p) { *p = p[1] * 1 + N; }");
  await app.field("Compiler flags").fill("-DN=77");
  await holds(app.pane(0), /add_u32.*77/);
  assert.doesNotMatch(await textOf(app.pane(2)), /OpIMul/);
  await app.field("Optimisation level").selectOption("-O0");
  await holds(app.pane(2), /OpIMul/);
  await app.field("Processor", app.pane(1)).selectOption("gfx1100");
  await holds(app.pane(1), /global_store_b32/);
  await app.field("Compiler flags").fill("--nonsense");
  await shows(app.sources, /unknown flag '--nonsense'/);
});

test("a link holds the panes, the flags, the launch, the selection and a note", async (t) => {
  const app = await visit(t);
  await app.field("Processor", app.pane(1)).selectOption("gfx1100");
  await app.field("View", app.pane(0)).selectOption("passes");
  await app.button("Close this pane", app.pane(3)).click();
  await app.button("Run").click();
  await app.field("Argument a").fill("0.5");
  await app.sources.getByText("if (i < n)").click({ clickCount: 3 });
  await app.button("Share").click();
  await app.page.getByRole("textbox", { name: "Note" }).fill("<b>Look</b> here");
  await app.page.keyboard.press("Escape");
  const other = await visit(t, { hash: new URL(await app.share()).hash });
  assert.equal(await other.panes.count(), 3);
  await shows(other.pane(0), /parse/);
  await holds(other.pane(1), /global_store_b32/);
  assert.equal(await other.field("Argument a").inputValue(), "0.5");
  await shows(other.notices, /<b>Look<\/b> here/);
  await shows(other.sources.locator(".selected"), /^\s*if \(i < n\)$/);
});

test("the command line's links open, and a damaged one says so", async (t) => {
  const { hash } = new URL(kernelscope(["link", "-", "--target", "spirv", "-DN=5"], KERNEL.replace("12345", "N")));
  const app = await visit(t, { hash });
  await holds(app.pane(0), /OpBitwiseXor.*uint_5/);
  assert.equal(await app.notices.innerText(), "");
  const damaged = await visit(t, { hash: hash.slice(0, -9) });
  await shows(damaged.notices, /This link is damaged/);
  assert.match(await damaged.source(), /saxpy/);
});

test("the command line writes a link's files only inside the folder", async (t) => {
  const app = await visit(t);
  app.page.once("dialog", (dialog) => dialog.accept("../outside.cl"));
  await app.button("Rename this file").click();
  const folder = mkdtempSync(join(tmpdir(), "kernelscope-link-"));
  t.after(() => rmSync(folder, { recursive: true }));
  kernelscope(["link", "--open", await app.share(), "--output", join(folder, "inner")]);
  assert.deepEqual(readdirSync(folder, { recursive: true }), ["inner", join("inner", "outside.cl")]);
});

test("output that differs from the sender's is pointed out, with the sender's release", async (t) => {
  const sender = await visit(t);
  // Its SPIR-V comes from a compiler that behaves differently.
  await sender.page.addInitScript(() => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message.name === "compile" && message.args[0].target === "spirv") message.args[0].flags = "-O0";
      send.call(this, message);
    };
  });
  await sender.page.reload();
  await sender.settled();
  const { hash } = new URL(await sender.share());
  const version = kernelscope(["--version"]).trim().split(" ")[1];
  const app = await visit(t, {
    hash,
    rewrite: (path, body) => (path.startsWith("releases/") ? `${version}\n` : body),
  });
  await shows(app.notices, /The output for SPIR-V differs from what the sender saw/);
  await app.button(`Open in ${version}`).click();
  await eventually(() => assert.equal(app.page.url(), `${app.site.url}releases/${version}/${hash}`));
});

test("a long link says so, and opens from a saved file", async (t) => {
  const app = await visit(t);
  const text = `constant int table[] = {${Array.from({ length: 900 }, (_, at) => (at * at * 7919) % 100003)}};`;
  await app.write(text);
  await app.button("Share").click();
  await shows(app.page.getByRole("dialog"), /The link has [\d,]+ characters/);
  const [saved] = await Promise.all([app.page.waitForEvent("download"), app.button("Save as file").click()]);
  const other = await visit(t);
  await other.button("Examples").click();
  const file = { name: saved.suggestedFilename(), mimeType: "text/plain", buffer: readFileSync(await saved.path()) };
  await other.page.locator("input[type=file]").setInputFiles(file);
  await eventually(async () => assert.equal(await other.source(), text));
});

test("Share offers snippets that embed the example", async (t) => {
  const app = await visit(t);
  await app.button("Share").click();
  await app.page.getByText("Embed in a page").click();
  await app.button("Copy element").click();
  await eventually(async () =>
    assert.match(await app.clipboard(), /embed\.js.*<kernel-scope link="[^"]*#k1\w+".*i &#60; n/s),
  );
  await app.button("Copy frame").click();
  await eventually(async () => assert.match(await app.clipboard(), /^<iframe src=".*\/embed\.html#k1\w+"/));
});
