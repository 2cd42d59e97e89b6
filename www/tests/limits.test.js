// Past a limit the page names it, as the command line does. Below it, nothing overflows the worker's stack.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { holds, shows, visit } from "./harness.js";

const kernel = (body) => `kernel void k(global int *p) { ${body} }`;
const doubling = (depth, define) => Array.from({ length: depth }, (_, below) => define(below + 1, below)).join("");
const troubles = (app) => app.page.locator(".problems:visible, .trouble:visible").allInnerTexts();

/** How deep each shape may go, and its source at a depth. */
const NESTS = [
  [250, (depth) => kernel(`*p = ${"(".repeat(depth)}*p${" + 1)".repeat(depth)};`)],
  [250, (depth) => kernel(`${"if (p[1]--) { ".repeat(depth)}*p *= 3;${" }".repeat(depth)}`)],
  [690, (depth) => kernel(`*p = *p${" * *p".repeat(depth)};`)],
  [
    220,
    (depth) => `struct S { global struct S *n; }; ${kernel(`*p = !((global struct S *)p)${"->n".repeat(depth)};`)}`,
  ],
  [500, (depth) => `#define I(x) x\n${kernel(`*p = ${"I(".repeat(depth)}1${")".repeat(depth)};`)}`],
  [
    95,
    (depth) =>
      `declare void @f(${"[1 x ".repeat(depth)}i8${"]".repeat(depth)})\ndefine spir_kernel void @k() { ret void }`,
  ],
];

test("nesting just below the limits compiles, and above them is refused", async (t) => {
  const app = await visit(t);
  for (const [depth, shape] of NESTS) {
    await app.write(shape(depth));
    assert.doesNotMatch((await troubles(app)).join(), /error|crashed/, shape(2));
    await app.write(shape(5000));
    assert.match((await troubles(app)).join(), /^error.*(limit|nest)/s, shape(2));
  }
});

test("macros, includes, sizes, widths and inlining each have a limit", async (t) => {
  const app = await visit(t);
  const macros = doubling(60, (level, below) => `#define M${level} M${below} M${below}\n`);
  const calls = doubling(40, (level, below) => `void f${level}(global int *p) { f${below}(p); f${below}(p + *p); }\n`);
  for (const index of [2, 1, 0]) await app.button("Close this pane", app.pane(index)).click();
  for (const [source, cause] of [
    [`#define M0 ;\n${macros}${kernel("M60")}`, /tokens/],
    ['#include "saxpy.cl"\n', /limit of 200/],
    [kernel("int a[1L << 40];"), /large/],
    ["define i100000 @f(i100000 %x) { ret i100000 %x }", /4096/],
    ["define void @f(<100000 x i8> %x) { ret void }", /4096/],
    [`void f0(global int *p) { *p += 1; }\n${calls}${kernel("f40(p);")}`, /inlining makes/],
  ]) {
    await app.write(source);
    assert.match((await troubles(app)).join(), cause);
  }
});

test("a source that is too large is refused, and kept", async (t) => {
  const app = await visit(t);
  const length = await app.editor.evaluate(({ cmTile: { root } }) => {
    root.view.dispatch({ changes: { from: 0, insert: `${" ".repeat(1023)}\n`.repeat(33 << 10) } });
    return root.view.state.doc.length;
  });
  await shows(app.page.locator(".problems"), /32 M/);
  assert.equal(await app.editor.evaluate(({ cmTile: { root } }) => root.view.state.doc.length), length);
});

test("a check's pattern and a run's memory have limits", async (t) => {
  const app = await visit(t);
  await app.write(`// RUN: cat %s | FileCheck %s\n// CHECK: {{((a{999}){999}){999}b}}\n${kernel("*p = 1;")}`);
  await app.button("Check").click();
  await shows(app.drawer, /size limit/);
  await app.button("Run").click();
  await app.field("Argument p").fill("zeros(4000000000)");
  await shows(app.drawer, /MiB/);
});

/** A link of format 1 with a valid checksum. */
function linkTo(bytes) {
  const body = deflateRawSync(bytes);
  const checksum = body.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
  const packed = Buffer.concat([new Uint8Array(Uint32Array.of(checksum).buffer), body]);
  const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  let link = "#k1";
  for (let start = 0; start < packed.length; start += 8) {
    const group = packed.subarray(start, start + 8);
    const number = group.reduceRight((sum, byte) => sum * 256n + BigInt(byte), 0n);
    for (let place = 0; place < (group.length * 11) / 8; place++) link += DIGITS[(number / 62n ** BigInt(place)) % 62n];
  }
  return link;
}

test("a link that unpacks past the limit is refused, and the page opens", async (t) => {
  const app = await visit(t, { hash: linkTo(Buffer.alloc(64 << 20, " ")) });
  await shows(app.notices, /at most 16 MiB/);
  await holds(app.pane(0), /saxpy/);
});
