// Downloads the compiler from beside this script. The npm package has its own way, which also suits bundlers.

import url from "../../pkg/kernelscope-tools_bg.wasm?url&no-inline";
import { moduleLoader } from "../compiler/client.ts";

export const downloadCompiler = moduleLoader(url);
