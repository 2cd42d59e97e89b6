// The one workspace that the page shows. Views change it through `update`, and redraw when `changed` fires.

import type { Workspace } from "../compiler/index.ts";
import { Channel } from "./reactive.ts";
import { newWorkspace } from "./workspace.ts";

export const store = {
  workspace: newWorkspace([{ name: "kernel.cl", text: "" }]),
  changed: new Channel(),
  /** The user changed this workspace. */
  edited: new Channel(),
  /** Another workspace is about to take this one's place. */
  leaving: new Channel(),

  update(change: (workspace: Workspace) => void): void {
    change(store.workspace);
    store.edited.send();
    store.changed.send();
  },

  open(workspace: Workspace): void {
    store.leaving.send();
    store.workspace = workspace;
    store.changed.send();
  },

  /** Calls `draw` now, and after each change. */
  watch(draw: (workspace: Workspace) => void, until?: AbortSignal): void {
    store.changed.listen(() => draw(store.workspace), until);
    draw(store.workspace);
  },
};
