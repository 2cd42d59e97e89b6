import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { newFolder, runIn, serveFolder } from "./folders.js";
import { App, eventually, kernelscope, root, shows } from "./harness.js";
import { exampleIn, openPage } from "./hosts.js";

const site = await serveFolder(join(root, "dist"));
const kernel = (value) => `kernel void k(global int *p) {\n  p[get_global_id(0)] = ${value};\n}`;
const fence = (attributes, source) => `\`\`\`c kernelscope ${attributes}\n${source}\n\`\`\``;
const element = (attributes, source = kernel(41)) => `<kernel-scope ${attributes}><pre>${source}</pre></kernel-scope>`;
const host = (body) =>
  serveFolder(
    newFolder({ "index.html": `<!doctype html><script type="module" src="${site}embed.js"></script>${body}` }),
  );

function buildBook(chapter) {
  const command = JSON.stringify(`'${join(root, "target/debug/kernelscope")}' mdbook`);
  const folder = newFolder({
    "book.toml": `[preprocessor.kernelscope]\ncommand = ${command}\nsite = "${site}"\n`,
    "src/SUMMARY.md": "- [One](one.md)\n  - [Two](deep/two.md)\n- [Three](three.md)\n",
    "src/deep/two.md": chapter,
  });
  runIn(folder, process.env.MDBOOK ?? "mdbook", ["build"]);
  return join(folder, "book");
}

const quoted = `> 1. Inside\n${fence("targets=spirv readonly", kernel(43)).replace(/^/gm, ">    ")}\n>    *after*\n> 2. Next`;
const first = fence('targets=hsail,amdgpu highlight=2 run="--global 2"', `// HSAIL: 41\n${kernel(41)}`);
const chapter = `${await serveFolder(buildBook(`# Two\nBefore\n${first}\n*Between*\n\n${quoted}\n`))}deep/two.html`;

