// Tells drafts apart. Most start as an example and keep its file's name, so that name says little.

import type { Workspace } from "../compiler/index.ts";
import { isSource } from "../state/workspace.ts";
import { EXAMPLE_TEXTS } from "./examples.ts";

const KERNEL_NAME = /\b(?:__)?kernel\b[^;{]*?\bvoid\s+(?!__attribute__)(\w+)|^define [^@\n]*@([\w.$]+)/gm;
const MAX_NAMES = 3;
const MAX_EXCERPT = 80;
/** A draft can hold megabytes, and the list shows all drafts at once. */
const MAX_SEARCHED = 20_000;

/** The names of the draft's kernels, or else of its file, and the first line that the user wrote. */
export function describeDraft({ files, note }: Workspace): { name: string; excerpt: string } {
  const startOf = (text: string) => text.slice(0, MAX_SEARCHED);
  const linesOf = (text: string) => text.split("\n").map((line) => line.trim());
  const exampleLines = new Set(EXAMPLE_TEXTS.flatMap(linesOf));
  const isOwn = (line: string) => line !== "" && !exampleLines.has(line);
  const edited = files.filter(({ text }) => !EXAMPLE_TEXTS.includes(text));
  const kernels = edited
    .filter(isSource)
    .flatMap(({ text }) => [...startOf(text).matchAll(KERNEL_NAME)].map((found) => found[1] ?? found[2]));
  const name = [...new Set(kernels)].slice(0, MAX_NAMES).join(", ") || (edited[0] ?? files[0])?.name;
  const excerpt = [note, ...edited.map(({ text }) => startOf(text))].flatMap(linesOf).find(isOwn) ?? "";
  return { name: name ?? "", excerpt: excerpt.length > MAX_EXCERPT ? `${excerpt.slice(0, MAX_EXCERPT)}…` : excerpt };
}
