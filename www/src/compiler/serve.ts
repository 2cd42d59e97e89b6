// The worker's side: answers each call with the wasm function of that name.

import { type FromWorker, isFatal, LISTENER, type ToWorker } from "./protocol.ts";

const PROGRESS_INTERVAL_MS = 50;

interface Bindings {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

export function serve(bindings: Bindings, prepare?: () => void): void {
  const functions = bindings as unknown as Record<string, (...args: unknown[]) => unknown>;
  const reply = (message: FromWorker) => postMessage(message);
  let ready: Promise<unknown> | undefined;
  let lastProgress = 0;

  function listener(progress: number): void {
    if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
    lastProgress = performance.now();
    reply({ progress });
  }

  self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if ("module" in data) {
      ready = bindings.default({ module_or_path: data.module }).then(prepare);
      return;
    }
    try {
      await ready;
      reply({ result: functions[data.name]?.(...data.args.map((arg) => (arg === LISTENER ? listener : arg))) });
    } catch (thrown) {
      const error = thrown instanceof Error ? thrown : new RangeError(String(thrown));
      reply({ error: error.message, isFatal: isFatal(error) });
    }
  };
}
