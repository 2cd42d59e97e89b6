#!/usr/bin/env node
// `npx kernelscope`: serves the playground on loopback.

import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { parseArgs } from "node:util";
import sirv from "sirv";

const USAGE = "Serves the Kernelscope playground on loopback.\n\nUsage: kernelscope [--port 8080]";

function fail(status: number, message: string): never {
  console.error(`error: ${message}`);
  process.exit(status);
}

function readPort(): number {
  try {
    const { values } = parseArgs({ options: { port: { type: "string" }, help: { type: "boolean", short: "h" } } });
    if (values.help) {
      console.log(USAGE);
      process.exit();
    }
    const port = Number(values.port ?? 8080);
    if (Number.isInteger(port) && port >= 0 && port < 65536) return port;
    throw new Error(`--port takes a number up to 65535, not '${values.port}'`);
  } catch (error) {
    fail(2, `${(error as Error).message}\n\n${USAGE}`);
  }
}

// Pages on other origins may embed examples from here.
const files = sirv(join(import.meta.dirname, "site"), {
  setHeaders: (response) => response.setHeader("Access-Control-Allow-Origin", "*"),
});

/** The manual's links are relative, so they work only where its address ends in a slash. */
function answer(request: IncomingMessage, response: ServerResponse): void {
  const manual = request.url?.match(/^\/manual(\?.*)?$/);
  if (manual) response.writeHead(301, { location: `/manual/${manual[1] ?? ""}` }).end();
  else files(request, response);
}

const server = createServer(answer).listen(readPort(), "127.0.0.1", () => {
  const { address, port } = server.address() as AddressInfo;
  console.log(`The playground is at http://${address}:${port}/`);
});
server.on("error", (error) => fail(1, `${error.message}; choose another port with --port`));
