// Folders outside the checkout, as a new user would have them.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import sirv from "sirv";

const cleanups = [];
after(() => {
  for (const cleanup of cleanups) cleanup();
});

export function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

export function newFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "kernelscope-test-"));
  cleanups.push(() => rmSync(folder, { recursive: true }));
  write(folder, files);
  return folder;
}

export const runIn = (cwd, program, args, options = {}) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", ...options });

/** Each call makes another origin. */
export async function serveFolder(folder) {
  const setHeaders = (response) => response.setHeader("Access-Control-Allow-Origin", "*");
  const server = createServer(sirv(folder, { dev: true, setHeaders }));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  cleanups.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}
