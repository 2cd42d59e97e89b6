// Marks the uses of the register, id or label that the user points at.

import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { linesInView } from "./lines.ts";

const NAME = /[%$@&!][\w.$]+|\b[sv](?:\d+\b|\[\d+:\d+\])|\.L\w+|\b(?:bb\d+|vcc|exec|m0)(?=\b|_)|^[\w.]+(?=:)/g;
const USE = Decoration.mark({ class: "use" });

export function nameAt(view: EditorView, position: number): string | undefined {
  const { text, from } = view.state.doc.lineAt(position);
  const column = position - from;
  return [...text.matchAll(NAME)].find(({ index, 0: name }) => index <= column && column <= index + name.length)?.[0];
}

/** `v[2:3]` shares a register with `v3`, and the label `loop:` is `%loop` where it is used. */
function overlaps(a: string, b: string): boolean {
  const [left, right] = [a, b].map((name) => /^([sv])\[?(\d+)(?::(\d+))?\]?$/.exec(name));
  if (!left || !right) return a === b || `%${a}` === b || a === `%${b}`;
  const ends = (range: RegExpExecArray) => [Number(range[2]), Number(range[3] ?? range[2])] as const;
  return left[1] === right[1] && ends(left)[0] <= ends(right)[1] && ends(right)[0] <= ends(left)[1];
}

export function markUses(chosen: () => string | undefined): Extension {
  return EditorView.decorations.of((view) => {
    const [builder, wanted] = [new RangeSetBuilder<Decoration>(), chosen()];
    if (wanted === undefined) return Decoration.none;
    for (const { text, from } of linesInView(view)) {
      for (const { index, 0: name } of text.matchAll(NAME)) {
        if (overlaps(name, wanted)) builder.add(from + index, from + index + name.length, USE);
      }
    }
    return builder.finish();
  });
}
