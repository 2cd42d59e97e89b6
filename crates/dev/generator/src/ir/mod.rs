//! Random LLVM IR whose results are fully defined, so that every machine must give the same bits.
//!
//! It has what OpenCL C cannot say: integers of any width, vectors of any length, LLVM's intrinsics, and control flow
//! with no structure. No value is ever poison. Where LLVM leaves a float's bits open (a NaN's sign and payload, and
//! which zero is the smaller), the program hides them before they can reach a result.

mod float;
mod flow;
mod integer;
mod memory;
mod types;
mod values;

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::{GROUP_SIZE, ITEMS};
use types::{I32, Type};

/// The dialect is SPIR's, in which these are the address spaces.
const PRIVATE: &str = "ptr";
const GLOBAL: &str = "ptr addrspace(1)";
const CONSTANT: &str = "ptr addrspace(2)";
const LOCAL: &str = "ptr addrspace(3)";
const GENERIC: &str = "ptr addrspace(4)";

const MAX_HELPERS: usize = 2;

/// A register or a constant. It prints with its type, as an operand does.
#[derive(Clone)]
struct Value {
    ty: Type,
    name: String,
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

/// A function that later ones can call. Its first parameters are `%id`, `%n` and `%in`.
#[derive(Clone)]
struct Helper {
    name: String,
    result: Type,
    parameters: Vec<Type>,
}

struct Writer {
    random: Rng,
    /// The types that this program prefers, so that values meet again.
    palette: Vec<Type>,
    uses_generic_pointers: bool,
    declarations: BTreeSet<String>,
    helpers: Vec<Helper>,
    registers: usize,
    /// The instructions of the block that is being written.
    code: String,
    /// The values that dominate the end of `code`.
    available: Vec<Value>,
    /// The memory that this function may write, and that no other work-item touches.
    regions: Vec<memory::Pointer>,
}

pub(crate) fn program(mut random: Rng) -> String {
    let palette = (0..random.usize(2..7)).map(|_| Type::random(&mut random)).chain([I32]).collect();
    let mut writer = Writer {
        uses_generic_pointers: random.u8(..4) == 0,
        random,
        palette,
        declarations: BTreeSet::new(),
        helpers: Vec::new(),
        registers: 0,
        code: String::new(),
        available: Vec::new(),
        regions: Vec::new(),
    };
    let mut text = format!("target triple = \"spir64-unknown-unknown\"\n\n{}\n", memory::globals(&mut writer.random));
    for index in 0..writer.random.usize(..=MAX_HELPERS) {
        text += &writer.helper(format!("@helper{index}"));
    }
    text += &writer.kernel();
    text.extend(writer.declarations);
    text
}

impl Writer {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn some_type(&mut self) -> Type {
        match self.one_in(8) {
            true => Type::random(&mut self.random),
            false => self.palette[self.random.usize(..self.palette.len())],
        }
    }

    fn line(&mut self, instruction: impl std::fmt::Display) {
        self.code += &format!("  {instruction}\n");
    }

    fn fresh_name(&mut self) -> String {
        self.registers += 1;
        format!("%v{}", self.registers)
    }

    /// Writes an instruction, and gives the name of its result.
    fn assign(&mut self, instruction: impl std::fmt::Display) -> String {
        let name = self.fresh_name();
        self.line(format_args!("{name} = {instruction}"));
        name
    }

    fn emit(&mut self, ty: Type, instruction: impl std::fmt::Display) -> Value {
        Value { ty, name: self.assign(instruction) }
    }

    /// Declares a function, and gives the text of a call. Each argument starts with its type.
    fn call_text(&mut self, result: &str, name: &str, args: &[String]) -> String {
        let types: Vec<&str> = args.iter().map(|arg| type_of_operand(arg)).collect();
        self.declarations.insert(format!("declare {result} @{name}({})\n", types.join(", ")));
        format!("call {result} @{name}({})", args.join(", "))
    }

    /// Calls an intrinsic. `name` comes with the suffixes for its types, and without `llvm.`.
    fn intrinsic(&mut self, result: Type, name: &str, args: &[&Value]) -> Value {
        let args: Vec<String> = args.iter().map(ToString::to_string).collect();
        let call = self.call_text(&result.to_string(), &format!("llvm.{name}"), &args);
        self.emit(result, call)
    }

