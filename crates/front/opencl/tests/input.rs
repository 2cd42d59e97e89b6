//! Text as people really save it, includes, and input at and past the limits.

use ir::{Diagnostic, Module, Sources};
use kernelscope_opencl::{Options, compile};

const STACK_BYTES: usize = if cfg!(debug_assertions) { 32 << 20 } else { 4 << 20 };

fn build(text: &str, flags: &[&str], files: &[(&str, &str)]) -> (Option<Module>, Vec<Diagnostic>) {
    let (mut sources, mut options) = (Sources::default(), Options::default());
    sources.add("folder/main.cl", text);
    let mut flags = flags.iter().map(|flag| flag.to_string());
    while let Some(flag) = flags.next() {
        assert_eq!(options.accept(&flag, &mut flags), Ok(true));
    }
    let includes = |path: &str| files.iter().find(|(name, _)| *name == path).map(|(_, text)| text.to_string());
    let (module, diagnostics) = compile(&mut sources, &options, &includes);
    if let Some(module) = &module {
        ir::verify(module).unwrap();
    }
    (module, diagnostics)
}

fn instructions(text: &str) -> Vec<(ir::Op, ir::Type)> {
    let (module, diagnostics) = build(text, &[], &[]);
    assert_eq!(diagnostics, []);
    let module = module.unwrap();
    module.functions.values().flat_map(|func| func.all_insts().map(|inst| (func.op(inst), func.ty(inst)))).collect()
}

/// The first message, or nothing if it compiles.
fn outcome(text: String) -> String {
    let run = move || build(&text, &[], &[]).1.into_iter().next().map(|first| first.message).unwrap_or_default();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).unwrap().join().unwrap()
}

const CLEAN: &str =
    "#define TWICE(x) \\\n  ((x) + (x))\n// 注释 é 🙂\nkernel void k(global int *p) {\n  *p = TWICE(*p);\n}\n";

#[test]
fn ordinary_files_compile_as_a_clean_one() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace("\\\n", "\\ \r\n"),
        CLEAN.replace("global", "glo\\\r\nbal").replace("// ", "/\\\n/ "),
        format!("\u{feff}{}", CLEAN.trim_end()),
    ];
    for variant in variants {
        assert_eq!(instructions(&variant), instructions(CLEAN), "{variant:?}");
    }
}

#[test]
fn typographic_characters_are_named() {
    for (body, message) in
        [("printf(“a”);", "curly quote “"), ("int a = 1 – 2;", "typographic dash"), ("int a；", "full-width")]
    {
        assert!(outcome(format!("kernel void k() {{ {body} }}")).starts_with(message));
    }
}

#[test]
fn includes_are_sought_beside_their_includer_and_then_on_the_path() {
    let files = [
        ("folder/a.h", "#pragma once\nconstant int a = FIRST;"),
        ("path/a.h", "#error shadowed"),
        ("path/b.h", "#include \"../folder/a.h\"\nconstant int b = a;"),
        ("first.h", "#define FIRST 1"),
    ];
    let (module, diagnostics) = build("#include \"a.h\"\n#include <b.h>", &["-I", "path", "-includefirst.h"], &files);
    assert_eq!((module.map(|module| module.globals.len()), diagnostics), (Some(2), vec![]));
}

fn in_function(body: String) -> String {
    format!("int f(int x, int *p) {{ {body} return x; }}")
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.to_owned(), close.repeat(depth)].concat()
}

#[test]
fn nesting_compiles_up_to_its_limit_and_is_refused_beyond() {
    let shapes: [fn(usize) -> String; 9] = [
        |depth| in_function(nested("(", "x", ")", depth) + ";"),
        |depth| in_function(nested("x || x && x | x ^ x & x == x < x << x + x * (", "x", ")", depth / 2) + ";"),
        |depth| in_function(nested("{", "", "}", depth)),
        |depth| in_function(nested("for (; x;) ", ";", "", depth)),
        |depth| in_function(nested("x ? 1 : ", "2;", "", depth)),
        |depth| in_function(nested("p[", "0", "]", depth) + ";"),
        |depth| in_function(nested("({", "x;", "});", depth / 2)),
        |depth| format!("#define ID(x) x\nconstant int a = {};", nested("ID(", "1", ")", depth.min(1000))),
        |depth| format!("#if {}\n#endif", nested("(", "1", ")", depth)),
    ];
    for shape in shapes {
        assert_eq!(outcome(shape(500)), "");
        assert!(outcome(shape(20_000)).contains("limit"));
    }
}

#[test]
fn long_chains_compile_or_are_refused() {
    assert_eq!(outcome(in_function(nested("x + ", "x;", "", 4000))), "");
    assert_eq!(outcome(in_function(nested("if (x) x--; else ", ";", "", 5000))), "");
    assert!(outcome(in_function(nested("x && ", "x;", "", 20_000))).contains("limit of 4096"));
}

/// The parser builds a tree for all of these before the checker refuses their first part.
#[test]
fn wrong_code_of_any_size_gets_its_first_error() {
    let cases = [
        (nested("void g() {", "", "}", 20_000), "function definition is not allowed here"),
        (format!("x{};", ".a".repeat(100_000)), "member reference base type 'int'"),
        (format!("x{};", "()".repeat(100_000)), "called object type 'int'"),
        (format!("int a{};", "[1]".repeat(100_000)), "the type is nested deeper"),
        ("x = ;".repeat(100_000), "expected expression"),
    ];
    for (body, message) in cases {
        let first = outcome(in_function(body));
        assert!(first.starts_with(message), "{first}");
    }
}

#[test]
fn attributes_with_types_as_arguments_are_not_errors() {
    let hints = "__attribute__((vec_type_hint(float4))) ".repeat(500);
    assert_eq!(outcome(format!("kernel {hints} void k() {{}}")), "");
}

#[test]
fn growth_is_refused() {
    let doubling: String = (1..40).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1)).collect();
    let structs: String = (1..200).map(|level| format!("struct s{level} {{ struct s{} a; }};", level - 1)).collect();
    let texts = [
        format!("#define M0 {}\n{doubling}M39", "; ".repeat(100)),
        format!("struct s0 {{ int a; }}; {structs}"),
        "#include \"main.cl\"".to_owned(),
        "constant int huge[1L << 40] = {0};".to_owned(),
        "constant char large[1 << 30] = {0};".to_owned(),
    ];
    for text in texts {
        assert!(outcome(text).contains("limit"));
    }
}
