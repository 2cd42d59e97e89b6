// Each pane's latest result, for those who need another pane's: diffs, links and the status line.

import type { Compiled, Failure, Pane } from "../compiler/index.ts";
import { Channel } from "./reactive.ts";

export interface Output {
  compiled?: Compiled;
  failure?: Failure;
}

export const outputs = {
  latest: new WeakMap<Pane, Output>(),
  /** Settles when the pane's compilation in progress ends. */
  pending: new WeakMap<Pane, Promise<unknown>>(),
  changed: new Channel<[Pane]>(),
  /** A pane shows its latest result. */
  drawn: new Channel(),

  async settled(pane: Pane): Promise<Output> {
    await outputs.pending.get(pane);
    return outputs.latest.get(pane) ?? {};
  },
};

/** What went wrong, as the command line would say it. */
export function errorText({ compiled, failure }: Output): string {
  const messages = [...(compiled?.diagnostics ?? []), ...(compiled?.refusal ? [compiled.refusal] : [])];
  return failure?.message ?? messages.map((message) => message.rendered).join("");
}
