//! Infers what each pointer points to, since SPIR-V's pointers are typed and the IR's are not.
//!
//! A variable or a GEP fixes its own pointee. A parameter, phi, select, call result or `inttoptr`
//! is free to choose. Each pointer takes a hint from its definition or its first use, and union-find
//! joins pointers that flow into each other, across calls too, unless their hints disagree. The
//! answer is only ever a preference: the emitter casts wherever a use needs another pointee.

use cranelift_entity::{EntityRef, SecondaryMap};
use ir::{CastOp, Func, Function, Global, Intrinsic, Module, Op, Partition, Shape, Type, Types, Value};
use smallvec::SmallVec;

use crate::layout::{Layout, moves_lanes};

pub(crate) struct Pointees {
    /// A function's nodes are its result, then each of its values.
    first_node: SecondaryMap<Func, u32>,
    /// While joining, each class's hint at its first node. Afterwards, each node's answer.
    pointees: Vec<Option<Type>>,
}

impl Pointees {
    /// `globals` has the type that each variable is declared with.
    pub(crate) fn infer(
        module: &mut Module,
        globals: &SecondaryMap<Global, Option<Type>>,
        layout: &mut Layout,
    ) -> Self {
        let (mut first_node, mut count) = (SecondaryMap::new(), 0);
        for (id, func) in &module.functions {
            first_node[id] = count;
            count += func.value_count() as u32 + 1;
        }
        let mut this = Pointees { first_node, pointees: vec![None; count as usize] };
        let Module { functions, types, .. } = module;
        let mut flows = Vec::new();
        for (id, func) in functions.iter() {
            this.take_hints(id, func, globals, layout, types);
            for inst in func.all_insts() {
                this.list_flows(id, func, inst, functions, &mut flows);
            }
        }
        let mut classes = Partition::new(count as usize);
        flows.into_iter().for_each(|(from, to)| this.join(&mut classes, from, to));
        for (node, class) in classes.into_classes().into_iter().enumerate() {
            this.pointees[node] = this.pointees[class as usize];
        }
        for (id, func) in functions.iter() {
            for inst in func.all_insts().filter(|&inst| matches!(func.ty(inst), Type::Ptr(_))) {
                this.derive(id, func, inst, types);
            }
        }
        this
    }

    pub(crate) fn of(&self, func: Func, pointer: Value) -> Type {
        self.pointees[self.node(func, pointer)].unwrap_or(Type::I8)
    }

    pub(crate) fn of_result(&self, func: Func) -> Type {
        self.pointees[self.first_node[func] as usize].unwrap_or(Type::I8)
    }

    fn node(&self, func: Func, value: Value) -> usize {
        self.first_node[func] as usize + 1 + value.index()
    }

    fn take_hints(
        &mut self,
        id: Func,
        func: &Function,
        globals: &SecondaryMap<Global, Option<Type>>,
        layout: &mut Layout,
        types: &mut Types,
    ) {
        let mut hint = |pointer: Value, ty: Option<Type>| {
            let node = self.node(id, pointer);
            self.pointees[node] = self.pointees[node].or(ty);
        };
        for param in &func.params {
            hint(param.value, param.by_value.map(|ty| layout.storage(ty, types)));
            if let Some(&Shape::Number { ty, .. }) = param.declared.as_ref().map(|declared| &declared.shape) {
                hint(param.value, Some(ty).filter(|&ty| layout.is_native(ty, types)));
            }
        }
        for inst in func.all_insts() {
            for &arg in func.args(inst) {
                if let Op::Global(global) = func.op(arg) {
                    hint(arg, globals[global]);
                }
            }
            match func.op(inst) {
                Op::Alloca(ty, _) => hint(inst, Some(layout.storage(ty, types))),
                Op::Gep(_) if byte_step(func, inst).is_some() => {}
                Op::Gep(stepped) => {
                    hint(func.arg(inst, 0), Some(stepped));
                    hint(inst, Some(indexed_type(func, inst, stepped, types)));
                }
                _ => {
                    let (Some(pointer), ty) = (func.accessed_pointer(inst), func.accessed_type(inst)) else { continue };
                    hint(pointer, Some(if moves_lanes(func, inst, types) { ty.scalar() } else { ty }));
                }
            }
        }
    }

