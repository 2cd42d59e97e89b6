// What the panes and tools have to say about lines of the source, and which line the user points at.

import type { Message } from "../compiler/index.ts";
import { Channel } from "./reactive.ts";

/** A few words at the end of a line. */
export interface Remark {
  file: number;
  line: number;
  tone: "good" | "bad" | "plain";
  text: string;
}

/** Each owner replaces only its own items. */
class Board<Item> {
  readonly changed = new Channel();
  readonly #items = new Map<object, Item[]>();

  set(owner: object, items: Item[]): void {
    if (items.length > 0) this.#items.set(owner, items);
    else if (!this.#items.delete(owner)) return;
    this.changed.send();
  }

  /** Without those that several owners share. */
  all(): Item[] {
    return [...new Map([...this.#items.values()].flat().map((item) => [JSON.stringify(item), item])).values()];
  }
}

export const problems = new Board<Message>();
export const remarks = new Board<Remark>();

export interface SourceLine {
  file: number;
  line: number;
}

export const pointer = {
  at: undefined as SourceLine | undefined,
  moved: new Channel(),
  /** Asks every view but the sender to scroll to the line. */
  revealed: new Channel<[SourceLine, object | undefined]>(),

  point(at?: SourceLine): void {
    if (at?.file === pointer.at?.file && at?.line === pointer.at?.line) return;
    pointer.at = at;
    pointer.moved.send();
  },

  reveal(at: SourceLine, sender?: object): void {
    pointer.point(at);
    pointer.revealed.send(at, sender);
  },

  isAt: (file: number, line: number) => line > 0 && pointer.at?.file === file && pointer.at.line === line,
};
