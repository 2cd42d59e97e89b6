// Calls the wasm API in a worker, one call at a time. A worker that crashes or takes too long is replaced,
// and the calls that were waiting go on.

import { type FromWorker, LISTENER, type ToWorker } from "./protocol.ts";

const DEFAULT_TIMEOUT_MS = 20_000;
/** A superseded call may run this much longer, since a new worker starts cold. */
const GRACE_MS = 250;

export type FailureKind = "refused" | "crashed" | "timeout" | "aborted" | "download";

export class Failure extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** One of the wasm packages. */
export interface Build {
  load(): Promise<WebAssembly.Module>;
  spawn(): Worker;
}

const downloadFailure = () => new Failure("download", "The compiler could not be downloaded.");

/** Downloads the module once for all workers, and again only after a failure. */
export function moduleLoader(url: string | URL): Build["load"] {
  let loading: Promise<WebAssembly.Module> | undefined;
  return () => {
    loading ??= fetch(url)
      .then((response) => response.arrayBuffer())
      .then((bytes) => WebAssembly.compile(bytes))
      .catch(() => {
        loading = undefined;
        throw downloadFailure();
      });
    return loading;
  };
}

export interface CallOptions {
  signal?: AbortSignal;
  /** In milliseconds, from when the call starts to run. `Infinity` is allowed. */
  timeout?: number;
}

interface Call extends CallOptions {
  name: string;
  args: unknown[];
  resolve(result: unknown): void;
  reject(failure: Failure): void;
}

type Arguments<F> = F extends (...args: infer A) => unknown ? A : never;
type Result<F> = F extends (...args: never[]) => infer R ? R : never;

export class Client<Api> {
  readonly #build: Build;
  readonly #waiting: Call[] = [];
  #running?: Call;
  #worker?: Promise<Worker>;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(build: Build) {
    this.#build = build;
  }

  /** Rejects with a `Failure`. */
  call<Name extends keyof Api & string>(
    name: Name,
    args: Arguments<Api[Name]>,
    options: CallOptions = {},
  ): Promise<Result<Api[Name]>> {
    const { signal } = options;
    const settled = new AbortController();
    const result = new Promise<Result<Api[Name]>>((resolve, reject) => {
      const call: Call = { ...options, name, args, resolve: resolve as Call["resolve"], reject };
      const aborted = new Failure("aborted", "Stopped.");
      const abort = () => {
        reject(aborted);
        if (this.#running === call) this.#giveUpAfter(GRACE_MS, aborted);
      };
      if (signal?.aborted) return abort();
      signal?.addEventListener("abort", abort, { signal: settled.signal });
      this.#waiting.push(call);
      this.#startNext();
    });
    return result.finally(() => settled.abort());
  }

  async #startNext(): Promise<void> {
    while (!this.#running && this.#waiting.length > 0) {
      const call = this.#waiting.shift();
      if (!call || call.signal?.aborted) continue;
      this.#running = call;
      try {
        this.#worker ??= this.#spawn();
        const worker = await this.#worker;
        if (this.#running !== call) return;
        const args = call.args.map((arg) => (typeof arg === "function" ? LISTENER : arg));
        worker.postMessage({ name: call.name, args } satisfies ToWorker);
        const timeout = call.signal?.aborted ? GRACE_MS : (call.timeout ?? DEFAULT_TIMEOUT_MS);
        this.#giveUpAfter(timeout, new Failure("timeout", `This was stopped after ${timeout / 1000} seconds.`));
      } catch {
        if (this.#running === call) this.#replaceWorker(downloadFailure());
      }
    }
  }

  async #spawn(): Promise<Worker> {
    const worker = this.#build.spawn();
    let hasFailed = false;
    worker.onerror = () => {
      hasFailed = true;
    };
    try {
      worker.postMessage({ module: await this.#build.load() } satisfies ToWorker);
      if (hasFailed) throw downloadFailure();
    } catch (error) {
      worker.terminate();
      throw error;
    }
    worker.onerror = () => this.#replaceWorker(downloadFailure());
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#receive(data);
    return worker;
  }

  #receive(message: FromWorker): void {
    if ("progress" in message) {
      const listener = this.#running?.args.find((arg) => typeof arg === "function");
      if (!this.#running?.signal?.aborted) listener?.(message.progress);
    } else if ("result" in message) {
      this.#finish()?.resolve(message.result);
    } else if (message.isFatal) {
      this.#replaceWorker(new Failure("crashed", message.error));
    } else {
      this.#finish()?.reject(new Failure("refused", message.error));
    }
  }

  #giveUpAfter(milliseconds: number, failure: Failure): void {
    clearTimeout(this.#timer);
    if (milliseconds !== Infinity) this.#timer = setTimeout(() => this.#replaceWorker(failure), milliseconds);
  }

  #replaceWorker(failure: Failure): void {
    const retire = (worker: Worker) => {
      worker.onmessage = worker.onerror = null;
      worker.terminate();
    };
    this.#worker?.then(retire, () => {});
    this.#worker = undefined;
    this.#finish()?.reject(failure);
  }

  #finish(): Call | undefined {
    const call = this.#running;
    clearTimeout(this.#timer);
    this.#running = undefined;
    this.#startNext();
    return call;
  }
}
