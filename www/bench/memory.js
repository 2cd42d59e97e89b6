// The memory of the page and its workers over a long session, in which every edit is compiled for all four targets.

const EDITS = 10_000;
const SAMPLES = 5;

/** Runs in the page. Each edit replaces the source by one that it has not seen. */
async function edit([first, count]) {
  const { view } = document.querySelector(".cm-content").cmTile.root;
  const isShown = (mark) => document.querySelector(".pane").textContent.includes(mark);
  const isBusy = () => document.querySelector("[aria-busy=true]");
  for (let number = first; number < first + count; number++) {
    const insert = `kernel void edit${number}(global int *p) {\n  for (int i = 0; i < *p; i++) p[i] *= ${number};\n}`;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    while (!isShown(`edit${number}`) || isBusy()) await new Promise((resolve) => setTimeout(resolve));
  }
  return (await performance.measureUserAgentSpecificMemory()).bytes;
}

/** Runs in each worker, before its script. The browser's own count leaves out wasm memory. */
function exposeWasmMemory() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    self.wasmBytes = () => instance.exports.memory.buffer.byteLength;
    return instance;
  };
}

export async function memory({ browser, server }) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.route("**/*-worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${exposeWasmMemory})();${await response.text()}` });
  });
  await page.goto(`${server.url}/site/index.html?isolated`);
  await page.locator(".pane .cm-content").first().waitFor();
  console.log("\nMemory of the page and its workers");
  const step = EDITS / SAMPLES;
  for (let done = 0; done < EDITS; done += step) {
    const heap = await page.evaluate(edit, [done, step]);
    const workers = await Promise.all(page.workers().map((worker) => worker.evaluate(() => self.wasmBytes())));
    const [script, wasm] = [heap, workers.reduce((sum, bytes) => sum + bytes)].map((bytes) => (bytes / 1e6).toFixed(1));
    console.log(
      `  after ${String(done + step).padStart(5)} edits: ${script} MB of JavaScript and DOM, ${wasm} MB of wasm`,
    );
  }
  await page.close();
}
