// Splits lines into tokens for colouring. It knows nothing of the editor, so static pages can use it too.

export type Syntax = "openCl" | "llvmIr" | "assembly" | "hsail" | "spirv";
export type TokenKind = "comment" | "keyword" | "type" | "number" | "string" | "name" | "label" | "meta" | "call";

/** The first rule that matches at a place wins. */
type Rule = [RegExp, TokenKind | null];

const words = (list: string) => new RegExp(`(?:${list.replaceAll(" ", "|")})\\b`, "y");

const STRING: Rule = [/"(?:[^"\\]|\\.)*"?/y, "string"];
const NUMBER: Rule = [/\.?\d(?:[eE][-+]|[\w.])*/y, "number"];
const WORD: Rule = [/[\w.$]+|\s+/y, null];

const RULES: Record<Syntax, Rule[]> = {
  openCl: [
    [/\/\/.*|\/\*.*?(?:\*\/|$)/y, "comment"],
    [/#\s*\w+/y, "meta"],
    STRING,
    [/'(?:[^'\\]|\\.)+'/y, "string"],
    NUMBER,
    [words("(?:__)?(?:kernel global local constant private generic read_only write_only read_write)"), "keyword"],
    [words("if else for while do switch case default break continue return goto sizeof __attribute__"), "keyword"],
    [words("typedef struct union enum const volatile restrict static inline extern"), "keyword"],
    [words("(?:u?(?:char short int long) half float double)(?:2 3 4 8 16)? void bool (?:un)?signed \\w+_t"), "type"],
    [words("true false NULL [A-Z][A-Z\\d_]+"), "number"],
    [/\w+(?=\s*\()/y, "call"],
    [/\w+|\s+/y, null],
  ],
  llvmIr: [
    [/;.*/y, "comment"],
    STRING,
    [/^[\w.$-]+:|(?<=label )%[\w.$-]+/y, "label"],
    [/%(?:dx\.types|struct)\.[\w.]+/y, "type"],
    [/%[\w.$-]+/y, "name"],
    [/@[\w.$-]+/y, "call"],
    [/[!#][\w.]*/y, "meta"],
    NUMBER,
    [words("i\\d+ half float double void ptr label addrspace"), "type"],
    [words("true false null undef poison zeroinitializer"), "number"],
    [/(?<=^\s{0,16}|= (?:tail )?)[a-z_]+\b/y, "keyword"],
    WORD,
  ],
  assembly: [
    [/;.*|\/\/.*/y, "comment"],
    STRING,
    [/^[\w.$]+:|\.L[\w.$]+|bb\d+\b/y, "label"],
    [/(?<=^\s{0,16})\.\w+/y, "meta"],
    [/%[\w.]+|[sva](?:\d+\b|\[\d+:\d+\])|(?:vcc|exec)(?:_lo|_hi)?\b|(?:m0|scc)\b/y, "name"],
    [/(?<=^\s{0,16}|= |:: )[a-z]\w+/y, "keyword"],
    NUMBER,
    WORD,
  ],
  hsail: [
    [/\/\/.*/y, "comment"],
    STRING,
    [/@[\w.$]+/y, "label"],
    [/&[\w.$]+/y, "call"],
    [/[$%][\w.$]+/y, "name"],
    [/(?<=^\s{0,16})[a-z](?:\w|\(\w+\))*|kernel\b|function\b/y, "keyword"],
    NUMBER,
    WORD,
  ],
  spirv: [
    [/;.*/y, "comment"],
    STRING,
    [/%\w+(?= = OpLabel)/y, "label"],
    [/%(?:_\w+|(?:v\d+)?(?:u(?:char|short|int|long)|half|float|double|bool|void)\b)/y, "type"],
    [/%(?:(?:u(?:char|short|int|long)|half|float|double)_n?\d\w*|true\b|false\b)/y, "number"],
    [/%\w+/y, "name"],
    [/Op\w+/y, "keyword"],
    NUMBER,
    WORD,
  ],
};

/** The kind of the token that starts at `start`, and where it ends. */
export function tokenAt(syntax: Syntax, line: string, start: number): [TokenKind | null, number] {
  for (const [pattern, kind] of RULES[syntax]) {
    pattern.lastIndex = start;
    if (pattern.test(line)) return [kind, pattern.lastIndex];
  }
  return [null, start + 1];
}

/** A stage of any pipeline can still be IR, so its text decides. */
export function syntaxOf(target: string, text: string): Syntax {
  if (/^define |^ {2}%\S+ = (?:load|add|call|getelementptr|phi) /m.test(text)) return "llvmIr";
  return target === "amdgpu" ? "assembly" : target === "hsail" || target === "spirv" ? target : "llvmIr";
}
