// Themes, phones, the keyboard and axe-core.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { holds, shows, visit } from "./harness.js";

const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

async function assertAccessible({ page }) {
  await page.evaluate(axe.source);
  await page.waitForFunction(() => document.getAnimations().every((one) => one.effect.target.closest(".cm-editor")));
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds no violation in the ${colorScheme} theme`, async (t) => {
    const app = await visit(t, { colorScheme });
    await assertAccessible(app);
    await app.button("Run").click();
    for (const [pane, view] of ["passes", "resources", "flow", "diff"].entries()) {
      await app.field("View", app.pane(pane)).selectOption(view);
    }
    for (const part of [".pass-list li", ".figures", ".graph svg", ".added", "td"])
      await app.page.locator(part).first().waitFor();
    await assertAccessible(app);
    for (const dialog of ["Examples", "Share"]) {
      await app.button(dialog).click();
      await assertAccessible(app);
      await app.page.keyboard.press("Escape");
    }
  });
}

test("the chosen theme outlasts a reload", async (t) => {
  const app = await visit(t, { colorScheme: "light" });
  const background = () => app.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await app.button("View").click();
  await app.field("Theme").selectOption("dark");
  await app.page.reload();
  await app.settled();
  assert.notEqual(await background(), light);
});

test("on a phone the source can be edited, and the panes are tabs", async (t) => {
  const app = await visit(t, PHONE);
  await app.editor.tap();
  await app.write("kernel void pocket(void) {}");
  await app.button("SPIR-V").tap();
  await shows(app.page.locator(".pane:visible"), /%pocket = OpFunction/);
  const overflowing = await app.page.evaluate(
    () =>
      [...document.querySelectorAll("button, input")].filter((one) => one.getBoundingClientRect().right > 390).length,
  );
  assert.equal(overflowing, 0);
  await assertAccessible(app);
});

test("the keyboard reaches the editor, leaves it, and works the panes", async (t) => {
  const app = await visit(t);
  const { keyboard } = app.page;
  async function tabTo(label) {
    for (let presses = 0; presses < 40; presses++) {
      if ((await app.page.evaluate(() => document.activeElement.ariaLabel)) === label) return;
      await keyboard.press("Tab");
    }
    assert.fail(`Tab does not reach ${label}`);
  }
  await tabTo("Source");
  for (let line = 1; line < 10; line++) await keyboard.press("ArrowDown");
  await shows(app.pane(0).locator(".pointed").first(), /cmp_|ld_kernarg/);
  await keyboard.press("Escape");
  await tabTo("Target");
  await keyboard.press("ArrowDown");
  await holds(app.pane(0), /s_endpgm/);
});
