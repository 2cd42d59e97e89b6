// The messages between a client and its worker.

/** Stands in a call's arguments for its progress listener, since a function cannot be sent. */
export const LISTENER = "\0listener";

export type ToWorker = { module: WebAssembly.Module } | { name: string; args: unknown[] };

export type FromWorker = { result: unknown } | { progress: number } | { error: string; isFatal: boolean };

/** Whether the instance that threw this must not be used again. */
export const isFatal = (error: Error) => error.constructor !== Error || error.message.startsWith("panicked");
