// What a pane's frame and its view expect of each other.

import type { Compiled, Failure, Pane, Request } from "../compiler/index.ts";
import { dimmer, sentence } from "../dom.ts";

export interface PaneView {
  dom: HTMLElement;
  /** Called after each compilation that gave code, and after each change of the workspace. */
  update(compiled: Compiled, request: Request): void;
  /** Called instead while the source has an error. The frame dims the view, but not what it shows elsewhere. */
  withdraw?(): void;
}

/** `closed` aborts when the view is taken away. */
export type ViewFactory = (pane: Pane, closed: AbortSignal) => PaneView;

/** Shows why a call failed, unless a newer one superseded it. */
export const showFailureIn = (element: HTMLElement) => (failure: Failure) => {
  if (failure.kind !== "aborted") element.textContent = sentence(failure.message);
};

/**
 * Gives a function that redraws `content` with the result of a call. The content is dimmed until then, and stays so
 * if the call fails, which `status` then explains.
 */
export function redrawer(content: HTMLElement, status: HTMLElement) {
  const dim = dimmer(content);
  return <Result>(call: Promise<Result>, draw: (result: Result) => void): void => {
    dim(true);
    call.then((result) => {
      dim(false);
      draw(result);
    }, showFailureIn(status));
  };
}

/** The function that every view of a pane shows: the one that the user chose, or else the first kernel. */
export function chosenFunction<Item extends { function: string; isEntryPoint: boolean }>(pane: Pane, all: Item[]) {
  return all.find((one) => one.function === pane.function) ?? all.find((one) => one.isEntryPoint) ?? all[0];
}
