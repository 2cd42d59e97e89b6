// The npm tarball, installed in an empty folder.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import esbuild from "esbuild";
import MarkdownIt from "markdown-it";
import { build, createServer } from "vite";
import { newFolder, runIn, serveFolder, write } from "./folders.js";
import { App, kernelscope, root, shows } from "./harness.js";
import { exampleIn, openPage } from "./hosts.js";

const KERNEL = "kernel void k(global int *p) { p[get_global_id(0)] = 41; }";
const version = kernelscope(["--version"]).trim().split(" ")[1];
const folder = newFolder({ "package.json": '{ "type": "module" }' });
runIn(folder, "npm", ["install", "--no-audit", "--no-fund", join(root, `target/kernelscope-${version}.tgz`)]);

write(folder, {
  "all.js": 'export * from "kernelscope"; export { default as plugIn } from "kernelscope/markdown-it";',
});
const api = await import(pathToFileURL(join(folder, "all.js")));

const pageWith = (script) => `<!doctype html><output></output>
  <kernel-scope targets="hsail"><pre>${KERNEL}</pre></kernel-scope>
  <script type="module">${script}
    compile("${KERNEL}", { target: "spirv" }).then(({ code }) => document.querySelector("output").append(code));
  </script>`;

async function compilesIn(t, url) {
  const page = await openPage(t, url);
  await shows(page.locator("output"), /OpStore \S+ %uint_41/);
  await shows(exampleIn(page).output, /st_global\S+\s+41/);
}

test("the manual's program runs in Node", () => {
  write(folder, { "manual.js": readFileSync(join(root, "docs/api.md"), "utf8").match(/```js\n(.*?)```/s)[1] });
  assert.match(runIn(folder, "node", ["manual.js"]), /gfx1100.*\n2 4 6\nkernel void twice/s);
});

test("Node prints what the command line does, and tells bad kernels from bad requests", async () => {
  const { code } = await api.compile(KERNEL, { target: "dxil" });
  assert.equal(code, kernelscope(["compile", "-", "--target", "dxil"], KERNEL));
  const includes = { "a.h": "\nint x = y;" };
  const broken = await api.compile('#include "a.h"', { target: "hsail", includes });
  assert.equal(broken.code, undefined);
  assert.match(broken.diagnostics[0].rendered, /a\.h:2:/);
  await assert.rejects(api.compile(KERNEL, { target: "ptx" }), /ptx/);
  await assert.rejects(api.openLink("#k1abc"), /damaged/);
  const { buffers } = await api.run(KERNEL, { globalSize: [2], mode: "simulator" });
  assert.deepEqual(buffers[0].values, ["41", "41"]);
});

test("its types catch a wrong target", () => {
  const source = `import { compile } from "kernelscope";
    import "kernelscope/element";
    import plugIn from "kernelscope/markdown-it";
    import MarkdownIt from "markdown-it";
    new MarkdownIt().use(plugIn);
    export const all: [string | undefined, unknown] = [(await compile("", { target: "ir" })).code, plugIn];
    // @ts-expect-error
    compile("", { target: "ptx" });`;
  write(folder, { "typed.ts": source });
  symlinkSync(join(root, "www/node_modules/markdown-it"), join(folder, "node_modules/markdown-it"), "junction");
  runIn(folder, join(root, "www/node_modules/.bin/tsc"), ["--noEmit", "--strict", "--module", "nodenext", "typed.ts"]);
});

test("the markdown-it plug-in renders examples, and refuses stale ones", () => {
  const markdown = new MarkdownIt().use(api.plugIn);
  const fence = (info, check) => `Text\n\n\`\`\`${info}\n// CHECK: ${check}\n${KERNEL}\n\`\`\`\n`;
  assert.match(markdown.render(fence("c kernelscope targets=spirv", "OpStore")), /<kernel-scope.*OpStore/);
  assert.equal(markdown.render(fence("c", "")), new MarkdownIt().render(fence("c", "")));
  const stale = fence("c kernelscope targets=spirv", "OpFDiv");
  assert.throws(() => markdown.render(stale, { relativePath: "guide.md" }), /guide\.md:4: error/);
});

