// The package's API. A mistake in a kernel is a diagnostic; a request that makes no sense rejects.

import type { LaunchSpec, Message, RunMode, RunResult, Target, Workspace } from "../../pkg/kernelscope-tools.js";
import { newPane, newWorkspace } from "../../src/state/workspace.ts";
import { checkOptions, checkTexts } from "./checks.ts";
import { type Compiler, call, load } from "./instance.ts";

export type { Message, RunMode, RunResult, Target, Workspace };

export interface SourceOptions {
  /** What diagnostics and the playground call the source. */
  name?: string;
  /** As on the command line, such as `-O0 -DN=4 --cpu gfx1100`. */
  flags?: string;
  /** The text of each header, by its name. */
  includes?: Record<string, string>;
}

export interface CompileOptions extends SourceOptions {
  /** The default is `amdgpu`. */
  target?: Target;
  /** Leave directives and metadata out, as the playground does. */
  hideDirectives?: boolean;
}

export interface Compiled {
  /** Missing after an error. */
  code?: string;
  /** For each line of the code, the source's line that it comes from, or 0. */
  origins: number[];
  diagnostics: Message[];
}

export interface RunOptions extends SourceOptions, Partial<LaunchSpec> {
  /** The default is `interpreter`. */
  mode?: RunMode;
}

export interface LinkOptions extends SourceOptions {
  /** With none, the link shows the playground's usual four. */
  targets?: Target[];
  note?: string;
}

/** Of one buffer. More numbers than this, as text, would not fit in WebAssembly's memory. */
const MAX_VALUES = 1 << 24;

async function withCompiler<Result>(work: (compiler: Compiler) => Result): Promise<Result> {
  await load();
  return call(work);
}

function filesOf(text: string, { name = "source", includes = {} }: SourceOptions) {
  return [{ name, text }, ...Object.entries(includes).map(([name, text]) => ({ name, text }))];
}

/** Compiles OpenCL C or LLVM IR for one target. Calls in a row on one source share the front end's work. */
export async function compile(source: string, options: CompileOptions = {}): Promise<Compiled> {
  checkTexts({ source });
  checkOptions(options);
  const { target = "amdgpu", flags = "", hideDirectives: hidesDirectives = false } = options;
  return withCompiler((compiler) => {
    const files = filesOf(source, options);
    const { code, diagnostics, refusal } = compiler.compile({ files, target, flags, hidesDirectives });
    return { code: code?.text, origins: code?.origins ?? [], diagnostics: diagnostics.concat(refusal ?? []) };
  });
}

/** Runs a kernel with no GPU. What the launch leaves out follows from the kernel's signature. */
export async function run(source: string, options: RunOptions = {}): Promise<RunResult> {
  checkTexts({ source });
  checkOptions(options);
  const { flags = "", mode = "interpreter", kernel, args = {} } = options;
  const { globalSize = [], localSize = [], globalOffset = [] } = options;
  const launch = { kernel, globalSize, localSize, globalOffset, args };
  const request = { files: filesOf(source, options), target: "amdgpu", flags } as const;
  const result = await withCompiler((compiler) =>
    compiler.run({ source: request, launch, mode, maxValues: MAX_VALUES }),
  );
  const cut = result.buffers.find(({ values, length, columns }) => values.length < length * columns.length);
  if (cut) throw new RangeError(`the buffer '${cut.name}' has more numbers than the limit of ${MAX_VALUES}`);
  return result;
}

/** A link that opens the source in the playground at `site`. */
export async function makeLink(site: string, source: string, options: LinkOptions = {}): Promise<string> {
  checkTexts({ site, source });
  checkOptions(options);
  const { flags = "", note = "", targets } = options;
  const panes = targets?.length ? { panes: targets.map((target) => newPane(target)) } : {};
  return withCompiler((compiler) =>
    compiler.makeLink(site, newWorkspace(filesOf(source, options), { flags, note, ...panes })),
  );
}

export async function openLink(url: string): Promise<Workspace> {
  checkTexts({ url });
  return withCompiler((compiler) => compiler.openLink(url));
}
