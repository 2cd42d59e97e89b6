// Everything can be seen and reached from 320 px up, by touch and by keyboard, and the manual offline.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { eventually, serveSite, shows, visit } from "./harness.js";

const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });

/** Whether a tap at each end of it would reach it. */
const isWhollyVisible = (locator) =>
  locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return [left + 4, right - 4].every((x) => element.contains(document.elementFromPoint(x, (top + bottom) / 2)));
  });
const seen = (locator) => eventually(async () => assert.ok(await isWhollyVisible(locator), String(locator)));

async function addFile(app, name) {
  app.page.once("dialog", (dialog) => dialog.accept(name));
  await app.button("New file").click();
}

test("at 320 px, tabs that do not fit have arrows, and no control or verdict is cut off", async (t) => {
  const app = await visit(t, phone(320, 720));
  for (const name of ["first-header.h", "second-header.h", "third.h"]) await addFile(app, name);
  await seen(app.button("third.h"));
  await seen(app.button("New file"));
  const earlier = app.button("Show earlier tabs", app.sources);
  await eventually(async () => {
    if (await earlier.isEnabled()) await earlier.tap();
    assert.ok(await isWhollyVisible(app.button("saxpy.cl")));
  });
  await app.button("AMDGPU").tap();
  const pane = app.page.locator(".pane:visible");
  await app.field("View", pane).selectOption("diff");
  await shows(pane, /lines added/);
  for (const control of await pane.locator("select:visible, .icon:visible, .bar > span.muted").all())
    await seen(control);
  const small = await app.page
    .locator("button:visible, select:visible, input:visible")
    .evaluateAll((all) => all.filter((one) => one.offsetHeight < 44).map((one) => one.outerHTML));
  assert.deepEqual(small, []);
  assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), 320);
});

test("at 320 by 568, Resources leaves room for the listing", async (t) => {
  const app = await visit(t, phone(320, 568));
  await app.openExample("Occupancy");
  await app.page.locator(".figures").waitFor();
  assert.ok((await app.pane(0).locator(".listing").boundingBox()).height > 80);
});

test("at 390 by 400, the list of errors does not hide the caret", async (t) => {
  const app = await visit(t, phone(390, 400));
  await app.editor.tap();
  await app.editor.press("ControlOrMeta+End");
  await app.page.keyboard.insertText("int wrong = here; int worse = there;");
  await shows(app.page.locator(".problems"), /here/);
  await seen(app.sources.locator(".cm-line").getByText("here", { exact: true }));
});

test("Passes scrolls to the first change", async (t) => {
  const app = await visit(t, { viewport: { width: 1280, height: 600 } });
  await app.openExample("Tiled multiplication");
  await app.field("View", app.pane(1)).selectOption("passes");
  for (const name of [/^insert-waits/, /^select-instructions/, /^insert-waits/]) {
    await app.page.getByRole("button", { name }).click();
    await shows(app.pane(1).locator(".view > .bar"), name);
    await eventually(async () => {
      const change = await app.pane(1).locator(".added, .removed").first().boundingBox();
      const listing = await app.pane(1).locator(".listing").boundingBox();
      assert.ok(change.y >= listing.y && change.y + change.height <= listing.y + listing.height);
    });
  }
});

test("the focus stays near a button that goes away", async (t) => {
  const app = await visit(t);
  const focusIsIn = async (selector) =>
    assert.ok(await app.page.evaluate((selector) => document.activeElement.closest(selector) !== null, selector));
  await app.button("Flags and actions", app.pane(0)).press("Enter");
  await app.button("Duplicate", app.pane(0)).press("Enter");
  await focusIsIn(".pane");
  await app.button("Close this pane", app.pane(4)).press("Enter");
  await focusIsIn(".pane");
  await app.button("Open a second source").press("Enter");
  await focusIsIn(".sources");
  await app.button("Close the second source").press("Enter");
  await focusIsIn(".sources");
  await app.button("Remove this file", app.sources).first().press("Enter");
  await focusIsIn(".sources");
  await app.button("Dismiss").press("Enter");
  await focusIsIn(".toolbar");
});

test("the manual opens offline after one visit to the page", async (t) => {
  const site = await serveSite();
  const app = await visit(t, { site, serviceWorkers: "allow" });
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
  site.close();
  await app.page.getByRole("link", { name: "Manual" }).click();
  await app.page.locator("#mdbook-sidebar").getByRole("link", { name: "The playground" }).click();
  await shows(app.page.locator("main"), /Files and drafts/);
});

for (const colorScheme of ["light", "dark"]) {
  test(`the manual's text and links can be read in the ${colorScheme} theme`, async (t) => {
    const { page, site } = await visit(t, { colorScheme, wait: false });
    await page.goto(`${site.url}manual/playground.html`);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => axe.run({ runOnly: ["color-contrast"] }));
    assert.deepEqual(
      violations.flatMap(({ nodes }) => nodes.map((node) => `${node.html} ${node.failureSummary}`)),
      [],
    );
  });
}
