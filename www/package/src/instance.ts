// The compiler on the calling thread.

import init, * as bindings from "../../pkg/kernelscope-tools.js";
import { isFatal } from "../../src/compiler/protocol.ts";
import { downloadCompiler } from "./download.ts";

export type Compiler = typeof bindings;

let loading: Promise<unknown> | undefined;

/** Node cannot fetch a file, and a bundler must not see an import of Node's modules. */
const readFile = (url: string) => process.getBuiltinModule("fs").readFileSync(new URL(url));

export function loadFromDisk(url: string): void {
  bindings.initSync({ module: readFile(url) });
}

async function findModule(): Promise<WebAssembly.Module | BufferSource> {
  try {
    if (typeof process !== "undefined") return readFile((await import("./located.ts")).default);
  } catch {
    // This is a page, or a bundler has left the file behind.
  }
  return downloadCompiler();
}

export async function load(): Promise<void> {
  loading ??= findModule()
    .then((module) => init({ module_or_path: module }))
    .catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
  await loading;
}

/** After a crash, the next call gets a new instance. */
export function call<Result>(work: (compiler: Compiler) => Result): Result {
  try {
    return work(bindings);
  } catch (error) {
    if (!(error instanceof Error) || isFatal(error)) bindings.__wbg_reset_state();
    throw error;
  }
}
