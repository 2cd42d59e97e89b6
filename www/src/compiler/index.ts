// The page's workers. Nothing is downloaded or started before its first call.

import type * as Core from "../../pkg/kernelscope.js";
import coreUrl from "../../pkg/kernelscope_bg.wasm?url";
import type * as Tools from "../../pkg/kernelscope-tools.js";
import toolsUrl from "../../pkg/kernelscope-tools_bg.wasm?url";
import { type Build, Client, moduleLoader } from "./client.ts";

export type * from "../../pkg/kernelscope-tools.js";
export { Failure } from "./client.ts";

const coreBuild: Build = {
  load: moduleLoader(coreUrl),
  spawn: () => new Worker(new URL("./core-worker.ts", import.meta.url), { type: "module" }),
};

const toolsBuild: Build = {
  load: moduleLoader(toolsUrl),
  spawn: () => new Worker(new URL("./tools-worker.ts", import.meta.url), { type: "module" }),
};

/** Compiles, and opens links. */
export const compiler = new Client<typeof Core>(coreBuild);

/** Makes links, even while a compilation hangs. */
export const linker = new Client<typeof Core>(coreBuild);

/** Serves the deeper views. */
export const tools = new Client<typeof Tools>(toolsBuild);

/** Runs, checks and shrinks, which can take long, and must hold up nothing else. */
export const jobs = new Client<typeof Tools>(toolsBuild);

/** Proposes cuts, and keeps its place while `jobs` crashes on them. */
export const reducer = new Client<typeof Tools>(toolsBuild);
