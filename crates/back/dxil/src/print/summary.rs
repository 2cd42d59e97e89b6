//! The comment that opens a shader, for a person who has to bind it.

use ir::{Listing, Type};

use crate::resources::{Class, Resource};
use crate::shader::Shader;

pub(super) fn print(shader: &Shader, out: &mut Listing) {
    let (func, interface) = (shader.func(), &shader.interface);
    let [x, y, z] = interface.group_size;
    writeln!(out, "; {}: cs_6_{}, numthreads({x}, {y}, {z})", func.name.escape_debug(), interface.minor_version);
    let mut resources: Vec<&Resource> = interface.resources.iter().collect();
    resources.sort_unstable_by_key(|it| (it.class != Class::Constants, it.space, it.register, it.class as u8));
    for resource @ Resource { class, register, space, name, .. } in resources {
        let space = if *space == 0 { String::new() } else { format!(", space{space}") };
        writeln!(out, ";   {}{register}{space}: {} {}", class.letter(), resource.type_name(), name.escape_debug());
        if *class == Class::Constants && !interface.is_hlsl {
            launch_buffer(shader, out);
        }
    }
}

fn launch_buffer(shader: &Shader, out: &mut Listing) {
    let func = shader.func();
    out.push_str(";     byte 0: global offset xyz, dimensions, group counts xyz\n");
    for (param, offset) in func.params.iter().zip(&shader.interface.argument_offsets) {
        let Some(offset) = offset else { continue };
        let name = func.name_of(param.value).map_or("an argument", |name| name).escape_debug();
        let part = match func.ty(param.value) {
            Type::Image(_) => "the data type and channel order of ",
            Type::Sampler => "the CLK_ bits of ",
            _ => "",
        };
        writeln!(out, ";     byte {offset}: {part}{name}");
    }
}
