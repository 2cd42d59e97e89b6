// Serves the site, the wasm packages and the peer on loopback, from memory.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";

const FOLDERS = { site: "../../dist/", pkg: "../pkg/", clang: "node_modules/@yowasp/clang/gen/" };
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * These give a page its finest clock, and let it measure its memory. They also make the browser start another process,
 * so only a page whose address ends in `?isolated` gets them.
 */
const ISOLATION = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

export async function serve() {
  const [pages, requests] = [new Map([["/blank.html", "<!doctype html>"]]), []];
  const server = createServer(({ url }, response) => {
    const { pathname: path, search } = new URL(url, "http://localhost");
    const isolation = (extname(path) !== ".html" || search === "?isolated") && ISOLATION;
    const [, folder, ...rest] = path.split("/");
    try {
      if (!pages.has(path)) pages.set(path, readFileSync(new URL(FOLDERS[folder] + rest.join("/"), import.meta.url)));
    } catch {
      return response.writeHead(404).end();
    }
    requests.push({ time: Date.now(), body: pages.get(path) });
    response.writeHead(200, { ...isolation, "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(pages.get(path));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, pages, requests, close: () => server.close() };
}