test("it works in a plain page", async (t) => {
  const from = "./node_modules/kernelscope";
  write(folder, {
    "plain.html": pageWith(`import { compile } from "${from}/index.js"; import "${from}/site/embed.js";`),
  });
  await compilesIn(t, `${await serveFolder(folder)}plain.html`);
});

test("it works in a Vite app, built and in development", async (t) => {
  write(folder, { "index.html": pageWith('import { compile } from "kernelscope"; import "kernelscope/element";') });
  const settings = { root: folder, configFile: false, logLevel: "error" };
  await build(settings);
  await compilesIn(t, await serveFolder(join(folder, "dist")));
  const server = await (await createServer({ ...settings, server: { host: "127.0.0.1", port: 0 } })).listen();
  t.after(() => server.close());
  await compilesIn(t, server.resolvedUrls.local[0]);
});

test("its command serves the playground and the manual, and only those, on loopback", async (t) => {
  const server = spawn(join(folder, "node_modules/.bin/kernelscope"), ["--port", "0"]);
  t.after(() => server.kill());
  const [url] = String(await once(server.stdout, "data")).match(/http\S+/);
  assert.match((await new App(await openPage(t, url)).outputs())[1], /s_endpgm/);
  assert.match(await (await fetch(`${url}manual/`)).text(), /Getting started/);
  assert.equal((await fetch(`${url}manual`)).url, `${url}manual/`);
  // The package's own files lie one folder above the site.
  for (const path of ["/../package.json", "/..%2fpackage.json", "/%2e%2e/package.json"]) {
    const [response] = await once(get({ host: "127.0.0.1", port: new URL(url).port, path }), "response");
    assert.equal(response.resume().statusCode, 404, path);
  }
  assert.equal(new URL(url).hostname, "127.0.0.1");
});

test("the API gives whole buffers, has defaults, and names a wrong type in its own terms", async () => {
  const { buffers } = await api.run(KERNEL, { globalSize: [1], args: { p: "iota(300000)" } });
  assert.equal(buffers[0].values.at(-1), "299999");
  assert.match((await api.compile(KERNEL)).code, /s_endpgm/);
  await assert.rejects(api.compile(undefined), /^TypeError: source must be a string, not undefined$/);
  await assert.rejects(api.run(KERNEL, { globalSize: 64 }), /globalSize must be an array .*, not 64$/);
  await assert.rejects(api.run(KERNEL, { args: { p: [1] } }), /args must be an object whose values are strings/);
  const link = await api.makeLink("http://localhost/#top", KERNEL, { targets: [] });
  assert.match(link, /^http:\/\/localhost\/#k1\w+$/);
  assert.equal((await api.openLink(link)).panes.length, 4);
});

test("a server that renders pages can import the element", () => {
  write(folder, { "server.js": 'import { KernelScope } from "kernelscope/element"; console.log(typeof KernelScope);' });
  assert.equal(runIn(folder, "node", ["server.js"]), "function\n");
});

test("it works under esbuild, which copies no files", async (t) => {
  const app = 'import { compile } from "kernelscope"; import "kernelscope/element"; globalThis.compile = compile;';
  write(folder, { "app.js": app });
  for (const [format, options] of [
    ["iife", {}],
    ["esm", { splitting: true }],
  ]) {
    const outdir = join(folder, format);
    await esbuild.build({
      entryPoints: [join(folder, "app.js")],
      bundle: true,
      format,
      outdir,
      logLevel: "error",
      ...options,
    });
    write(outdir, { "index.html": pageWith('import "./app.js";') });
    await compilesIn(t, await serveFolder(outdir));
  }
});
