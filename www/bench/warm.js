// All four targets in Chromium, once it has optimised the wasm, beside the native build.

import { mean, median } from "./corpus.js";

const TARGETS = ["hsail", "amdgpu", "spirv", "dxil"];

/** Runs in the page. Gives each file's time through the page's own calls, and the time of its passes in each phase. */
async function time([requests, targets]) {
  const [core, tools] = await Promise.all([import("/pkg/kernelscope.js"), import("/pkg/kernelscope-tools.js")]);
  await core.default({ module_or_path: "/pkg/kernelscope_bg.wasm" });
  await tools.default({ module_or_path: "/pkg/kernelscope-tools_bg.wasm" });
  const compileAll = (request) => {
    // The compiler keeps the front end's work for the last source.
    core.compile({ files: [{ name: "other.cl", text: "" }], target: "ir" });
    const start = performance.now();
    const outputs = targets.map((target) => core.compile({ ...request, target, hidesDirectives: true }).code);
    return { total: performance.now() - start, isCompiled: outputs.some(Boolean) };
  };
  const phasesOf = (request) => {
    const sum = (times) => times.reduce((total, time) => total + time, 0);
    const common = tools.passTimes({ ...request, target: "ir" }).slice(0, -1);
    return [common, ...targets.map((target) => tools.passTimes({ ...request, target }).slice(common.length))].map(sum);
  };
  for (const start = performance.now(); performance.now() - start < 3000; ) requests.forEach(compileAll);
  const calls = requests.map(compileAll);
  requests.slice(0, 20).forEach(phasesOf);
  return requests.map((request, index) => ({ ...calls[index], phases: phasesOf(request) }));
}

/** `native` is what the native benchmark prints for the same files. */
export async function warm({ browser, server }, requests, native) {
  const page = await browser.newPage();
  await page.goto(`${server.url}/blank.html?isolated`);
  const files = await page.evaluate(time, [requests, TARGETS]);
  await page.close();

  const row = (name, microseconds, peer) => {
    const ratio = peer ? ` against ${peer.toFixed(0).padStart(6)} native: ${(microseconds / peer).toFixed(2)}x` : "";
    console.log(`  ${name.padEnd(12)}${microseconds.toFixed(0).padStart(7)}${ratio}`);
  };
  const compiled = files.filter((file) => file.isCompiled).length;
  console.log(`\nMean microseconds in Chromium, warm, for each of ${files.length} files, of which ${compiled} compile`);
  let [ours, theirs] = [0, 0];
  for (const [index, phase] of ["common", ...TARGETS].entries()) {
    const own = 1000 * mean(files.map((file) => file.phases[index]));
    const peer = Number(native.match(new RegExp(`^ {2}${phase} *(\\d+)`, "m"))?.[1]);
    row(phase, own, peer);
    [ours, theirs] = [ours + own, theirs + peer];
  }
  row("all phases", ours, theirs);
  const totals = files.map((file) => file.total);
  const [average, middle, slowest] = [mean(totals), median(totals), Math.max(...totals)].map((ms) => ms.toFixed(2));
  console.log(`  All four targets, from and to JavaScript: mean ${average} ms, median ${middle}, slowest ${slowest}`);
}
