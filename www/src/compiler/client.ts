// Calls the wasm API in a worker. A worker that crashes or takes too long is replaced,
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

const aborted = new Failure("aborted", "Stopped.");

export class Client<Api> {
  readonly #build: Build;
  #waiting: Call[] = [];
  /** The calls that the worker has, of which it runs the first. */
  #sent: Call[] = [];
  #worker?: Worker;
  #isStarting = false;
  /** The worker's calls were all made in this task, and more may join them. */
  #isBatchOpen = false;
  #timeout?: ReturnType<typeof setTimeout>;
  #grace?: ReturnType<typeof setTimeout>;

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
      const abort = () => {
        reject(aborted);
        this.#limitAbortedWork();
      };
      if (signal?.aborted) return abort();
      signal?.addEventListener("abort", abort, { signal: settled.signal });
      this.#waiting.push({ ...options, name, args, resolve: resolve as Call["resolve"], reject });
      this.#sendBatch();
    });
    return result.finally(() => settled.abort());
  }

  /** An idle worker gets all that waits, so that it does not stand still while the page draws a result. */
  #sendBatch(): void {
    this.#waiting = this.#waiting.filter((call) => !call.signal?.aborted);
    if ((this.#sent.length > 0 && !this.#isBatchOpen) || this.#waiting.length === 0 || this.#isStarting) return;
    if (!this.#worker) return void this.start();
    for (const call of this.#waiting.splice(0)) {
      const args = call.args.map((arg) => (typeof arg === "function" ? LISTENER : arg));
      this.#worker.postMessage({ name: call.name, args } satisfies ToWorker);
      this.#sent.push(call);
    }
    this.#isBatchOpen = true;
    queueMicrotask(() => (this.#isBatchOpen = false));
    this.#watchRunningCall();
  }

  /** Starts the worker, which otherwise waits for the first call. */
  async start(): Promise<void> {
    this.#isStarting = true;
    try {
      const worker = this.#build.spawn();
      this.#worker = worker;
      worker.onerror = () => this.#failAll();
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#receive(data);
      worker.postMessage({ module: await this.#build.load() } satisfies ToWorker);
    } catch {
      this.#failAll();
    }
    this.#isStarting = false;
    this.#sendBatch();
  }

  #receive(message: FromWorker): void {
    const [running] = this.#sent;
    if ("progress" in message) {
      if (!running?.signal?.aborted) running?.args.find((arg) => typeof arg === "function")?.(message.progress);
    } else if ("error" in message && message.isFatal) {
      this.#giveUp(new Failure("crashed", message.error));
    } else {
      if ("error" in message) running?.reject(new Failure("refused", message.error));
      else running?.resolve(message.result);
      this.#sent.shift();
      this.#watchRunningCall();
      this.#sendBatch();
    }
  }

  #watchRunningCall(): void {
    const limit = this.#sent[0] ? (this.#sent[0].timeout ?? DEFAULT_TIMEOUT_MS) : Infinity;
    const giveUp = () => this.#giveUp(new Failure("timeout", `This was stopped after ${limit / 1000} seconds.`));
    clearTimeout(this.#timeout);
    if (limit !== Infinity) this.#timeout = setTimeout(giveUp, limit);
    this.#limitAbortedWork();
  }

  #limitAbortedWork(): void {
    if (this.#sent[0]?.signal?.aborted) {
      this.#grace ??= setTimeout(() => this.#giveUp(aborted), GRACE_MS);
    } else {
      clearTimeout(this.#grace);
      this.#grace = undefined;
    }
  }

  /** Fails the running call, and gives the others to a new worker. */
  #giveUp(failure: Failure): void {
    this.#sent.shift()?.reject(failure);
    this.#retireWorker();
    this.#sendBatch();
  }

  #failAll(): void {
    this.#retireWorker();
    for (const call of this.#waiting.splice(0)) call.reject(downloadFailure());
  }

  #retireWorker(): void {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#waiting.unshift(...this.#sent.splice(0));
    this.#watchRunningCall();
  }
}
