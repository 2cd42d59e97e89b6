// The launch as a form. An empty field shows the value that it gets.

import type { Form, LaunchSpec } from "../compiler/index.ts";
import { fill, h, select, setChoices, textInput } from "../dom.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";

const SIZES = [
  ["globalSize", "Global size"],
  ["localSize", "Local size"],
  ["globalOffset", "Offset"],
] as const;

const ARGUMENT_HELP =
  "A list such as 1, 2, 3; zeros, ones, iota or random, with a size as in iota(256); or {x = 1, y = 2}";

const edit = (changes: LaunchSpec) => store.update(({ launch }) => Object.assign(launch, changes));

/** The launch without what belongs to kernels and parameters that are gone. */
export function launchFor({ launch, parameters }: Form): LaunchSpec {
  const stated = store.workspace.launch;
  const isKnown = (key: string) => parameters.some(([name], index) => key === name || key === String(index));
  const args = Object.fromEntries(Object.entries(stated.args ?? {}).filter(([key]) => isKnown(key)));
  return { ...stated, kernel: launch.kernel, args };
}

/** Throws an `Error` that says what is wrong. */
function parseSizes(text: string): number[] {
  if (/^\d{1,3}(,\d{3})+$/.test(text.trim())) {
    throw new Error(`Write ${text.replaceAll(",", "")} for one number, or put × or a space between the dimensions.`);
  }
  const sizes = text.split(/[\s,x×]+/).filter(Boolean);
  const isHexadecimal = /\b0x/.test(text);
  if (isHexadecimal || sizes.length > 3 || !sizes.every((size) => /^(0|[1-9]\d{0,8})$/.test(size))) {
    throw new Error("Write up to three whole numbers in decimal, such as 256 or 64 × 4.");
  }
  return sizes.map(Number);
}

function sizeInput(field: (typeof SIZES)[number][0], label: string): HTMLInputElement {
  const input = textInput(label, "", (text) => {
    let sizes: number[] = [];
    try {
      sizes = parseSizes(text);
      input.setCustomValidity("");
    } catch (error) {
      input.setCustomValidity(`${label} cannot be “${text}”. ${(error as Error).message}`);
    }
    input.ariaInvalid = String(!input.validity.valid);
    edit({ [field]: sizes });
  });
  input.value = store.workspace.launch[field]?.join(" × ") ?? "";
  return input;
}

function argumentInput(name: string): HTMLInputElement {
  const stated = () => store.workspace.launch.args ?? {};
  const input = textInput(`Argument ${name}`, "", (text) => edit({ args: { ...stated(), [name]: text } }));
  return Object.assign(input, { title: ARGUMENT_HELP, value: Object.hasOwn(stated(), name) ? stated()[name] : "" });
}

export function launchForm() {
  const kernels = select("Kernel", [], (kernel) => edit({ kernel }));
  const sizes = SIZES.map(([field, label]) => ({ field, label, input: sizeInput(field, label) }));
  const [fields, parametersChanged] = [h("div", "fields"), changeDetector()];
  let inputs: HTMLInputElement[] = [];
  kernels.hidden = true;

  function show({ kernels: names, launch, parameters }: Form): void {
    setChoices(
      kernels,
      names.map((name) => [name, name]),
      launch.kernel ?? "",
    );
    kernels.hidden = names.length < 2;
    for (const { field, input } of sizes) input.placeholder = launch[field]?.join(" × ") || "0";
    if (parametersChanged(...parameters.flat())) {
      inputs = parameters.map(([name]) => argumentInput(name));
      const label = ([name, type]: [string, string], index: number) =>
        h("label", {}, h("span", {}, h("code", {}, name), ` ${type}`), inputs[index]);
      fill(fields, ...parameters.map(label));
    }
    inputs.forEach((input, index) => {
      input.placeholder = launch.args?.[parameters[index]?.[0] ?? ""] ?? "";
    });
  }

  const grid = h("div", "fields", ...sizes.map(({ label, input }) => h("label", {}, h("span", {}, label), input)));
  /** What is wrong with the sizes as they are typed. Nothing may run until it is fixed. */
  const problem = () => sizes.find(({ input }) => !input.validity.valid)?.input.validationMessage;
  return { kernels, dom: h("div", "launch", grid, fields), show, problem };
}
