import * as bindings from "../../pkg/kernelscope.js";
import { serve } from "./serve.ts";

const files = [{ name: "warm-up.cl", text: "kernel void k(global float *p) { if (*p) p[get_global_id(0)] += 1; }" }];

// Browsers compile each function of a wasm module at its first call, which can be while the page is being built.
serve(bindings, () => bindings.compile({ files, target: "hsail" }));
