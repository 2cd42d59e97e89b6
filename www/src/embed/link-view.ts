// What an element with a link shows until the compiler has opened it: its plain code, if it has any, and why it waits.

import { h } from "../dom.ts";
import { Listing, sourceSyntax } from "./listing.ts";
import { fromLink, type Setup } from "./setup.ts";
import { Status } from "./status.ts";

export class LinkView {
  readonly element = h("div", "view");
  readonly #status = new Status();
  readonly #url: string;
  readonly #onOpen: (setup: Setup) => void;

  constructor(url: string, plainCode: string, onOpen: (setup: Setup) => void) {
    this.#url = url;
    this.#onOpen = onOpen;
    const listing = new Listing();
    listing.show(plainCode, sourceSyntax(plainCode));
    if (plainCode) this.element.append(h("div", "source", listing.element));
    this.element.append(h("div", { className: "output", role: "region", ariaLabel: "Output" }, this.#status.element));
  }

  async refresh(): Promise<void> {
    this.#status.show("Loading the example…", "waiting");
    try {
      this.#onOpen(await fromLink(this.#url));
    } catch (failure) {
      this.#status.showFailure(failure, () => this.refresh());
    }
  }
}
