// Makes and edits workspaces, keeping their indices true.

import type { File, Pane, Place, Request, Target, Workspace } from "../compiler/index.ts";

export const MAX_PANES = 9;
const PANES_FOR_SECOND_SOURCE = 2;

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
export const isSource = (file?: File) => !isHeader(file) && !isAssembly(file);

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
  if (isSource(workspace.files[file])) {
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
  const { files } = workspace;
  files.splice(removed, 1);
  const shifted = (file: number) => (file > removed ? file - 1 : file);
  const stillShown = (shown: number[]) => shown.filter((file) => file !== removed).map(shifted);
  const editors = stillShown(workspace.editors);
  const compiled = stillShown(workspace.panes.map((pane) => pane.file));
  const fallback = [...editors, ...compiled, ...files.keys()].find((file) => isSource(files[file])) ?? 0;
  workspace.editors = editors.length > 0 ? editors : [fallback];
  for (const pane of workspace.panes) pane.file = pane.file === removed ? fallback : shifted(pane.file);
}

/** Opens another source, or else a copy of this one, and adds panes for it. Those that are there stay. */
export function openBeside(workspace: Workspace): void {
  const { files, panes } = workspace;
  const [open = 0] = workspace.editors;
  const { name = "", text = "" } = files[open] ?? {};
  const other = files.findIndex((file, index) => index !== open && !isHeader(file));
  const file = other >= 0 ? other : addFile(workspace, name, text);
  workspace.editors = [open, file];
  if (!isSource(files[file]) || panes.some((pane) => pane.file === file)) return;
  const twins = panes.slice(0, Math.min(PANES_FOR_SECOND_SOURCE, MAX_PANES - panes.length));
  panes.push(...twins.map((pane) => ({ ...pane, file })));
  workspace.maximized = undefined;
}

/** The second source stays as a tab. Its panes go, where the first source has one with the same target and flags. */
export function closeBeside(workspace: Workspace): void {
  const second = workspace.editors.splice(1)[0];
  const others = workspace.panes.filter((pane) => pane.file !== second);
  const hasTwin = (pane: Pane) => others.some(({ target, flags }) => target === pane.target && flags === pane.flags);
  for (const pane of workspace.panes.filter((pane) => pane.file === second && hasTwin(pane))) {
    removePane(workspace, workspace.panes.indexOf(pane));
  }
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
