// The controls of work that can take long: a button that starts it and then stops it, progress, and a status.

import type { CallOptions } from "../compiler/client.ts";
import { Failure } from "../compiler/index.ts";
import { h, onFirstClick, sentence } from "../dom.ts";
import { superseder } from "../state/reactive.ts";

/** Work that follows an edit or a link, and not a click, gets no longer than this. */
const UNASKED_TIMEOUT_MS = 1500;

export class Job {
  readonly button: HTMLButtonElement;
  readonly progress = h("progress", { ariaLabel: "Progress", hidden: true });
  readonly status = h("p", { className: "status", role: "status" });
  readonly #label: string;
  readonly #work: (options: CallOptions) => Promise<void>;
  readonly #supersede: () => AbortSignal;

  constructor(label: string, closed: AbortSignal, work: (options: CallOptions) => Promise<void>) {
    [this.#label, this.#work, this.#supersede] = [label, work, superseder(closed)];
    const onclick = onFirstClick(() => (this.progress.hidden ? this.start(true) : this.#stop()));
    this.button = h("button", { type: "button", className: "primary", onclick }, label);
  }

  readonly showProgress = (done: number): void => {
    this.progress.value = done;
  };

  say(text: string, tone: "good" | "bad" | "muted" = "muted"): void {
    this.status.textContent = text;
    this.status.className = `status ${tone}`;
  }

  async start(isAsked: boolean): Promise<void> {
    const signal = this.#supersede();
    this.#setBusy(isAsked);
    try {
      await this.#work({ signal, timeout: isAsked ? Infinity : UNASKED_TIMEOUT_MS });
    } catch (failure) {
      if (!(failure instanceof Failure)) throw failure;
      if (failure.kind === "timeout" && !isAsked) this.say(`This takes a while. Press “${this.#label}” to start it.`);
      else if (failure.kind !== "aborted") this.say(sentence(failure.message), "bad");
    }
    if (!signal.aborted) this.#setBusy(false);
  }

  #stop(): void {
    this.#supersede();
    this.#setBusy(false);
    this.say("Stopped.");
  }

  #setBusy(isBusy: boolean): void {
    this.button.textContent = isBusy ? "Stop" : this.#label;
    this.progress.hidden = !isBusy;
    this.progress.removeAttribute("value");
  }
}
