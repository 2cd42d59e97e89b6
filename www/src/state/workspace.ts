// Makes and edits workspaces, keeping their indices true.

import type { File, Pane, Place, Request, Target, Workspace } from "../compiler/index.ts";

export const MAX_PANES = 9;

export const TARGET_NAMES: Record<Target, string> = {
  hsail: "HSAIL",
  amdgpu: "AMDGPU",
  spirv: "SPIR-V",
  dxil: "DXIL",
  ir: "LLVM IR",
};

export const newPane = (target: Target, rest: Partial<Pane> = {}): Pane => ({
  view: "code",
  file: 0,
  flags: "",
  target,
  ...rest,
});

export function newWorkspace(files: File[], rest: Partial<Workspace> = {}): Workspace {
  return {
    compiler: "",
    note: "",
    flags: "",
    showsDirectives: false,
    showsBands: false,
    editors: [0],
    launch: {},
    runMode: "interpreter",
    dividers: [],
    panes: [newPane("hsail"), newPane("amdgpu"), newPane("spirv"), newPane("dxil")],
    files,
    ...rest,
  };
}

export function requestFor(workspace: Workspace, pane: Pane): Request {
  return {
    files: workspace.files,
    file: pane.file,
    target: pane.target,
    flags: `${workspace.flags} ${pane.flags}`.trim(),
    hidesDirectives: !workspace.showsDirectives,
  };
}

/** All that a request's result depends on, for a change detector. */
export const inputsOf = ({ files, ...rest }: Request): unknown[] => [
  ...files.flatMap((file) => [file.name, file.text]),
  ...Object.values(rest),
];

/** An included file's place has the path by which it was asked for. */
export const isIn = (place?: Place, file?: File) => `/${place?.file}`.endsWith(`/${file?.name}`) && place !== undefined;

export const isHeader = (file?: File) => /\.(h|hpp|inc|clh)$/i.test(file?.name ?? "");
export const isAssembly = (file?: File) => /\.(s|asm)$/i.test(file?.name ?? "");

/** The request for the source in the first editor, with the flags of its pane for this target if it has one. */
export function mainRequest(workspace: Workspace, target: Target): Request {
  const [open = 0] = workspace.editors;
  const file = isHeader(workspace.files[open]) ? (workspace.panes[0]?.file ?? open) : open;
  const pane = workspace.panes.find((pane) => pane.target === target && pane.file === file);
  return requestFor(workspace, pane ?? newPane(target, { file }));
}

/** Panes follow the editor to another source, but not to a header or to assembly. */
export function showFile(workspace: Workspace, editor: number, file: number): void {
  const beside = workspace.editors[1 - editor];
  if (file === beside) return;
  if (!isHeader(workspace.files[file]) && !isAssembly(workspace.files[file])) {
    const left = workspace.editors[editor];
    const follows = (pane: Pane) => pane.file === left || !workspace.editors.includes(pane.file);
    for (const pane of workspace.panes.filter(follows)) pane.file = file;
  }
  workspace.editors[editor] = file;
  workspace.selection = undefined;
}

export function addFile(workspace: Workspace, name: string, text: string): number {
  let unique = name;
  for (let number = 2; workspace.files.some((file) => file.name === unique); number++) {
    unique = name.replace(/(\.[^.]*)?$/, `-${number}$1`);
  }
  return workspace.files.push({ name: unique, text }) - 1;
}

export function removeFile(workspace: Workspace, removed: number): void {
  workspace.files.splice(removed, 1);
  const shifted = (file: number) => (file > removed ? file - 1 : file);
  const others = workspace.editors.filter((file) => file !== removed).map(shifted);
  const [fallback = 0] = others;
  workspace.editors = others.length > 0 ? others : [fallback];
  for (const pane of workspace.panes) pane.file = pane.file === removed ? fallback : shifted(pane.file);
}

export function removePane(workspace: Workspace, removed: number): void {
  workspace.panes.splice(removed, 1);
  workspace.maximized = undefined;
  for (const pane of workspace.panes) {
    if (pane.against === removed) pane.against = undefined;
    else if (pane.against !== undefined && pane.against > removed) pane.against--;
  }
}

/** Takes out the flags that match, and adds another. */
export function withFlag(flags: string, pattern: RegExp, replacement: string): string {
  return `${flags.replace(new RegExp(`(^|\\s+)(${pattern.source})(?=\\s|$)`, "g"), "")} ${replacement}`.trim();
}
