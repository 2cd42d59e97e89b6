//! Compiles the library's routines when they are first used, and inlines them.

use std::cell::RefCell;
use std::rc::Rc;

use builtins::{Scalar, Term};
use ir::{Global, GlobalData, Module, Op, Operands, Sources, Span, Type};
use passes::{Driver, Settings};
use rustc_hash::FxHashMap;

use crate::source::{PRELUDE, Paragraphs};

thread_local! {
    static PARAGRAPHS: Paragraphs = Paragraphs::new();
    /// Each module has one function. The key is the routine's name, after the definitions that it is compiled with.
    static COMPILED: RefCell<FxHashMap<String, Rc<Module>>> = RefCell::default();
}

/// Integers count as signed.
pub(crate) fn scalar_of(ty: Type) -> Scalar {
    let float = [Scalar::Half, Scalar::Float, Scalar::Double].into_iter().find(|scalar| scalar.ir() == ty);
    float.unwrap_or(Scalar::integer(ty.bits(), true))
}

/// Builds the body of a routine whose `T` is `scalar`. `definitions` are the other macros that it needs.
pub(crate) fn inline<'e>(
    name: &str,
    scalar: Scalar,
    mut definitions: String,
    args: &[Term<'e>],
    result: Type,
    module: &mut Module,
) -> Term<'e> {
    definitions += &format!("typedef {} T;\n#define DOUBLE {}\n", scalar.name(), u8::from(scalar == Scalar::Double));
    let routine = COMPILED.with_borrow_mut(|compiled| {
        let build = || Rc::new(compile(program(name, scalar, &definitions, args, result)));
        compiled.entry(definitions.clone() + name).or_insert_with(build).clone()
    });
    let mut callee = std::borrow::Cow::Borrowed(routine.functions.values().next().expect("a routine has a function"));
    if !routine.globals.is_empty() {
        callee.to_mut().map_ops(|op| import(op, &routine, module));
    }
    let (emitter, values): (_, Operands) = (args[0].emitter, args.iter().map(|arg| arg.value).collect());
    let value = passes::inline_call(&mut emitter.builder(), &callee, &values, &module.types);
    emitter.term(value.expect("a routine gives a value"))
}

/// The routine, with a function that exports it.
fn program(name: &str, scalar: Scalar, definitions: &str, args: &[Term<'_>], result: Type) -> String {
    let spell = |ty: Type| match ty {
        Type::Ptr(_) => "local T *",
        _ if ty == scalar.ir() => "T",
        _ => "int",
    };
    let params: Vec<String> = args.iter().zip('a'..).map(|(arg, name)| format!("{} {name}", spell(arg.ty()))).collect();
    let mut text = [definitions, PRELUDE].concat();
    PARAGRAPHS.with(|paragraphs| paragraphs.append_with_dependencies(name, &mut text));
    let passed = &"a, b, c"[..3 * args.len() - 2];
    text + &format!("{} entry({}) {{ return {name}({passed}); }}\n", spell(result), params.join(", "))
}

fn compile(text: String) -> Module {
    let (mut sources, mut options) = (Sources::default(), opencl::Options::default());
    sources.add("library.cl", text);
    options.accept("-cl-fp32-correctly-rounded-divide-sqrt", &mut std::iter::empty()).expect("the option exists");
    let (module, diagnostics) = opencl::compile(&mut sources, &options, &|_| None);
    let mut module = module.unwrap_or_else(|| panic!("the library does not compile: {}", diagnostics[0].message));
    let settings = Settings {
        optimize: true,
        unroll_loops: false,
        disabled: Vec::new(),
        expand_intrinsics: crate::expand_intrinsics,
    };
    passes::optimize(&mut module, &mut Driver { settings: &settings, observer: &mut () })
        .expect("the library is valid");
    // Without a span of its own, a function takes that of its call.
    module.functions.values_mut().for_each(|func| func.span = Span::NONE);
    module
}

/// The operation as it is in the user's module, which gets a copy of any table that it names.
fn import(op: Op, routine: &Module, module: &mut Module) -> Op {
    let mut import_type = |ty| match ty {
        Type::Array(array) => {
            let (element, length) = routine.types.array_parts(array);
            module.types.array(element, length)
        }
        other => other,
    };
    match op {
        Op::Gep(ty) => Op::Gep(import_type(ty)),
        Op::Global(id) => {
            let table = &routine.globals[id];
            let (name, ty) = (format!("__{}", table.name).into(), import_type(table.ty));
            Op::Global(share_global(GlobalData { name, ty, span: Span::NONE, ..table.clone() }, module))
        }
        other => other,
    }
}

/// Adds a global, unless the module has it already.
pub(crate) fn share_global(data: GlobalData, module: &mut Module) -> Global {
    let is_same =
        |other: &GlobalData| other.name == data.name && other.ty == data.ty && other.initializer == data.initializer;
    let known = module.globals.iter().find(|(_, other)| is_same(other)).map(|(id, _)| id);
    known.unwrap_or_else(|| module.globals.push(data))
}
