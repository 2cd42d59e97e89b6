// What is embedded shows what was shared.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newFolder, runIn, serveFolder } from "./folders.js";
import { App, eventually, kernelscope, root, shows, visit } from "./harness.js";
import { exampleIn, openPage } from "./hosts.js";

const site = await serveFolder(join(root, "dist"));
const script = `<script type="module" src="${site}embed.js"></script>`;
const host = (body) => serveFolder(newFolder({ "index.html": `<!doctype html>${body}` }));
const kernel = (value, name = "k") => `kernel void ${name}(global int *p) {\n  *p = ${value};\n}\n`;
const link = kernelscope(["link", "-", "--site", site, "--target", "hsail"], kernel(41)).trim();
const heightOf = async (example) => (await example.element.boundingBox()).height;

test("a link shows on the first screen and below it, and so does its error", async (t) => {
  const element = (address) => `<kernel-scope link="${address}"></kernel-scope>`;
  const page = await openPage(
    t,
    await host(`${element(link)}${element("#k1abc")}<p style="height:300vh">Text</p>${element(link)}`),
  );
  await page.waitForFunction(() => performance.getEntriesByType("paint").length);
  await page.addScriptTag({ url: `${site}embed.js`, type: "module" });
  const [above, damaged, below] = [0, 1, 2].map((index) => exampleIn(page, index));
  await shows(above.output, /st_global\S+\s+41/);
  await shows(damaged.output, /link is damaged/);
  const room = await heightOf(below);
  await below.element.scrollIntoViewIfNeeded();
  await shows(below.output, /st_global\S+\s+41/);
  assert.ok(room > 300);
  assert.deepEqual(await Promise.all([above, damaged, below].map(heightOf)), [room, room, room]);
});

test("a link that is far below the screen downloads nothing", async (t) => {
  const body = `${script}<p style="height:300vh"></p><kernel-scope link="${link}"></kernel-scope>`;
  const page = await openPage(t, await host(body));
  await exampleIn(page).output.waitFor();
  assert.equal(page.downloads(/\.wasm$/), 0);
});

test("a frame says that it is loading, and recovers from a failed download", async (t) => {
  let fail;
  const failure = new Promise((resolve) => (fail = resolve));
  const prepare = (page) => page.route("**/*.wasm", (route) => failure.then(() => route.abort()), { times: 1 });
  const { output, press } = exampleIn(await openPage(t, link.replace("#", "embed.html#"), { prepare }));
  await shows(output, /Loading the example/);
  fail();
  await shows(output, /could not be downloaded/);
  await press("Try again");
  await shows(output, /st_global\S+\s+41/);
});

test("an edited link opens in the playground with no claim about the sender's output", async (t) => {
  const page = await openPage(t, await host(`${script}<kernel-scope link="${link}"></kernel-scope>`));
  await exampleIn(page).source.fill(kernel(42));
  const [opened] = await Promise.all([page.context().waitForEvent("page"), page.getByText("Playground").click()]);
  const app = new App(opened);
  assert.match((await app.outputs())[0], /42/);
  await app.button("Share").click();
  await shows(opened.getByRole("dialog"), /characters|clipboard/);
  assert.doesNotMatch(await app.notices.innerText(), /differs/);
});

test("Share's element has the kernel, each pane's flags, the header and the note, even with a late script", async (t) => {
  const folder = newFolder({
    "two.cl": `#include "value.h"\n${kernel(1, "first")}${kernel("VALUE", "second")}`,
    "value.h": "#define VALUE 77\n",
  });
  const made = runIn(folder, join(root, "target/debug/kernelscope"), [
    "link",
    "two.cl",
    "--target",
    "amdgpu",
    "--global",
    "1",
  ]);
  const app = new App(
    await openPage(t, site + made.slice(made.indexOf("#")), { permissions: ["clipboard-read", "clipboard-write"] }),
  );
  await app.field("Processor").selectOption("gfx1100");
  await app.field("Kernel").selectOption("second");
  await app.button("value.h").click();
  await app.button("Share").click();
  await app.field("Note").fill("Mind the store");
  await eventually(async () => assert.match(noteIn(await app.clipboard()), /Mind the store/));
  const [tag, element] = (await app.field("Element snippet").inputValue()).split(/\n(.*)/s);

  const page = await openPage(t, await host(`${element}<h2>After</h2>`));
  await page.waitForFunction(() => performance.getEntriesByType("paint").length);
  const example = exampleIn(page);
  const before = await page.locator("h2").boundingBox();
  await page.addScriptTag({ url: tag.match(/src="(.*?)"/)[1], type: "module" });
  await shows(example.output, /global_store_b32/);
  assert.match(await example.source.inputValue(), /kernel void second/);
  await shows(example.element.locator(".note"), /Mind the store/);
  assert.deepEqual(await page.locator("h2").boundingBox(), before);
  assert.ok((await example.output.boundingBox()).height > 120);
  await example.press("Run");
  await shows(example.output, /p = 77/);
  await example.press("value.h");
  await example.source.fill("#define VALUE 78\n");
  await shows(example.output, /p = 78/);
});

function noteIn(address) {
  return spawnSync(join(root, "target/debug/kernelscope"), ["link", "--open", address], { encoding: "utf8" }).stderr;
}

test("the frozen link of format 1 opens whole in the page and in a frame", async (t) => {
  const hash = readFileSync(join(root, "tests/links/format-1.kernelscope"), "utf8").trim().replace(/.*#/, "#");
  const app = await visit(t, { hash: `${hash}%3E` });
  assert.match(await app.source(), /kernel void frozen/);
  assert.equal(await app.panes.count(), 4);
  const { element, output, press } = exampleIn(await openPage(t, `${site}embed.html${hash}`));
  await shows(element.locator(".note"), /Look at the store/);
  await press("Run");
  await shows(output, /p = 7, 2, 3, 4/);
});
