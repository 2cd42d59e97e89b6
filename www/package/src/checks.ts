// Checks what JavaScript callers pass, so that a mistake is named in the API's own terms.

const TARGETS = ["hsail", "amdgpu", "spirv", "dxil", "ir"];
const MODES = ["interpreter", "simulator", "compare"];

interface Rule {
  wanted: string;
  holds(value: unknown): boolean;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Map);
const isCount = (value: unknown) => Number.isInteger(value) && (value as number) >= 0 && (value as number) < 2 ** 32;

const text: Rule = { wanted: "a string", holds: (value) => typeof value === "string" };
const oneOf = (names: string[]): Rule => ({
  wanted: `one of ${names.join(", ")}`,
  holds: (value) => names.includes(value as string),
});
const texts: Rule = {
  wanted: "an object whose values are strings",
  holds: (value) => isRecord(value) && Object.values(value).every(text.holds),
};
const sizes: Rule = {
  wanted: "an array of up to three whole numbers",
  holds: (value) => Array.isArray(value) && value.length <= 3 && value.every(isCount),
};

const RULES: Record<string, Rule> = {
  name: text,
  flags: text,
  includes: texts,
  target: oneOf(TARGETS),
  hideDirectives: { wanted: "true or false", holds: (value) => typeof value === "boolean" },
  kernel: text,
  globalSize: sizes,
  localSize: sizes,
  globalOffset: sizes,
  args: texts,
  mode: oneOf(MODES),
  targets: {
    wanted: `an array of ${TARGETS.join(", ")}`,
    holds: (value) => Array.isArray(value) && value.every(oneOf(TARGETS).holds),
  },
  note: text,
};

function check(name: string, value: unknown, { wanted, holds }: Rule): void {
  if (holds(value)) return;
  const given = JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}n` : part)) ?? typeof value;
  throw new TypeError(`${name} must be ${wanted}, not ${given.slice(0, 60)}`);
}

/** Each property is a parameter that takes a string. */
export function checkTexts(parameters: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(parameters)) check(name, value, text);
}

export function checkOptions(options: object): void {
  check("options", options, { wanted: "an object", holds: isRecord });
  for (const [name, rule] of Object.entries(RULES)) {
    const value = (options as Record<string, unknown>)[name];
    if (value !== undefined) check(name, value, rule);
  }
}
