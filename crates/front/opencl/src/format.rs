//! The format of `printf`, held against its arguments.

use builtins::{Conversion, Number, Scalar};
use c_preprocess::report::Checked;
use c_preprocess::token::At;
use c_sema::{Checker, ExprId, Ty, reject};
use ir::AddressSpace;

pub(crate) fn check_format(checker: &mut Checker<'_, '_>, arguments: &[ExprId], at: At) -> Checked {
    let format = checker.pointee(checker.type_of(arguments[0]));
    if format.is_none_or(|format| format.space != Some(AddressSpace::Constant)) {
        reject!(checker, at, "the format of 'printf' must be a string in the constant address space");
    }
    let Some(bytes) = checker.bytes_behind(arguments[0]) else { return Ok(()) };
    let text = String::from_utf8_lossy(bytes).into_owned();
    let mut rest = text.split('\0').next().unwrap_or_default();
    let mut wanted = 0;
    while let Some((_, conversion)) = Conversion::next(&mut rest) {
        if !conversion.is_float() && !"diouxXcsp%".contains(conversion.kind) {
            let message = format!("'%{}' is no conversion of OpenCL C", conversion.text.escape_debug());
            checker.warn("format", at, message);
            return Ok(());
        }
        if conversion.kind != '%' {
            wanted += 1;
            if let Some(&argument) = arguments.get(wanted) {
                check_printed(checker, conversion, argument);
            }
        }
    }
    let given = arguments.len() - 1;
    if wanted != given {
        checker.warn("format", at, format!("the format has {wanted} conversions for {given} arguments"));
    }
    Ok(())
}

fn check_printed(checker: &mut Checker<'_, '_>, conversion: Conversion<'_>, argument: ExprId) {
    let ty = checker.type_of(argument);
    let is_text = checker.pointee(ty).is_some_and(|to| checker.size_of(to.ty) == 1);
    let fitting = match ty {
        Ty::Number(number) if !prints(conversion, number) => conversion_for(number),
        Ty::Pointer(_) if conversion.kind != 'p' && !(conversion.kind == 's' && is_text) => {
            if is_text { "s" } else { "p" }.to_owned()
        }
        _ => return,
    };
    let message = format!("'%{}' does not print '{}'; use '%{fitting}'", conversion.text, checker.spell(ty));
    checker.warn("format", checker.at(argument), message);
}

/// A scalar is promoted, and a vector is not.
fn prints(conversion: Conversion<'_>, Number { scalar, lanes }: Number) -> bool {
    let has_width = match lanes {
        1 => scalar.is_float() || (conversion.bits() == Some(64)) == (scalar.bits() == 64),
        _ => conversion.bits() == Some(scalar.bits()),
    };
    let has_kind = conversion.is_float() == scalar.is_float() && !matches!(conversion.kind, 's' | 'p');
    has_width && has_kind && conversion.lanes == lanes.into()
}

fn conversion_for(Number { scalar, lanes }: Number) -> String {
    let kind = match scalar {
        _ if scalar.is_float() => 'f',
        _ if scalar.is_signed() => 'd',
        _ => 'u',
    };
    match lanes {
        1 if matches!(scalar, Scalar::Long | Scalar::ULong) => format!("l{kind}"),
        1 => kind.into(),
        _ => {
            let length = match scalar.bits() {
                8 => "hh",
                16 => "h",
                32 => "hl",
                _ => "l",
            };
            format!("v{lanes}{length}{kind}")
        }
    }
}
