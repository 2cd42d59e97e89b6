//! A finished shader as text, in the syntax of LLVM 3.7.

mod body;
mod flags;
mod metadata;
mod spelling;
mod summary;

use ir::listing::{LineKind, Role};
use ir::{Effects, Func, Global, Initializer, Listing, Namer, Op, Span, StructType, Type};
use rustc_hash::FxHashMap;

use self::spelling::{Literal, Quoted, Spelled};
use crate::shader::Shader;

const DATA_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

/// The kernels of a module number their formats of `printf` as one series.
pub(crate) fn print(shader: &Shader, (formats_before, formats): (usize, &[passes::PrintfFormat]), out: &mut Listing) {
    let (module, func) = (&shader.module, shader.func());
    let (mut callees, mut globals) = (Vec::<Func>::new(), Vec::<Global>::new());
    let (mut namer, mut global_names) = (namer(), FxHashMap::default());
    namer.unique(&func.name);
    for inst in func.all_insts() {
        match (func.op(inst), func.args(inst).first().map(|&arg| func.op(arg))) {
            (Op::Call(callee), _) if !callees.contains(&callee) => callees.push(callee),
            (_, Some(Op::Global(global))) => {
                global_names.entry(global).or_insert_with(|| {
                    globals.push(global);
                    namer.identifier("@", &module.globals[global].name)
                });
            }
            _ => {}
        }
    }
    out.set_kind(LineKind::Comment);
    summary::print(shader, out);
    out.set_kind(LineKind::Directive);
    for (number, format) in (formats_before + 1..).zip(formats) {
        writeln!(out, "; printf format {number}: \"{}\"", format.text.escape_default());
    }
    writeln!(out, "\ntarget datalayout = \"{DATA_LAYOUT}\"\ntarget triple = \"dxil-ms-dx\"\n");
    struct_types(shader, &callees, out);
    let resource_types = metadata::resource_types(shader, out);

    for &global in &globals {
        variable(shader, global, &global_names[&global], out);
    }
    out.set_span(Span::NONE);
    let entry = if func.name.chars().all(is_plain) && !func.name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("@{}", func.name)
    } else {
        format!("@{}", Quoted(&func.name))
    };
    out.push('\n');
    out.describe(LineKind::Function { is_entry_point: true }, func.span);
    out.push_str("define void @");
    out.push_as(Role::Title, &entry[1..]);
    out.push_str("() #4 {\n");
    body::print(shader, &global_names, out);
    out.describe(LineKind::Declaration, Span::NONE);
    out.push_str("}\n\n");
    out.set_kind(LineKind::Directive);
    declarations(shader, &callees, out);
    let denormals = if shader.interface.keeps_subnormals { "preserve" } else { "any" };
    writeln!(out, "attributes #4 = {{ nounwind \"fp32-denorm-mode\"=\"{denormals}\" }}\n");
    metadata::print(shader, &entry, &resource_types, out);
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$')
}

fn namer() -> Namer {
    Namer::new(is_plain, ".")
}

fn struct_types(shader: &Shader, callees: &[Func], out: &mut Listing) {
    let (types, mut printed) = (&shader.module.types, Vec::<StructType>::new());
    for callee in callees.iter().map(|&callee| &shader.module.functions[callee]) {
        for ty in callee.params.iter().map(|param| callee.ty(param.value)).chain([callee.result]) {
            let Type::Struct(id) = ty else { continue };
            if !printed.contains(&id) {
                printed.push(id);
                let fields: Vec<String> =
                    types.struct_data(id).fields.iter().map(|&field| Spelled(field, types).to_string()).collect();
                writeln!(out, "{} = type {{ {} }}", Spelled(ty, types), fields.join(", "));
            }
        }
    }
}

fn variable(shader: &Shader, global: Global, name: &str, out: &mut Listing) {
    let (data, types) = (&shader.module.globals[global], &shader.module.types);
    let (ty, unit, align) = (Spelled(data.ty, types), types.member(data.ty, 0).0, data.align.bytes());
    out.describe(LineKind::Declaration, data.span);
    let Initializer::Bytes { bytes, .. } = &data.initializer else {
        return writeln!(out, "{name} = external addrspace(3) global {ty}, align {align}");
    };
    write!(out, "{name} = internal unnamed_addr constant {ty} [");
    for (index, element) in bytes.chunks(align as usize).enumerate() {
        let bits = ir::little_endian(element);
        write!(out, "{}{} {}", if index == 0 { "" } else { ", " }, Spelled(unit, types), Literal(bits, unit));
    }
    writeln!(out, "], align {align}");
}

fn declarations(shader: &Shader, callees: &[Func], out: &mut Listing) {
    const ATTRIBUTES: [&str; 4] = ["nounwind readnone", "nounwind readonly", "nounwind", "noduplicate nounwind"];
    let (types, mut is_used) = (&shader.module.types, [false; 4]);
    for callee in callees.iter().map(|&callee| &shader.module.functions[callee]) {
        let group = match callee.attributes.effects {
            Effects::Writes if &*callee.name == "dx.op.barrier" => 3,
            effects => effects as usize,
        };
        is_used[group] = true;
        let params: Vec<String> =
            callee.params.iter().map(|param| Spelled(callee.ty(param.value), types).to_string()).collect();
        writeln!(out, "declare {} @{}({}) #{}", Spelled(callee.result, types), callee.name, params.join(", "), group);
    }
    out.push('\n');
    for group in (0..ATTRIBUTES.len()).filter(|&group| is_used[group]) {
        writeln!(out, "attributes #{} = {{ {} }}", group, ATTRIBUTES[group]);
    }
}
