// Writes the service worker, with the list of the files that are in dist/ by now.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";

const WORKER = "service-worker.js";
const dist = (path) => new URL(`../../dist/${path}`, import.meta.url);

/** Hosts may refuse to serve hidden files and the page for missing ones, and one failure would keep all out. */
const isWanted = (path) => path !== WORKER && !/^releases\/|(^|\/)(\.|404\.html)/.test(path);

const paths = readdirSync(dist(""), { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => isWanted(path) && statSync(dist(path)).isFile())
  .sort();
const hash = createHash("sha256");
for (const path of paths) hash.update(path).update(readFileSync(dist(path)));

const files = paths.map((path) => path.replace(/(^|\/)index\.html$/, "$1"));
const head = `const BUILD = "${hash.digest("hex").slice(0, 12)}";\nconst FILES = ${JSON.stringify(files)};\n`;
writeFileSync(dist(WORKER), head + readFileSync(new URL(WORKER, import.meta.url), "utf8"));
