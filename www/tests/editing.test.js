// The editor, files, examples and drafts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { App, eventually, holds, shows, visit } from "./harness.js";

const kernel = (name) => `kernel void ${name}(global int *p) { *p = 1; }`;

test("builtins are completed, with their signatures", async (t) => {
  const app = await visit(t);
  await app.write("");
  await app.editor.pressSequentially("get_local_s");
  await shows(app.page.getByRole("listbox"), /get_local_size/);
  await app.editor.press("Tab");
  await app.editor.pressSequentially("(");
  await shows(app.page.locator(".signatures"), /size_t get_local_size\(uint/);
  assert.equal(await app.source(), "get_local_size()");
});

test("comments toggle, undo undoes, and search finds", async (t) => {
  const app = await visit(t);
  const before = await app.source();
  await app.sources.getByText("if (i < n)").click();
  await app.editor.press("ControlOrMeta+/");
  assert.equal(await app.source(), before.replace("if (i", "// if (i"));
  await app.editor.press("ControlOrMeta+z");
  assert.equal(await app.source(), before);
  await app.editor.press("ControlOrMeta+f");
  await app.page.keyboard.type("saxpy");
  await shows(app.page.locator(".cm-searchMatch"), /^saxpy$/);
});

test("a file can include another, and the panes stay with the source", async (t) => {
  const app = await visit(t);
  await app.write('#include "common.h"\nkernel void k(global int *p) { *p = VALUE; }');
  app.page.once("dialog", (dialog) => dialog.accept("common.h"));
  await app.button("New file").click();
  await app.write("int broken = nothing;");
  await shows(app.sources.locator(".cm-lintRange-error"), /^nothing$/);
  await app.write("#define VALUE 4242");
  await holds(app.pane(0), /4242/);
  await app.button("Remove this file").click();
  await shows(app.sources, /common\.h.*not found/);
  await app.button("Undo").click();
  assert.equal(await app.source(), "#define VALUE 4242");
});

test("every example opens with no problem", async (t) => {
  const app = await visit(t);
  await app.button("Examples").click();
  const titles = await app.page.locator(".card b").allInnerTexts();
  await app.page.keyboard.press("Escape");
  assert.ok(titles.length >= 15);
  for (const title of titles) {
    await app.openExample(title);
    if (await app.drawer.isVisible()) await shows(app.drawer, /Ran [\d,]+ instructions\.|1 passed/);
    assert.deepEqual(await app.page.locator(".trouble:visible, .problems:visible").allInnerTexts(), [], title);
  }
});

test("a reload, an example and a link all leave typed text within reach", async (t) => {
  const app = await visit(t);
  const link = await app.share();
  await app.write(kernel("mine"));
  await app.page.reload();
  await holds(app.sources, /mine/);
  await app.openExample("Histogram");
  await app.page.goto(link);
  await holds(app.sources, /saxpy/);
  await app.write(kernel("edited_link"));
  await app.page.reload();
  await holds(app.sources, /edited_link/);
  await app.button("Examples").click();
  await app.page.locator(".draft .card").click();
  await holds(app.sources, /mine/);
});

test("two tabs do not overwrite each other's drafts", async (t) => {
  const first = await visit(t);
  const context = first.page.context();
  const drafts = (page) => page.evaluate(() => JSON.stringify(localStorage));
  await first.write(kernel("first"));
  await eventually(async () => assert.match(await drafts(first.page), /first/));
  const second = new App(await context.newPage(), first.site);
  await second.page.goto(first.site.url);
  await holds(second.sources, /first/);
  await second.write(kernel("second"));
  await eventually(async () =>
    assert.match(await drafts(second.page), /void first.*void second|void second.*void first/),
  );
  await Promise.all([first.page.reload(), second.page.reload()]);
  await holds(first.sources, /first/);
  await holds(second.sources, /second/);
});

test("a draft of format 1 opens", async (t) => {
  const init = `if (location.host) localStorage["kernelscope.draft.1"] = '{"version":1,"key":"kernelscope.draft.1","saved":1,"isPristine":false,"workspace":{"compiler":"","note":"","flags":"-DN=9","showsDirectives":false,"showsBands":false,"editors":[0],"launch":{},"runMode":"interpreter","dividers":[],"panes":[{"view":"code","file":0,"flags":"","target":"ir"}],"files":[{"name":"k.cl","text":"int f() { return N; }"}]}}'`;
  const app = await visit(t, { init });
  await holds(app.pane(0), /ret i32 9/);
});
