//! Calls of the program's functions and of builtins.

use builtins::{Builtin, Mismatch, Number, Rank, Scalar, ValueType, best_candidate};
use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::At;
use ir::AddressSpace;
use smallvec::SmallVec;

use super::convert::is_within;
use crate::check::Note;
use crate::program::{BuiltinCall, EarlyCall, Expr, ExprId, ExprKind, FunctionId, LaneChoices};
use crate::types::{Qualified, Ty};
use crate::{BuiltinFunction, Checker, reject};

fn result_type(overload: &builtins::Overload) -> Ty {
    match overload.result {
        ValueType::Number(number) => Ty::Number(number),
        ValueType::Event => Ty::Event,
        _ => Ty::Void,
    }
}

impl Checker<'_, '_> {
    /// `latest` is the last function that was declared with the name.
    pub(crate) fn call(&mut self, latest: FunctionId, arguments: Vec<ExprId>, at: At) -> Checked<ExprId> {
        let function = &self.program.functions[latest];
        let mut id = latest;
        if function.is_overloadable || function.overloads.is_some() {
            // The program's overloads of a builtin's name stand beside the builtin's own.
            let builtin = match self.dialect.builtin(self.spelling(at)) {
                Some(BuiltinFunction::Table(builtin)) => {
                    builtin.resolve(&self.builtin_types(&arguments)).ok().map(|overload| (builtin, overload))
                }
                _ => None,
            };
            match (self.choose_overload(latest, &arguments), builtin) {
                (Ok(chosen), Some((builtin, overload))) if self.fits_as_well(chosen, &overload, &arguments) => {
                    // A prototype stands for the builtin, unless a definition follows.
                    let function = &self.program.functions[chosen];
                    if function.body.is_none() && function.result == result_type(&overload) {
                        let call = self.call_builtin(builtin, arguments.clone(), at)?;
                        let arguments = self.pass_arguments(chosen, arguments, at)?;
                        self.program.functions[chosen].early_calls.push(EarlyCall { call, arguments });
                        return Ok(call);
                    }
                    id = chosen;
                }
                (_, Some((builtin, _))) => return self.call_builtin(builtin, arguments, at),
                (Ok(chosen), None) => id = chosen,
                (Err(mismatch), None) => return Err(self.no_overload(mismatch, &arguments, Vec::new(), at)),
            }
        }
        let arguments = self.pass_arguments(id, arguments, at)?;
        let result = self.program.functions[id].result;
        if result != Ty::Void {
            self.require_complete(result, at)?;
        }
        Ok(self.node(ExprKind::Call(id, arguments), result, at))
    }

    fn pass_arguments(&mut self, id: FunctionId, mut arguments: Vec<ExprId>, at: At) -> Checked<Box<[ExprId]>> {
        let function = &self.program.functions[id];
        let wanted = function.params.len();
        let given = arguments.len();
        if wanted != given {
            let amount = if given < wanted { "few" } else { "many" };
            let name = self.spelling(at);
            let message = format!("too {amount} arguments to function call, expected {wanted}, have {given}");
            return Err(self.error_with_note(at, message, function.at, &format!("'{name}' is declared here")));
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            let param = self.program.functions[id].params[index].ty;
            self.require_complete(param, at)?;
            *argument = self.coerce(*argument, param, "passing a parameter of type")?;
        }
        Ok(arguments.into())
    }

    /// Whether no argument is further from the function's parameter than from the builtin's.
    fn fits_as_well(&self, id: FunctionId, builtin: &builtins::Overload, arguments: &[ExprId]) -> bool {
        let params = self.program.functions[id].params.iter().zip(&builtin.params);
        arguments.iter().zip(params).all(|(&argument, (own, &other))| {
            let bound = match other {
                ValueType::Number(number) => self.rank(argument, Ty::Number(number)),
                _ => Some(Rank::Promotion),
            };
            self.rank(argument, own.ty) <= bound
        })
    }

    fn choose_overload(&self, latest: FunctionId, arguments: &[ExprId]) -> Result<FunctionId, Mismatch> {
        let functions = &self.program.functions;
        let ranked = |id: FunctionId| {
            let params = Some(&functions[id].params).filter(|params| params.len() == arguments.len())?;
            let ranks = arguments.iter().zip(params).map(|(&argument, param)| self.rank(argument, param.ty));
            Some((id, ranks.collect::<Option<Vec<Rank>>>()?))
        };
        let viable: Vec<_> =
            std::iter::successors(Some(latest), |&id| functions[id].overloads).filter_map(ranked).collect();
        let ranks: Vec<&[Rank]> = viable.iter().map(|(_, ranks)| &ranks[..]).collect();
        Ok(viable[best_candidate(&ranks)?].0)
    }