    /// Calls an intrinsic whose only suffix is the type of its first operand and of its result.
    fn lanewise(&mut self, name: &str, args: &[&Value]) -> Value {
        let ty = args[0].ty;
        self.intrinsic(ty, &format!("{name}.{}", ty.suffix()), args)
    }

    fn start_function(&mut self) {
        self.available = vec![I32.value("%id"), I32.value("%n")];
        self.regions.clear();
        self.add_private_region();
    }

    fn helper(&mut self, name: String) -> String {
        let result = self.some_type();
        let parameters: Vec<Type> = (0..self.random.usize(..4)).map(|_| self.some_type()).collect();
        let mut head = format!("define spir_func {result} {name}(i32 %id, i32 %n, {GLOBAL} %in");
        self.start_function();
        for (index, ty) in parameters.iter().enumerate() {
            let parameter = ty.value(format!("%parameter{index}"));
            head += &format!(", {parameter}");
            self.available.push(parameter);
        }
        let blocks = self.random.usize(1..4);
        let (body, digest) = self.body(blocks);
        let digest = self.convert(digest, result.as_integers());
        let mut returned = self.convert(digest, result);
        if self.one_in(2) {
            let other = self.operand(result, 2);
            let condition = self.condition(1, 1);
            returned = self.select(&condition, &returned, &other);
        }
        self.line(format_args!("ret {returned}"));
        self.helpers.push(Helper { name, result, parameters });
        let attribute = self.pick(&["", " noinline"]);
        format!("{head}){attribute} {{\n{body}{}}}\n\n", std::mem::take(&mut self.code))
    }

    fn kernel(&mut self) -> String {
        for (name, function) in [("%id", "_Z13get_global_idj"), ("%lid", "_Z12get_local_idj")] {
            self.declarations.insert(format!("declare spir_func i64 @{function}(i32)\n"));
            let wide = self.assign(format_args!("call spir_func i64 @{function}(i32 0)"));
            self.line(format_args!("{name} = trunc i64 {wide} to i32"));
        }
        self.start_function();
        self.add_kernel_regions();
        let blocks = self.pick(&[1, 3, 5, 8, 12]);
        let (body, digest) = self.body(blocks);
        self.store_result(0, &digest);
        let in_memory = self.digest_of_regions();
        self.store_result(1, &in_memory);
        if self.one_in(3) {
            let neighbours = self.exchange(&digest);
            self.store_result(2, &neighbours);
        }
        self.line("ret void");
        let head = format!("define spir_kernel void @generated({GLOBAL} %out, {GLOBAL} %in, i32 %n)");
        format!("{head} {{\n{body}{}}}\n\n", std::mem::take(&mut self.code))
    }

    fn store_result(&mut self, row: usize, value: &Value) {
        let index = self.assign(format_args!("add nuw nsw i32 %id, {}", row * ITEMS));
        let address = self.assign(format_args!("getelementptr inbounds i32, {GLOBAL} %out, i32 {index}"));
        self.line(format_args!("store {value}, {GLOBAL} {address}, align 4"));
    }

    /// Passes a value to the next work-item, which shows whether all have met again after the branches.
    fn exchange(&mut self, value: &Value) -> Value {
        let own = self.assign(format_args!("getelementptr i32, {LOCAL} @exchange, i32 %lid"));
        self.line(format_args!("store {value}, {LOCAL} {own}, align 4"));
        self.declarations.insert("declare spir_func void @_Z7barrierj(i32) convergent\n".into());
        self.line("call spir_func void @_Z7barrierj(i32 1)");
        let next = self.assign("add i32 %lid, 1");
        let next = self.assign(format_args!("urem i32 {next}, {GROUP_SIZE}"));
        let other = self.assign(format_args!("getelementptr i32, {LOCAL} @exchange, i32 {next}"));
        self.emit(I32, format_args!("load i32, {LOCAL} {other}, align 4"))
    }
}

/// The type at the start of an operand such as `<2 x i8> <i8 1, i8 2>` or `ptr addrspace(1) %p`.
fn type_of_operand(operand: &str) -> &str {
    let end = match operand.as_bytes() {
        [b'<', ..] => operand.find('>').map(|bracket| bracket + 1),
        [b'p', ..] => operand.rfind(' '),
        _ => operand.find(' '),
    };
    &operand[..end.expect("an operand has a type and a value")]
}
