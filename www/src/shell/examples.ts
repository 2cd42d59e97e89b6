// The gallery's examples, each with the views that show its point.

import type { Workspace } from "../compiler/index.ts";
import { newPane, newWorkspace } from "../state/workspace.ts";

const TEXTS = import.meta.glob<string>("../../examples/*", { query: "?raw", import: "default", eager: true });

export const EXAMPLE_TEXTS = Object.values(TEXTS);

export interface Example {
  title: string;
  lesson: string;
  /** Makes a fresh copy. */
  workspace(): Workspace;
}

function example(title: string, lesson: string, names: string[], rest: Partial<Workspace> = {}): Example {
  const files = names.map((name) => ({ name, text: TEXTS[`../../examples/${name}`] ?? "" }));
  return { title, lesson, workspace: () => structuredClone(newWorkspace(files, rest)) };
}

const resources = (flags = "") => ({ panes: [newPane("amdgpu", { view: "resources", flags })] });

export const FIRST_EXAMPLE = example("SAXPY", "One kernel on all four targets", ["saxpy.cl"]);

export const EXAMPLES: Record<string, Example[]> = {
  Kernels: [
    FIRST_EXAMPLE,
    example("Reduction", "Local memory and barriers", ["reduction.cl"], { tool: "run", launch: { globalSize: [256] } }),
    example("Tiled multiplication", "Reuse through local memory", ["tiled-multiply.cl"], { tool: "run" }),
    example("Histogram", "Local and global atomics", ["histogram.cl"]),
    example("Image filter", "Images and samplers", ["edges.cl"], {
      tool: "run",
      launch: { globalSize: [32, 32], args: { in: "random" } },
    }),
    example("Mandelbrot", "Lanes that leave a loop early", ["mandelbrot.cl"], {
      tool: "run",
      launch: { globalSize: [96, 64] },
      panes: [newPane("amdgpu", { view: "flow" })],
    }),
  ],
  "What the compiler does": [
    example("Divergence", "Scalar jumps and exec masks", ["divergence.cl"], {
      panes: [newPane("amdgpu", { view: "resources" }), newPane("amdgpu", { view: "flow" })],
    }),
    example("Occupancy", "Registers limit the waves in flight", ["occupancy.cl"], resources()),
    example("Spilling", "When the registers run out", ["spilling.cl"], resources("--max-vgprs=24")),
    example("A load disappears", "Find the pass that took it", ["redundant-load.cl"], {
      panes: [newPane("ir", { view: "passes", tracked: "load" })],
    }),
    example("Division", "What each line costs", ["division.cl"], { showsBands: true }),
    example("Two generations", "gfx900 beside gfx1100", ["generations.cl"], {
      panes: [
        newPane("amdgpu", { flags: "--cpu=gfx900" }),
        newPane("amdgpu", { flags: "--cpu=gfx1100" }),
        newPane("amdgpu", { flags: "--cpu=gfx1100", view: "diff", against: 0 }),
      ],
    }),
  ],
  "Where compilers have gone wrong": [
    example("Struct by value", "Two kernels that must differ", ["by-value.cl", "by-pointer.cl"], {
      editors: [0, 1],
      panes: [newPane("hsail"), newPane("hsail", { file: 1 }), newPane("hsail", { file: 1, view: "diff", against: 0 })],
    }),
    example("Same argument name", "A call that is not inlined", ["same-name.cl"]),
    example("SGPR spills", "A pixel shader, in LLVM IR", ["sgpr-spill.ll"], resources("--max-sgprs=32")),
    example("Pointer types", "SPIR-V infers what LLVM forgot", ["pointer-types.ll"], {
      panes: [newPane("spirv", { flags: "--spirv-version=1.5" })],
    }),
    example("Flattened arrays", "An LLVM test, with its checks", ["flatten-arrays.ll"], {
      tool: "check",
      panes: [newPane("ir", { flags: "-O0" })],
    }),
  ],
};