    fn rank(&self, argument: ExprId, param: Ty) -> Option<Rank> {
        let ty = self.type_of(argument);
        let types = &self.program.types;
        match (ty, param) {
            _ if ty == param => Some(Rank::Exact),
            (Ty::Number(from), Ty::Number(to)) => Rank::of_numbers(from, to),
            (_, Ty::Pointer(_) | Ty::Event) if self.is_null(argument) => Some(Rank::Conversion),
            (Ty::Pointer(_), Ty::BOOL) => Some(Rank::Conversion),
            (_, Ty::Sampler) => ty.is_integer().then_some(Rank::Conversion),
            _ => {
                let (from, to) =
                    types.pointee(ty).zip(types.pointee(param)).filter(|&(from, to)| is_within(from, to))?;
                let keeps_qualifiers = from.is_const <= to.is_const && from.is_volatile <= to.is_volatile;
                Some(match (from.ty, to.ty) {
                    (a, b) if a == b && keeps_qualifiers && from.space == to.space => Rank::Promotion,
                    (a, b) if (a == b || b == Ty::Void) && keeps_qualifiers => Rank::Conversion,
                    _ => Rank::IncompatiblePointer,
                })
            }
        }
    }

    #[cold]
    fn no_overload(&mut self, mismatch: Mismatch, arguments: &[ExprId], mut notes: Vec<String>, at: At) -> Reported {
        let types: Vec<String> = arguments.iter().map(|&argument| self.spell(self.type_of(argument))).collect();
        let call = format!("{}({})", self.spelling(at), types.join(", "));
        let message = match mismatch {
            Mismatch::NoMatch => format!("no matching function for call to '{call}'"),
            Mismatch::Ambiguous => {
                notes.push("cast the arguments to the type that is meant".to_owned());
                format!("call to '{call}' is ambiguous")
            }
        };
        self.error_with_notes(at, message, notes.into_iter().map(|message| Note { at: None, message }).collect())
    }

    fn builtin_types(&self, arguments: &[ExprId]) -> SmallVec<[ValueType; 4]> {
        arguments.iter().map(|&argument| self.program.types.for_builtins(self.type_of(argument))).collect()
    }

    pub(crate) fn call_builtin(&mut self, builtin: Builtin, mut arguments: Vec<ExprId>, at: At) -> Checked<ExprId> {
        let name = self.spelling(at);
        if builtin.reinterprets() {
            // `as_type` takes its operand as it is, which may be a pointer.
            for argument in &mut arguments {
                if let Ty::Pointer(_) = self.type_of(*argument) {
                    *argument = self.convert(*argument, Ty::SIZE);
                }
            }
        }
        let overload = builtin.resolve(&self.builtin_types(&arguments)).map_err(|mismatch| {
            let candidates = builtin.describe(name).map(|declaration| format!("candidate: {declaration}")).collect();
            self.no_overload(mismatch, &arguments, candidates, at)
        })?;
        if matches!(name, "__builtin_add_overflow" | "__builtin_sub_overflow" | "__builtin_mul_overflow") {
            self.check_exact_operands(&arguments[..2], overload.params[0], at)?;
        }
        self.dialect.check_builtin_call(self, &overload, &arguments, at)?;
        for (index, argument) in arguments.iter_mut().enumerate() {
            *argument = self.builtin_argument(*argument, overload.params.get(index).copied(), name)?;
        }
        let result = result_type(&overload);
        let lanes = |ty: Ty| ty.number().map(|number| number.lanes);
        let kind = match arguments.first().and_then(|&first| self.constant_of(first).zip(lanes(self.type_of(first)))) {
            Some((bits, count)) if overload.reinterprets() && Some(count) == lanes(result) => ExprKind::Constant(bits),
            _ => match self.constant_result(&overload, &arguments, at) {
                Some(bits) => ExprKind::Constant(bits),
                None => ExprKind::Builtin(Box::new(BuiltinCall { overload, arguments })),
            },
        };
        Ok(self.node(kind, result, at))
    }

    /// As in clang, a `__builtin_` function of constants may be a constant, and one of OpenCL's own is not.
    fn constant_result(&self, overload: &builtins::Overload, arguments: &[ExprId], at: At) -> Option<u64> {
        if !self.spelling(at).starts_with("__builtin_") {
            return None;
        }
        let constants: Option<SmallVec<[u64; 4]>> =
            arguments.iter().map(|&argument| self.constant_of(argument)).collect();
        overload.evaluate(&constants?)
    }

