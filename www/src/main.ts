// Starts the compiler, so that it gets ready while the far larger code of the page is read and laid out.

import { compiler } from "./compiler/index.ts";

// Browsers compile each function of a wasm module at its first call.
const files = [{ name: "warm-up.cl", text: "kernel void k(global float *p) { if (*p) p[get_global_id(0)] += 1; }" }];
for (const target of ["hsail", "amdgpu", "spirv", "dxil"] as const) {
  compiler.call("compile", [{ files, target }]).catch(() => {});
}

import("./page.ts").catch(() => document.body.append("The page could not be downloaded. Reload it to try again."));