    fn list_flows(
        &self,
        id: Func,
        func: &Function,
        inst: Value,
        functions: &ir::PrimaryMap<Func, Function>,
        flows: &mut Vec<(usize, usize)>,
    ) {
        // Null is one value for all of its uses, and takes any type for nothing.
        let is_typed =
            |value| matches!(func.ty(value), Type::Ptr(_)) && !matches!(func.op(value), Op::Const(_) | Op::Undef);
        let pointers = func.args(inst).iter().enumerate().filter(|&(_, &arg)| is_typed(arg));
        let pointers = pointers.map(|(index, &arg)| (index, self.node(id, arg)));
        let own = self.node(id, inst);
        match func.op(inst) {
            Op::Phi | Op::Select | Op::Cast(CastOp::AddrSpaceCast) | Op::Intrinsic(Intrinsic::NarrowPointer) => {
                flows.extend(pointers.map(|(_, from)| (from, own)))
            }
            Op::Gep(_) if byte_step(func, inst).is_some() => flows.extend(pointers.map(|(_, from)| (from, own))),
            Op::Return => flows.extend(pointers.map(|(_, from)| (from, self.first_node[id] as usize))),
            Op::Call(callee) => {
                let params = &functions[callee].params;
                flows.extend(pointers.map(|(index, from)| (from, self.node(callee, params[index].value))));
                flows.extend(is_typed(inst).then(|| (self.first_node[callee] as usize, own)));
            }
            _ => {}
        }
    }

    fn join(&mut self, classes: &mut Partition, first: usize, second: usize) {
        let [first, second] = [first, second].map(|node| classes.class_of(node as u32));
        let [left, right] = [first, second].map(|class| self.pointees[class as usize]);
        if left.is_none() || right.is_none() || left == right {
            self.pointees[classes.join(first, second) as usize] = left.or(right);
        }
    }

    /// Corrects an instruction that is not free to take its class's hint.
    fn derive(&mut self, id: Func, func: &Function, inst: Value, types: &Types) {
        let pointee = match (func.op(inst), byte_step(func, inst)) {
            (_, Some(bytes)) => {
                Path::to_offset(self.of(id, func.arg(inst, 0)), bytes, types).map_or(Type::I8, |path| path.end)
            }
            (Op::Cast(CastOp::AddrSpaceCast), _) => self.of(id, func.arg(inst, 0)),
            (Op::Call(callee), _) => self.of_result(callee),
            // A pointer that is kept in memory or in an aggregate points to bytes.
            (Op::Load(_) | Op::ExtractValue(_) | Op::ExtractElement, _) => Type::I8,
            _ => return,
        };
        let node = self.node(id, inst);
        self.pointees[node] = Some(pointee);
    }
}

/// The offset of a GEP that moves by a constant number of bytes, and so says nothing of types.
pub(crate) fn byte_step(func: &Function, inst: Value) -> Option<i64> {
    match (func.op(inst), func.args(inst)) {
        (Op::Gep(Type::I8), &[_, bytes]) => func.as_int(bytes),
        (Op::Gep(_), [_]) => Some(0),
        _ => None,
    }
}

fn indexed_type(func: &Function, gep: Value, stepped: Type, types: &Types) -> Type {
    func.args(gep)[2..].iter().fold(stepped, |ty, &index| types.member(ty, func.as_bits(index).unwrap_or(0)).0)
}

/// The indices of an access chain.
pub(crate) struct Path {
    pub(crate) element: i64,
    pub(crate) members: SmallVec<[u32; 4]>,
    pub(crate) end: Type,
}

impl Path {
    /// The shortest chain from a pointer to `start`, to what lies `bytes` further on.
    pub(crate) fn to_offset(start: Type, bytes: i64, types: &Types) -> Option<Path> {
        let size = i64::try_from(types.size(start)).ok().filter(|&size| size > 0)?;
        let mut path = Path { element: bytes.div_euclid(size), members: SmallVec::new(), end: start };
        let mut rest = bytes.rem_euclid(size) as u64;
        while rest > 0 {
            let index = match path.end {
                Type::Struct(id) => types.struct_data(id).offsets.partition_point(|&offset| offset <= rest) as u64 - 1,
                Type::Array(array) => rest / types.size(types.array_parts(array).0),
                _ => return None,
            };
            let (member, offset) = types.member(path.end, index);
            (path.end, rest) = (member, rest - offset);
            path.members.push(u32::try_from(index).ok().filter(|_| rest < types.size(member))?);
        }
        Some(path)
    }

    /// How many first members lead from `start` down to `wanted`.
    pub(crate) fn depth_of(start: Type, wanted: Type, types: &Types) -> Option<usize> {
        let first_member = |&ty: &Type| ty.is_aggregate().then(|| types.member(ty, 0).0);
        std::iter::successors(Some(start), first_member).position(|ty| ty == wanted)
    }
}
