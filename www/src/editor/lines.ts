// Line-by-line behaviour that sources and listings share. Only lines in view cost anything.

import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { BAND_COUNT } from "./theme.ts";

export function* linesInView({ state, viewport }: EditorView) {
  const last = state.doc.lineAt(viewport.to).number;
  for (let number = state.doc.lineAt(viewport.from).number; number <= last; number++) yield state.doc.line(number);
}

export interface LineLook {
  classes: (string | false | undefined)[];
  remark?: string;
}

/** `look` is asked again on each update, so an empty transaction redraws. */
export function lineLooks(look: (line: number) => LineLook): Extension {
  return EditorView.decorations.of((view) => {
    const builder = new RangeSetBuilder<Decoration>();
    for (const { from, number } of linesInView(view)) {
      const { classes, remark } = look(number);
      const attributes = { class: classes.filter(Boolean).join(" "), ...(remark && { "data-remark": remark }) };
      if (attributes.class) builder.add(from, from, Decoration.line({ attributes }));
    }
    return builder.finish();
  });
}

export const bandOf = (sourceLine: number) => `band-${sourceLine % BAND_COUNT}`;

export interface PointerListener {
  /** The mouse is over this place, or has left. */
  hover(position?: number): void;
  /** The user put the caret here. */
  choose(position: number): void;
}

export function followPointer(listener: PointerListener): Extension {
  return [
    EditorView.domEventObservers({
      mousemove(event, view) {
        const isBelowText = event.clientY - view.documentTop > view.lineBlockAt(view.state.doc.length).bottom;
        listener.hover(isBelowText ? undefined : view.posAtCoords({ x: event.clientX, y: event.clientY }, false));
      },
      mouseleave: () => listener.hover(),
    }),
    EditorView.updateListener.of(({ transactions, state }) => {
      if (transactions.some((change) => change.isUserEvent("select"))) listener.choose(state.selection.main.head);
    }),
  ];
}

/** Scrolls to the first of some lines, unless one of them can be seen. */
export function revealLines(view: EditorView, lines: number[]): void {
  const { doc } = view.state;
  const starts = lines.filter((line) => line >= 1 && line <= doc.lines).map((line) => doc.line(line).from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const canBeSeen = (start: number) => {
    const { top, bottom } = view.lineBlockAt(start);
    return top >= scrollTop - view.documentPadding.top && bottom < scrollTop + clientHeight;
  };
  if (starts[0] === undefined || starts.some(canBeSeen)) return;
  view.dispatch({ effects: EditorView.scrollIntoView(starts[0], { y: "center" }) });
}

/** The smallest one change between two texts, which keeps the scroll position and the caret. */
export function changeBetween(before: string, after: string) {
  const limit = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < limit && before[head] === after[head]) head++;
  while (tail < limit - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

const MAX_COMPARED_LINES = 400;

/** The same in pieces, leaving out the lines that stay in their place, which then need no new layout. */
export function lineChangesBetween(before: string, after: string) {
  const whole = changeBetween(before, after);
  const olds = before.slice(whole.from, whole.to).split("\n", MAX_COMPARED_LINES);
  const news = whole.insert.split("\n", MAX_COMPARED_LINES);
  const changes: (typeof whole)[] = [];
  let [from, taken] = [whole.from, 0];
  for (let index = 0; index < Math.min(olds.length, news.length) - 1; index++) {
    const [old = "", insert = ""] = [olds[index], news[index]];
    if (old !== insert) changes.push({ from, to: from + old.length, insert });
    [from, taken] = [from + old.length + 1, taken + insert.length + 1];
  }
  return [...changes, { from, to: whole.to, insert: whole.insert.slice(taken) }];
}