test("the script is under 15 KB gzipped, and needs no other to start", () => {
  const script = readFileSync(join(root, "dist/embed.js"), "utf8");
  assert.ok(gzipSync(script).length < 15_000);
  assert.doesNotMatch(script, /\bfrom\s*["'`]\.\//);
});

test("a reader edits an example in an mdBook on another origin", async (t) => {
  const page = await openPage(t, chapter);
  const { source, output, press } = exampleIn(page);
  await shows(output, /st_global\S+\s+41/);
  await press("Run");
  await shows(output, /p = 41, 41/);
  assert.equal(page.downloads(/\.wasm$|compiler/), 0);

  await source.fill(kernel(42));
  await shows(output, /p = 42, 42/);
  await press("HSAIL");
  await shows(output.locator(".marked").last(), /st_global\S+\s+42/);
  await source.press("ArrowRight");
  await source.fill(kernel("oops"));
  await shows(output, /2:25: error: .*oops[\s\S]*st_global\S+\s+42/);
  await press("Reset");
  assert.equal(await source.inputValue(), kernel(41));
  assert.equal(page.url(), chapter);
  assert.equal(await exampleIn(page, 1).source.isEditable(), false);
});

test("without JavaScript the book shows source and output, in their places", async (t) => {
  const page = await openPage(t, chapter, { javaScriptEnabled: false });
  assert.match(await page.locator("kernel-scope").first().innerText(), /= 41;[\s\S]*st_global/);
  assert.equal(await page.locator("blockquote li:first-child kernel-scope").count(), 1);
  assert.deepEqual(await page.locator("main em").allInnerTexts(), ["Between", "after"]);
});

test("a stale example stops the book's build, and fails the check", () => {
  const stale = `# Two\n\n${fence("targets=hsail", `// CHECK: 42\n${kernel(41)}`)}\n`;
  assert.throws(() => buildBook(stale), /two\.md:4: error: CHECK/);
  const file = join(newFolder({ "a.md": `\ufeff${stale}\n${first}`.replaceAll("\n", "\r\n") }), "a.md");
  assert.throws(() => kernelscope(["check", file]), { status: 1, stdout: "1 passed, 1 failed\n", stderr: /a\.md:4:/ });
});

test("twenty examples share one download and one worker", async (t) => {
  const examples = Array.from({ length: 20 }, (_, index) => element('targets="spirv" run', kernel(100 + index)));
  const page = await openPage(t, await host(`<div style="height:200vh"></div>${examples.join("")}`));
  await exampleIn(page, 19).source.waitFor();
  assert.equal(page.downloads(/\.wasm$/), 0);
  for (let index = 0; index < 20; index++) {
    await exampleIn(page, index).element.scrollIntoViewIfNeeded();
    await shows(exampleIn(page, index).output, new RegExp(`uint_${100 + index}`));
  }
  await exampleIn(page, 19).press("Run");
  await shows(exampleIn(page, 19).output, /p = 119/);
  assert.deepEqual([page.downloads(/\.wasm$/), page.workers().length], [1, 1]);
});

for (const [kind, url, marker] of [
  ["rendered", async () => chapter, "main blockquote"],
  ["plain", () => host(`<p>Before</p>${element('targets="hsail"')}<h2>After</h2>`), "h2"],
]) {
  test(`a late script moves nothing around a ${kind} example`, async (t) => {
    let before;
    const box = (page) => page.locator(marker).boundingBox();
    const prepare = (page) =>
      page.route("**/embed.js", async (route) => {
        await page.waitForFunction(
          () => performance.getEntriesByType("paint").length && document.readyState !== "loading",
        );
        await page.evaluate(() => Promise.all([...document.fonts].map((font) => font.load())));
        before = await box(page);
        await route.continue();
      });
    const page = await openPage(t, await url(), { prepare });
    await shows(exampleIn(page).output, /st_global/);
    assert.deepEqual(await box(page), before);
  });
}

test("an example follows the host's theme, and no style crosses either way", async (t) => {
  const style = "<style>button, textarea { display: none !important }</style>";
  const page = await openPage(t, await host(`${style}${element('targets="ir"')}<pre id="own">own</pre>`));
  const { source, output } = exampleIn(page);
  const red = () => output.locator("pre:last-child").evaluate((code) => +getComputedStyle(code).color.match(/\d+/)[0]);
  await shows(output, /store i32 41/);
  assert.ok((await source.isVisible()) && (await red()) < 100);
  assert.equal(await page.locator("#own").evaluate((own) => getComputedStyle(own).paddingTop), "0px");
  await page.addStyleTag({ content: "body { background: #111; color: oklch(0.9 0 0) }" });
  await eventually(async () => assert.ok((await red()) > 200));
});

test("a wrong attribute, a damaged link and a failed download each say so", async (t) => {
  const prepare = (page) => page.route("**/*.wasm", (route) => route.abort(), { times: 1 });
  const page = await openPage(t, await host(element('targets="ptx"')), { prepare });
  await shows(exampleIn(page).output, /could not be downloaded/);
  await exampleIn(page).source.fill(kernel(1));
  await shows(exampleIn(page).output, /takes hsail.*not 'ptx'/);
  await shows(exampleIn(await openPage(t, `${site}embed.html#k1abc`)).output, /link is damaged/);
});

test("the link opens the playground with the reader's edit, and both of Share's snippets work", async (t) => {
  const page = await openPage(t, await host(element('targets="hsail" flags="-DN=7"')));
  await exampleIn(page).source.fill(kernel("N * 11"));
  const [opened] = await Promise.all([page.context().waitForEvent("page"), page.getByText("Playground").click()]);
  const app = new App(opened);
  assert.match((await app.outputs())[0], /77/);

  await app.button("Share").click();
  const snippet = (name) => app.field(`${name} snippet`).inputValue();
  await eventually(async () => assert.match(await snippet("Frame"), /iframe/));
  const folder = newFolder({ "index.html": `<!doctype html>${await snippet("Frame")}${await snippet("Element")}` });
  const blog = await openPage(t, await serveFolder(folder));
  for (const { source, output } of [exampleIn(blog), exampleIn(blog.frameLocator("iframe"))]) {
    await shows(output, /st_global\S+\s+77/);
    await source.fill(kernel("N * 9"));
    await shows(output, /st_global\S+\s+63/);
  }
});
