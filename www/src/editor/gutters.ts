// What stands beside a listing's lines.

import type { Extension } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";
import { h } from "../dom.ts";

class Label extends GutterMarker {
  readonly text: string;
  /** How much of the gutter its bar fills, from 0 to 1. */
  readonly fullness: number;

  constructor(text: string, fullness = 0) {
    super();
    [this.text, this.fullness] = [text, fullness];
  }

  override eq(other: Label): boolean {
    return other.text === this.text && other.fullness === this.fullness;
  }

  override toDOM(): Node {
    const element = h("div", this.fullness === 1 ? "peak" : "", this.text);
    element.style.setProperty("--fullness", `${this.fullness * 100}%`);
    return element;
  }
}

function labelGutter(className: string, label: (index: number) => Label | null): Extension {
  return gutter({
    class: className,
    lineMarker: (view, { from }) => label(view.state.doc.lineAt(from).number - 1),
    lineMarkerChange: () => true,
  });
}

export function diffGutter(marks: () => string): Extension {
  const signs: Record<string, Label> = { "+": new Label("+"), "-": new Label("−") };
  return labelGutter("diff-gutter", (index) => signs[marks()[index] ?? ""] ?? null);
}

export function pressureGutter(live: () => { counts: number[]; peak: number }): Extension {
  return labelGutter("pressure-gutter", (index) => {
    const count = live().counts[index];
    if (index === 0 && !count) return new Label("live VGPRs");
    return count ? new Label(String(count), count / live().peak) : null;
  });
}
