// The one worker that all examples on a page share. It starts from a blob, since a page cannot start a worker from
// another origin's script.

import type * as Tools from "../../pkg/kernelscope-tools.js";
import url from "../../pkg/kernelscope-tools_bg.wasm?url&no-inline";
import { Client, moduleLoader } from "../compiler/client.ts";
import ToolsWorker from "../compiler/tools-worker.ts?worker&inline";

export const compiler = new Client<typeof Tools>({ load: moduleLoader(url), spawn: () => new ToolsWorker() });
