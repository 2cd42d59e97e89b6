// What an example says above its output: that it is waiting, or a message, with a button for what the reader can do.

import { Failure } from "../compiler/client.ts";
import { button, h, sentence } from "../dom.ts";

export class Status {
  readonly element = h("div", "status");
  readonly #text = h("pre", { className: "messages", role: "status" });
  readonly #button = button("", () => this.#action?.(), "action");
  #action?: () => void;

  constructor() {
    this.element.append(this.#text, this.#button);
    this.show("");
  }

  show(text: string, tone: "waiting" | "warning" | "error" | "failure" = "error"): void {
    this.#text.textContent = text.trimEnd();
    this.element.className = `status ${tone}`;
    this.#button.hidden = true;
  }

  offer(label: string, action: () => void): void {
    Object.assign(this.#button, { textContent: label, hidden: false });
    this.#action = action;
  }

  /** A request that the compiler refused would fail again, but anything else is worth another try. */
  showFailure(failure: unknown, retry: () => void): void {
    this.show(sentence((failure as Error).message), "failure");
    if (!(failure instanceof Failure && failure.kind === "refused")) this.offer("Try again", retry);
  }
}
