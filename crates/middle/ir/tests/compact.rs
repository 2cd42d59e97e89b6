use kernelscope_ir::{BinaryOp, Builder, Flags, Function, IntPredicate, Module, Op, PointerWidths, Span, Type, Unroll};

/// Counts up to its parameter, among so many values that stand in no block.
fn counting_loop(waste: i64) -> Function {
    let mut func = Function::new("count".into(), Type::I32);
    let limit = func.add_param(Type::I32).value;
    func.set_name(limit, Some("limit".into()));
    let [entry, unreachable, body, exit] =
        ["entry", "never", "body", "exit"].map(|name| func.add_block(Some(name.into())));
    func.blocks[body].unroll = Some(Unroll::Times(3));
    (0..waste).for_each(|_| _ = func.create(Op::Freeze, Type::I32, &[limit]));

    let mut builder = Builder::new(&mut func, entry, Span::new(10, 20));
    builder.jump(body);
    builder.block = unreachable;
    builder.jump(body);
    builder.block = body;
    let zero = builder.i32(0);
    let counter = builder.phi(Type::I32, &[(entry, zero), (unreachable, limit)]);
    let next = builder.binary_imm(BinaryOp::Add, counter, 7);
    builder.set_flags(next, Flags::NO_SIGNED_WRAP);
    builder.set_name(next, Some("next".into()));
    builder.add_incoming(counter, body, next);
    let goes_on = builder.icmp(IntPredicate::Slt, next, limit);
    builder.branch(goes_on, body, exit);
    builder.block = exit;
    builder.ret(Some(next));
    func
}

#[test]
fn waste_goes_and_all_else_stays() {
    let mut func = counting_loop(5000);
    func.collect_garbage();
    assert_eq!(func.value_count(), 9);

    let [entry, body, exit] = func.layout[..] else { panic!("three blocks are reachable") };
    let [counter, next, goes_on, _] = func.insts(body)[..] else { panic!("the body has four instructions") };
    assert_eq!((func.blocks[body].name.as_deref(), func.blocks[body].unroll), (Some("body"), Some(Unroll::Times(3))));
    assert_eq!(func.successors(body), [body, exit]);
    assert_eq!((func.as_int(func.incoming_from(counter, entry)), func.incoming_from(counter, body)), (Some(0), next));
    assert_eq!((func.arg(next, 0), func.as_int(func.arg(next, 1))), (counter, Some(7)));
    assert_eq!((func.flags(next), func.span_of(next)), (Flags::NO_SIGNED_WRAP, Span::new(10, 20)));
    assert_eq!(func.operands(goes_on).map(|arg| &**func.name_of(arg).unwrap()), ["next", "limit"]);

    let mut module = Module::new(PointerWidths::SEGMENTED);
    module.functions.push(func);
    kernelscope_ir::verify(&module).unwrap();
}

#[test]
fn a_small_function_keeps_its_handles() {
    let mut func = counting_loop(100);
    let before = func.value_count();
    func.collect_garbage();
    assert_eq!(func.value_count(), before);
}
