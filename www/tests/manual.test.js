import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serveFolder } from "./folders.js";
import { eventually, kernelscope, root, shows } from "./harness.js";
import { exampleIn, openPage } from "./hosts.js";

const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md") && name !== "SUMMARY.md");
const read = (path) => readFileSync(join(root, path), "utf8");

test("every example in the manual passes its checks", () => {
  const report = kernelscope(["check", ...pages.map((name) => join(root, "docs", name))]);
  assert.match(report, /^[1-9]\d+ passed, 0 failed\n$/);
});

test("every page is in the manual, and its links lead somewhere", () => {
  for (const name of pages) {
    assert.ok(read("docs/SUMMARY.md").includes(`(${name})`), `docs/SUMMARY.md lacks ${name}`);
    const own = name.replace(/md$/, "html");
    const [main] = read(`dist/manual/${own}`).match(/<main>.*<\/main>/s);
    for (const [link, path, anchor] of main.matchAll(/<a href="([^":#]*)(?:#([^"]*))?"/g)) {
      const file = `dist/manual/${path || own}`;
      assert.ok(existsSync(join(root, file)) && (!anchor || read(file).includes(`id="${anchor}"`)), `${name}: ${link}`);
    }
  }
});

test("the table of what each target supports agrees with its examples", () => {
  const page = read("docs/targets.md");
  const rows = [...page.matchAll(/^\| \[.*\]\(#(.*)\) \|(.*)\|$/gm)];
  const sections = [...page.matchAll(/^## (.*)\n+```\w+ kernelscope(.*)/gm)];
  const stated = rows.map(([, anchor, cells]) => [anchor, cells.split("|").map((cell) => cell.trim())]);
  const shown = sections.map(([, title, attributes]) => {
    const names = (key, target) => attributes.match(new RegExp(`${key}=(\\S+)`))?.[1].includes(target);
    const cell = (target) => (names("targets", target) === false ? "untried" : names("refuses", target) ? "no" : "yes");
    return [title.toLowerCase().replaceAll(" ", "-"), ["hsail", "amdgpu", "spirv", "dxil"].map(cell)];
  });
  assert.ok(rows.length > 0);
  assert.deepEqual(stated, shown);
});

test("the manual can be searched, and its examples are live", async (t) => {
  const page = await openPage(t, `${await serveFolder(join(root, "dist"))}manual/`);
  const { source, output } = exampleIn(page);
  await source.fill((await source.inputValue()).replace("/ 8", "/ 7"));
  await shows(output, /v_mul_hi_u32/);
  await page.getByRole("button", { name: "Toggle Searchbar" }).click();
  await page.getByRole("searchbox").pressSequentially("stride");
  await page.getByRole("link", { name: /The stride of a flattened array/ }).click();
  await page.waitForURL(/five-cases/);
});

test("a page of the manual fits on paper, with its examples' output", async (t) => {
  const page = await openPage(t, `${await serveFolder(join(root, "dist"))}manual/four-targets.html`);
  const last = exampleIn(page, -1);
  await last.source.waitFor();
  await page.emulateMedia({ media: "print" });
  await page.pdf();
  await page.setViewportSize({ width: 700, height: 1000 });
  await shows(last.output, /dx\.op/);
  await eventually(async () => {
    const { x, width } = await last.element.boundingBox();
    assert.ok(x < 100 && x + width <= 700, `${x}, ${width}`);
  });
});
