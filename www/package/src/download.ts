// Downloads the compiler, wherever a bundler has put this script.
//
// Vite and webpack copy the file that `located.ts` names. esbuild and Rollup do not, but every bundler follows an
// import, so `packed.ts` holds the same bytes as text. That is a third larger, and is loaded only if the file is not there.

import { Failure, moduleLoader } from "../../src/compiler/client.ts";

async function download(): Promise<WebAssembly.Module> {
  try {
    return await moduleLoader((await import("./located.ts")).default)();
  } catch {
    const dataUrl = (await import("./packed.ts")).default;
    const characters = atob(dataUrl.slice(dataUrl.indexOf(",") + 1));
    return WebAssembly.compile(Uint8Array.from(characters, (character) => character.charCodeAt(0)));
  }
}

let loading: Promise<WebAssembly.Module> | undefined;

export function downloadCompiler(): Promise<WebAssembly.Module> {
  loading ??= download().catch(() => {
    loading = undefined;
    throw new Failure("download", "The compiler could not be downloaded.");
  });
  return loading;
}
