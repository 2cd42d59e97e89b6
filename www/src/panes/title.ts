import type { Pane } from "../compiler/index.ts";
import { outputs } from "../state/outputs.ts";
import { store } from "../state/store.ts";
import { TARGET_NAMES } from "../state/workspace.ts";

/** The target, and what tells this pane from others with the same target. */
export function paneTitle(pane: Pane): string {
  const { panes, files } = store.workspace;
  const twins = panes.filter((other) => other !== pane && other.target === pane.target);
  const differsIn = (field: "file" | "flags" | "view") => twins.some((twin) => twin[field] !== pane[field]);
  const processor = pane.target === "amdgpu" && outputs.latest.get(pane)?.compiled?.processor;
  const parts = [
    TARGET_NAMES[pane.target],
    differsIn("flags") && (processor || pane.flags),
    differsIn("file") && files[pane.file]?.name,
    pane.view !== "code" && pane.view,
  ];
  return parts.filter(Boolean).join(" ");
}
