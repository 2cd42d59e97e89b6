import { defineConfig } from "vite";
import { preload } from "./build/preload.ts";

export default defineConfig({
  base: "./",
  appType: "mpa",
  plugins: [preload()],
  worker: { format: "es" },
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: { input: { playground: "index.html" } },
  },
  preview: { host: "127.0.0.1", port: 8080, strictPort: true, cors: true },
});
