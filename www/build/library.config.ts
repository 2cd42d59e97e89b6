// The scripts that other people load: the site's embed.js, or with `--mode package`, the npm package around a copy
// of the site. Both name the wasm as the playground's build does, so all three share one file.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin, type UserConfig } from "vite";

const PACKAGE = "../target/npm";
const ELEMENT = "src/embed/element.ts";

function library(outDir: string, assets: string, entry: Record<string, string>): UserConfig {
  const output = { assetFileNames: `${assets}/[name]-[hash][extname]`, chunkFileNames: `${assets}/[name]-[hash].js` };
  return {
    base: "./",
    publicDir: false,
    worker: { format: "es" },
    build: {
      outDir,
      emptyOutDir: outDir === PACKAGE,
      // Older targets rewrite light-dark() into a form that cannot change inside a shadow root.
      cssTarget: "chrome123",
      lib: { entry, formats: ["es"] },
      rolldownOptions: { external: [/^node:/, "sirv"], output: { ...output, minify: outDir !== PACKAGE } },
    },
  };
}

const copyIntoPackage: Plugin = {
  name: "copy-into-package",
  closeBundle() {
    cpSync("../dist", `${PACKAGE}/site`, { recursive: true });
    cpSync("pkg/kernelscope-tools.d.ts", `${PACKAGE}/types/pkg/kernelscope-tools.d.ts`);
    for (const name of ["package.json", "README.md"]) cpSync(`package/${name}`, `${PACKAGE}/${name}`);
    for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) cpSync(`../${name}`, `${PACKAGE}/${name}`);
  },
};

export default defineConfig(({ mode }) => {
  if (mode !== "package") return library("../dist", "assets", { embed: ELEMENT });
  const entries = ["index", "markdown-it", "serve"].map((name) => [name, `package/src/${name}.ts`]);
  return {
    ...library(PACKAGE, "site/assets", { ...Object.fromEntries(entries), element: ELEMENT }),
    resolve: { alias: { "./download.ts": join(import.meta.dirname, "../package/src/download.ts") } },
    plugins: [copyIntoPackage],
  };
});
