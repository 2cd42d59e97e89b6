// The little that the views need to follow the state.

export class Channel<Args extends unknown[] = []> {
  readonly #listeners = new Set<(...args: Args) => void>();

  listen(listener: (...args: Args) => void, until?: AbortSignal): void {
    this.#listeners.add(listener);
    until?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  send(...args: Args): void {
    for (const listener of this.#listeners) listener(...args);
  }
}

/** Gives a function that says whether its arguments differ from those of the call before. */
export function changeDetector(): (...values: unknown[]) => boolean {
  let last: unknown[] | undefined;
  return (...values) => {
    const isSame = last?.length === values.length && last.every((value, index) => value === values[index]);
    last = values;
    return !isSame;
  };
}

/** Gives a function that aborts the signal that it gave last, and gives a new one. */
export function superseder(until?: AbortSignal): () => AbortSignal {
  let controller = new AbortController();
  until?.addEventListener("abort", () => controller.abort());
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
