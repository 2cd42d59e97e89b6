// The compiler on the calling thread.

import init, * as bindings from "../../pkg/kernelscope-tools.js";
import url from "../../pkg/kernelscope-tools_bg.wasm?url&no-inline";
import { isFatal } from "../../src/compiler/protocol.ts";

export type Compiler = typeof bindings;

let loading: Promise<unknown> | undefined;

/** Node cannot fetch a file, and a bundler must not see an import of Node's modules. */
export function loadFromDisk(): void {
  loading ??= Promise.resolve(bindings.initSync({ module: process.getBuiltinModule("fs").readFileSync(new URL(url)) }));
}

export async function load(): Promise<void> {
  if (url.startsWith("file:") && typeof process !== "undefined") loadFromDisk();
  loading ??= init({ module_or_path: url }).catch((error: unknown) => {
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
