// Writes the service worker, with the list of this build's files.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

export function offline(): Plugin {
  return {
    name: "offline",
    enforce: "post",
    generateBundle(_, bundle) {
      const files = ["./", "icon.svg", ...Object.keys(bundle).filter((name) => name.startsWith("assets/"))].sort();
      const build = createHash("sha256").update(files.join()).digest("hex").slice(0, 12);
      const body = readFileSync(new URL("service-worker.js", import.meta.url), "utf8");
      const source = `const BUILD = "${build}";\nconst FILES = ${JSON.stringify(files)};\n${body}`;
      this.emitFile({ type: "asset", fileName: "service-worker.js", source });
    },
  };
}
