//! What a shader tells the runtime: its model, its bindings and its group's size.

use ir::{Listing, Type};

use super::body::is_precise_call;
use super::flags::shader_flags;
use super::spelling::{Quoted, Spelled};
use crate::resources::{Class, Contents, Kind, Resource, component_type};
use crate::shader::Shader;

/// The keys in an entry point's list of properties.
const FLAGS_TAG: u32 = 0;
const THREADS_TAG: u32 = 4;
const WAVE_SIZE_TAG: u32 = 11;

/// Declares the types that stand for resources in the metadata, and gives each resource's.
pub(super) fn resource_types(shader: &Shader, out: &mut Listing) -> Vec<String> {
    let mut declared: Vec<String> = Vec::new();
    let declare = |resource: &Resource| {
        let kind = resource.type_name();
        let (name, field) = match (texels(resource), resource.contents) {
            (Some((ty, _)), _) => {
                let ty = Spelled(ty, &shader.module.types).to_string();
                (format!("%\"class.{kind}<{ty}>\""), ty)
            }
            (_, Contents::Bytes(size)) if resource.kind == Kind::Constants => {
                (format!("%cbuffer.{size}"), format!("[{} x <4 x i32>]", size.div_ceil(16)))
            }
            (_, Contents::Bytes(stride)) => {
                (format!("%class.{kind}.{stride}"), format!("[{} x i32]", stride.div_ceil(4)))
            }
            _ => (format!("%struct.{kind}"), "i32".into()),
        };
        if !declared.contains(&name) {
            writeln!(out, "{name} = type {{ {field} }}");
            declared.push(name.clone());
        }
        match resource.count {
            1 => name,
            count => format!("[{} x {name}]", if count == u32::MAX { 0 } else { count }),
        }
    };
    shader.interface.resources.iter().map(declare).collect()
}

/// A texture that is only asked for its size is taken to hold floats.
fn texels(resource: &Resource) -> Option<(Type, bool)> {
    match resource.contents {
        Contents::Texels { ty, signed } => Some((ty, signed)),
        _ => (resource.kind as u8 <= Kind::TypedBuffer as u8).then(|| (Type::Float.by(4), false)),
    }
}

#[derive(Default)]
struct Nodes(Vec<String>);

impl Nodes {
    /// Gives the reference to a node with these fields.
    fn add(&mut self, fields: String) -> String {
        self.0.push(fields);
        format!("!{}", self.0.len() - 1)
    }

    fn resource(&mut self, id: usize, resource: &Resource, ty: &str) -> String {
        let Resource { class, kind, space, register, count, is_coherent, has_counter, .. } = *resource;
        let element = match (texels(resource), resource.contents) {
            (Some((ty, signed)), _) => Some(format!("i32 0, i32 {}", component_type(ty, signed))),
            (_, Contents::Bytes(stride)) if kind == Kind::StructuredBuffer => Some(format!("i32 1, i32 {stride}")),
            _ => None,
        };
        let tags: Vec<String> =
            element.into_iter().chain(resource.has_wide_atomics.then(|| "i32 3, i32 1".into())).collect();
        let extras = if tags.is_empty() { "null".into() } else { self.add(tags.join(", ")) };
        let own = match class {
            Class::Srv => format!("i32 {}, i32 0", kind as u8),
            Class::Uav => format!("i32 {}, i1 {is_coherent}, i1 {has_counter}, i1 false", kind as u8),
            Class::Constants | Class::Sampler => format!("i32 {}", resource.properties()[1]),
        };
        let name = Quoted(&resource.name);
        self.add(format!(
            "i32 {id}, {ty}* undef, !{name}, i32 {space}, i32 {register}, i32 {}, {own}, {extras}",
            count as i32
        ))
    }
}

pub(super) fn print(shader: &Shader, entry: &str, resource_types: &[String], out: &mut Listing) {
    let (interface, mut nodes) = (&shader.interface, Nodes::default());
    let (func, minor) = (shader.func(), interface.minor_version);
    // The body has named this node already.
    if func.all_insts().any(|inst| is_precise_call(func, inst)) {
        nodes.add("i32 1".into());
    }
    writeln!(out, "!dx.version = !{{{}}}", nodes.add(format!("i32 1, i32 {minor}")));
    writeln!(out, "!dx.valver = !{{{}}}", nodes.add("i32 1, i32 8".into()));
    writeln!(out, "!dx.shaderModel = !{{{}}}", nodes.add(format!("!\"cs\", i32 6, i32 {minor}")));
    let mut resources = "null".to_owned();
    if !interface.resources.is_empty() {
        let tables = Class::ALL.map(|class| {
            let members =
                interface.resources.iter().zip(resource_types).filter(|(resource, _)| resource.class == class);
            let records: Vec<String> =
                members.enumerate().map(|(id, (resource, ty))| nodes.resource(id, resource, ty)).collect();
            if records.is_empty() { "null".into() } else { nodes.add(records.join(", ")) }
        });
        resources = nodes.add(tables.join(", "));
        writeln!(out, "!dx.resources = !{{{resources}}}");
    }
    let [x, y, z] = interface.group_size;
    let threads = nodes.add(format!("i32 {x}, i32 {y}, i32 {z}"));
    let mut properties = format!("i32 {FLAGS_TAG}, i64 {}, i32 {THREADS_TAG}, {threads}", shader_flags(shader));
    if let Some(lanes) = interface.wave_size {
        properties += &format!(", i32 {WAVE_SIZE_TAG}, {}", nodes.add(format!("i32 {lanes}")));
    }
    let properties = nodes.add(properties);
    let name = Quoted(&func.name);
    writeln!(
        out,
        "!dx.entryPoints = !{{{}}}\n",
        nodes.add(format!("void ()* {entry}, !{name}, null, {resources}, {properties}"))
    );
    nodes.0.iter().enumerate().for_each(|(index, fields)| writeln!(out, "!{index} = !{{{fields}}}"));
}