    /// Converts an argument to its parameter, or promotes it if it has none.
    fn builtin_argument(&mut self, argument: ExprId, param: Option<ValueType>, name: &str) -> Checked<ExprId> {
        let ty = self.type_of(argument);
        let at = self.at(argument);
        Ok(match (param, ty) {
            (Some(ValueType::Number(number)), _) => self.convert(argument, Ty::Number(number)),
            (Some(ValueType::Pointer { pointee: Some(number), .. }), _) => {
                let pointee = self.program.types.pointee(ty).map_or(Ty::Void, |pointee| pointee.ty);
                if pointee != Ty::Void && pointee != Ty::Number(number) {
                    let message =
                        format!("passing '{}' to '{name}', which takes a pointer to '{number}'", self.spell(ty));
                    self.warn("incompatible-pointer-types", at, message);
                }
                argument
            }
            (Some(ValueType::Sampler), _) => self.coerce(argument, Ty::Sampler, "passing a parameter of type")?,
            (Some(ValueType::Event), _) => self.coerce(argument, Ty::Event, "passing a parameter of type")?,
            (Some(_), _) => argument,
            (None, Ty::Number(Number { scalar, lanes: 1 })) if scalar.is_float() => {
                self.convert(argument, Ty::scalar(Scalar::Double))
            }
            (None, Ty::Number(_) | Ty::Pointer(_)) => self.promote(argument),
            (None, _) => reject!(self, at, "cannot pass '{}' to '{name}'", self.spell(ty)),
        })
    }

    /// The overflow builtins work in the result's type here, so their operands must fit it.
    fn check_exact_operands(&mut self, operands: &[ExprId], param: ValueType, at: At) -> Checked {
        let ValueType::Number(number) = param else { return Ok(()) };
        for &operand in operands {
            let converted = self.convert(operand, Ty::Number(number));
            let is_small = self
                .known_integer(operand)
                .is_some_and(|known| known >= 0 && Some(known) == self.known_integer(converted));
            if converted != operand && !is_small {
                reject!(self, at, "the operands of '{}' must have its result's type, '{number}'", self.spelling(at));
            }
        }
        Ok(())
    }

    /// As in clang, an atomic object that others can reach is read as by `atomic_load`.
    pub(crate) fn atomic_read(&mut self, place: ExprId) -> Option<ExprId> {
        let Expr { ty, at, is_lvalue, .. } = self.program.exprs[place];
        if !is_lvalue || matches!(ty.space, Some(AddressSpace::Private | AddressSpace::Constant)) {
            return None;
        }
        let arguments = vec![self.address_operator(place, at).ok()?];
        let overload = Builtin::find("atomic_load")?.resolve(&self.builtin_types(&arguments)).ok()?;
        Some(self.node(ExprKind::Builtin(Box::new(BuiltinCall { overload, arguments })), ty.ty, at))
    }

    /// Swizzles two vectors laid end to end.
    pub(crate) fn shuffle_vector(&mut self, arguments: &[ExprId], at: At) -> Checked<ExprId> {
        let (sources, choices) = arguments.split_at(arguments.len().min(2));
        let is_valid = matches!(choices.len(), 2..=4 | 8 | 16) && self.type_of(sources[0]) == self.type_of(sources[1]);
        let vector = is_valid.then(|| self.type_of(sources[0]).vector()).flatten();
        let Some(vector) = vector.filter(|vector| vector.lanes <= 8) else {
            reject!(
                self,
                at,
                "'__builtin_shufflevector' takes two vectors of one type, of up to 8 elements, and the indices"
            );
        };
        let mut lanes = Vec::new();
        for &choice in choices {
            lanes.push(self.constant_value(choice)?.clamp(0, LaneChoices::LAST_LANE.into()) as u8);
        }
        let joined = self.node(ExprKind::Compose(sources.into()), Ty::Number(vector.scalar.by(2 * vector.lanes)), at);
        Ok(self.node(
            ExprKind::Swizzle(joined, LaneChoices::new(&lanes)),
            Ty::Number(vector.scalar.by(choices.len() as u8)),
            at,
        ))
    }

    /// The pointer in a named space, or null if it points elsewhere.
    pub(crate) fn narrow_pointer(&mut self, pointer: ExprId, space: AddressSpace, at: At) -> Checked<ExprId> {
        let Some(pointee) = self.program.types.pointee(self.type_of(pointer)) else {
            return Err(self.no_overload(Mismatch::NoMatch, &[pointer], Vec::new(), at));
        };
        let ty = self.program.types.pointer(Qualified { space: Some(space), ..pointee });
        Ok(self.node(ExprKind::Narrow(pointer), ty, at))
    }
}
