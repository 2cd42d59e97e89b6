// The workers that the examples on a page share. They start from a blob, since a page cannot start a worker from
// another origin's script. Nothing is downloaded or started before the first call.

import type * as Tools from "../../pkg/kernelscope-tools.js";
import { Client } from "../compiler/client.ts";
import ToolsWorker from "../compiler/tools-worker.ts?worker&inline";
import { downloadCompiler } from "./download.ts";

const newClient = () => new Client<typeof Tools>({ load: downloadCompiler, spawn: () => new ToolsWorker() });

export const compiler = newClient();

const idleRunners: Client<typeof Tools>[] = [];

/** What a run prints. It has a worker to itself, so that an endless one holds up no other example. */
export async function runAlone(workspace: Tools.Workspace, signal: AbortSignal): Promise<string> {
  const runner = idleRunners.pop() ?? newClient();
  try {
    return await runner.call("exampleResults", [workspace], { signal });
  } finally {
    idleRunners.push(runner);
  }
}
