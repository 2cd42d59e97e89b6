// What a pane's frame and its view expect of each other.

import type { Compiled, Failure, Pane, Request } from "../compiler/index.ts";
import { sentence } from "../dom.ts";

export interface PaneView {
  dom: HTMLElement;
  /** Called after each compilation that gave code, and after each change of the workspace. */
  update(compiled: Compiled, request: Request): void;
}

/** `closed` aborts when the view is taken away. */
export type ViewFactory = (pane: Pane, closed: AbortSignal) => PaneView;

/** Shows why a call failed, unless a newer one superseded it. */
export const showFailureIn = (element: HTMLElement) => (failure: Failure) => {
  if (failure.kind !== "aborted") element.textContent = sentence(failure.message);
};
