// Links and the embed in Firefox. Playwright drives only its own build of it, so these tests use Puppeteer.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { newFolder, serveFolder } from "./folders.js";
import { eventually, findProgram, kernelscope, root } from "./harness.js";

const site = await serveFolder(join(root, "dist"));
const port = Number(new URL(site).port);

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX ?? findProgram("firefox-esr"),
  // Whatever is not for loopback goes to the test's own server, so that Firefox calls nobody else.
  extraPrefsFirefox: {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.dns.disabled": true,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
  },
});
after(() => browser.close());

const kernel = (value) => `kernel void fox(global int *p) {\n  *p = ${value};\n}`;
const link = kernelscope(["link", "-", "--site", site, "--global", "1"], kernel("6 * 7")).trim();
const script = `<script type="module" src="${site}embed.js"></script>`;
const host = (body) => serveFolder(newFolder({ "index.html": `<!doctype html>${body}` }));

async function open(t, url) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(url);
  return page;
}

const textsOf = (scope, selector) => scope.$$eval(selector, (all) => all.map((each) => each.textContent).join("\n"));
const shows = (scope, selector, pattern) =>
  eventually(async () => assert.match(await textsOf(scope, selector), pattern));
const heightOf = (page, selector) => page.$eval(selector, (element) => element.offsetHeight);

test("Firefox opens a link, compiles it for four targets, runs it and shares it again", async (t) => {
  const page = await open(t, `${link}%29`);
  await shows(page, ".pane .cm-content", /st_global.*s_endpgm.*OpStore.*BufferStore/s);
  await shows(page, "td", /^42$/m);
  await page.locator("button::-p-text(Share)").click();
  const shared = () => page.$eval("[aria-label=Link]", (field) => field.value);
  await eventually(async () => assert.match(await shared(), /#k1/));
  const withoutNote = await shared();
  await page.type("dialog label textarea", "?");
  await eventually(async () => assert.notEqual(await shared(), withoutNote));
  const embedded = await open(t, (await shared()).replace("#", "embed.html#"));
  await shows(embedded, "kernel-scope >>> .note", /^\?$/);
});

test("in Firefox a reader edits and runs an example from another origin", async (t) => {
  const example = `<kernel-scope targets="hsail" run="--global 1"><pre>${kernel(41)}</pre></kernel-scope>`;
  const page = await open(t, await host(script + example));
  await shows(page, "kernel-scope >>> .output", /st_global\S+\s+41/);
  await page.$eval("kernel-scope >>> textarea", (input) => {
    input.focus();
    input.setSelectionRange(input.value.indexOf("41"), input.value.indexOf("41"));
  });
  await page.keyboard.type("5");
  await shows(page, "kernel-scope >>> .output", /st_global\S+\s+541/);
  await page.click("kernel-scope >>> .tabs button:last-child");
  await shows(page, "kernel-scope >>> .output", /p = 541/);
});

test("in Firefox a link shows above the first screen, below it, and in a frame", async (t) => {
  const element = (id) => `<kernel-scope id="${id}" link="${link}"></kernel-scope>`;
  const frame = `<iframe src="${link.replace("#", "embed.html#")}" height="300"></iframe>`;
  const body = `${element("above")}${frame}<div style="height:300vh"></div>${element("below")}`;
  const page = await open(t, await host(script + body));
  await shows(page, "#above >>> .output", /st_global\S+\s+42/);
  await shows(await (await page.$("iframe")).contentFrame(), "kernel-scope >>> .output", /st_global\S+\s+42/);
  await page.$eval("#below", (below) => below.scrollIntoView());
  await shows(page, "#below >>> .output", /st_global\S+\s+42/);
  for (const id of ["#above", "#below"]) assert.ok((await heightOf(page, id)) > 300, id);
});

test("in Firefox a late script moves nothing, and offers to expand", async (t) => {
  const page = await open(
    t,
    await host(`<kernel-scope targets="hsail"><pre>${kernel(41)}</pre></kernel-scope><h2>After</h2>`),
  );
  await page.waitForFunction(() => performance.getEntriesByType("paint").length > 0);
  const top = () => page.$eval("h2", (heading) => heading.offsetTop);
  const before = await top();
  await page.addScriptTag({ url: `${site}embed.js`, type: "module" });
  await shows(page, "kernel-scope >>> .output", /st_global/);
  assert.equal(await top(), before);
  await page.click("kernel-scope >>> .expand");
  assert.ok((await heightOf(page, "kernel-scope")) > 300);
});
