// Serves the built site under a path of its own, and opens it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const PATH = "/some/path/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const WAIT_MS = 15_000;

export const findProgram = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

/** The command line's standard output. */
export function kernelscope(args, input) {
  return execFileSync(join(root, "target/debug/kernelscope"), args, { input, encoding: "utf8", stdio: "pipe" });
}

/** `rewrite(path, body)` can change a file, or withhold it by giving nothing. */
export async function serveSite(rewrite = (_, body) => body) {
  const site = { requested: [] };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html").slice(PATH.length);
    site.requested.push(path);
    const body = await rewrite(path, await readFile(join(root, "dist", path)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}${PATH}`, close });
}

let browser;
before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? findProgram("chromium") });
});
after(() => browser.close());

export async function newContext(options) {
  const context = await browser.newContext({ serviceWorkers: "block", ...options });
  context.setDefaultTimeout(WAIT_MS);
  return context;
}

/** Opens the page in a clean profile. The test fails on an uncaught error, a breach of the CSP or a foreign request. */
export async function visit(t, { site, hash = "", rewrite, init, wait = true, ...options } = {}) {
  site ??= await serveSite(rewrite);
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    ...options,
  });
  const faults = [];
  context.setDefaultTimeout(WAIT_MS);
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => /Content Security|CodeMirror/.test(message.text()) && faults.push(message.text()));
  context.on(
    "request",
    (request) => /^http/.test(request.url()) && !request.url().startsWith(site.url) && faults.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    site.close();
    assert.deepEqual(faults, []);
  });
  if (init) await context.addInitScript(init);
  const app = new App(await context.newPage(), site);
  await app.page.goto(site.url + hash);
  if (wait) await app.settled();
  return app;
}

/** Retries an assertion until it holds. */
export async function eventually(check) {
  for (const deadline = Date.now() + WAIT_MS; ; ) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
  }
}

export const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));

/** All the text of an editor or a listing, of which the page holds only the part in view. */
export const textOf = (scope) =>
  scope
    .locator(".cm-content")
    .first()
    .evaluate((content) => content.cmTile.root.view.state.doc.toString());

export const holds = (scope, pattern) => eventually(async () => assert.match(await textOf(scope), pattern));

export class App {
  constructor(page, site) {
    Object.assign(this, { page, site });
    this.editor = page.getByRole("textbox", { name: "Source", exact: true });
    this.sources = page.getByRole("region", { name: "Sources", exact: true });
    this.panes = page.locator(".pane");
    this.notices = page.locator(".notices");
    this.drawer = page.locator(".drawer");
  }

  pane = (index) => this.panes.nth(index);
  button = (name, scope = this.page) => scope.getByRole("button", { name, exact: true });
  field = (name, scope = this.page) => scope.getByLabel(name, { exact: true });
  clipboard = () => this.page.evaluate(() => navigator.clipboard.readText());
  source = () => textOf(this.sources);

  async settled() {
    await this.page.waitForFunction(
      () => document.querySelector(".pane") && !document.querySelector("[aria-busy=true]"),
    );
  }

  async outputs() {
    await this.settled();
    return Promise.all((await this.panes.all()).map(textOf));
  }

  async write(text) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor.press("ControlOrMeta+a");
    await this.editor.press("ControlOrMeta+v");
  }

  async openExample(title) {
    await this.button("Examples").click();
    await this.page.getByRole("dialog").getByText(title, { exact: true }).click();
    await this.settled();
  }

  async toggle(option) {
    await this.button("View").click();
    await this.field(option).click();
    await this.page.keyboard.press("Escape");
    await this.settled();
  }

  async share() {
    await this.button("Share").click();
    await shows(this.page.getByRole("dialog"), /Link copied/);
    await this.page.keyboard.press("Escape");
    return this.clipboard();
  }
}
