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
  assert.equal(page.downloads(/\.wasm$/), 0);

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

test("twenty examples share one download, one worker that compiles and one that runs", async (t) => {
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
  assert.deepEqual([page.downloads(/\.wasm$/), page.workers().length], [1, 2]);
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

test("a late script leaves a tall example a way to expand", async (t) => {
  const tall = element('targets="hsail"', kernel(41) + "\n// More".repeat(12));
  const page = await openPage(
    t,
    await serveFolder(newFolder({ "index.html": `<!doctype html>${tall}<h2>After</h2>` })),
  );
  await page.waitForFunction(() => performance.getEntriesByType("paint").length);
  await page.addScriptTag({ url: `${site}embed.js`, type: "module" });
  const example = exampleIn(page);
  await shows(example.output, /st_global/);
  const before = (await example.element.boundingBox()).height;
  await example.press("Expand");
  assert.ok(before > 200 && (await example.element.boundingBox()).height > before + 200);
});

test("on a phone every tab shows, a tap marks its line, and the host gets no wider", async (t) => {
  const wide = `${kernel(41)}\n// ${"wide ".repeat(40)}`;
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true };
  const page = await openPage(t, await host(element('run targets="hsail amdgpu spirv dxil ir"', wide)), phone);
  const { element: example, source, output } = exampleIn(page);
  await shows(output, /st_global/);
  await source.tap({ position: { x: 60, y: 40 } });
  await shows(output.locator(".pointed").last(), /st_global/);
  const tabs = await example.getByRole("group", { name: "Outputs" }).boundingBox();
  const run = await example.getByRole("button", { name: "Run" }).boundingBox();
  assert.ok(run.x + run.width <= tabs.x + tabs.width && run.y + run.height <= tabs.y + tabs.height);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("grey text is on a dark page only where the background is darker", async (t) => {
  const on = (background) => `<div style="color:#888;background:${background}">${element('targets="ir"')}</div>`;
  const page = await openPage(t, await host(on("none") + on("#111")));
  await shows(exampleIn(page, 1).output, /store/);
  const isDark = () => page.locator(".frame").evaluateAll((all) => all.map((frame) => frame.matches(".dark")));
  await eventually(async () => assert.deepEqual(await isDark(), [false, true]));
});

test("a rendered example shows its warnings, and prints whole even if it was never on the screen", async (t) => {
  const long = `#warning mind this\n${kernel(41)}\n// ${"wide ".repeat(60)}`;
  const book = buildBook(`<div style="height:300vh"></div>\n\n${fence("targets=amdgpu,dxil", long)}\n`);
  const page = await openPage(t, `${await serveFolder(book)}deep/two.html`);
  const { element: example, output, source } = exampleIn(page);
  await source.waitFor();
  await page.emulateMedia({ media: "print" });
  await page.pdf();
  assert.match(await output.innerText(), /warning: mind this[\s\S]*s_endpgm/);
  const isCut = (part) => part.scrollHeight > part.clientHeight || part.scrollWidth > part.clientWidth;
  for (const part of await example.locator(".frame, .source, .output").all()) assert.ok(!(await part.evaluate(isCut)));
  assert.equal(page.downloads(/\.wasm$/), 0);
});

test("an endless run can be stopped, and holds up no other example", async (t) => {
  const endless = "kernel void k(volatile global int *p) {\n  for (;;) *p = native_sin(*p * 0.5f);\n}";
  const examples = element('targets="ir" run', endless) + element('targets="ir" run="--global 1"');
  const page = await openPage(t, await host(examples), { viewport: { width: 900, height: 1000 } });
  const [stuck, other] = [exampleIn(page), exampleIn(page, 1)];
  await shows(stuck.output, /define/);
  await stuck.press("Run");
  await shows(stuck.output, /Running…/);
  await other.source.fill(kernel(42));
  await other.press("Run");
  await shows(other.output, /p = 42/);
  await stuck.press("Stop");
  await shows(stuck.output, /Stopped\.\s*Try again/);
});
