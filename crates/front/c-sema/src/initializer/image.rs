//! The bytes that an initialiser of constants gives its object.

use c_preprocess::report::Checked;
use c_preprocess::token::At;

use crate::constant::Address;
use crate::limits;
use crate::program::{ExprId, Image, InitialValue, Initializer, StoredAddress, Variable, VariableId};
use crate::types::Ty;
use crate::{Checker, reject};

impl Checker<'_, '_> {
    pub(crate) fn reserve_initialized(&mut self, bytes: u64, at: At) -> Checked {
        self.initialized_bytes = self.initialized_bytes.saturating_add(bytes);
        if self.initialized_bytes > limits::INITIALIZED_BYTES {
            reject!(self, at, "initialised data is larger than the limit of {} MB", limits::INITIALIZED_BYTES >> 20);
        }
        Ok(())
    }

    pub(crate) fn static_image(&mut self, ty: Ty, values: &Initializer, at: At) -> Checked<Image> {
        self.reserve_initialized(self.program.types.layout(ty).size, at)?;
        match self.image(ty, values) {
            Ok(image) => Ok(image),
            Err(culprit) => reject!(self, self.at(culprit), "initializer element is not a compile-time constant"),
        }
    }

    /// Whether a static object could start with this value.
    pub(crate) fn is_static_value(&self, value: ExprId) -> bool {
        match self.type_of(value) {
            Ty::Record(_) => self.function.is_none(),
            ty => self.image(ty, &vec![InitialValue { offset: 0, value }]).is_ok(),
        }
    }

    /// The bytes that an initialiser gives, or its first value that is not a constant.
    pub(crate) fn image(&self, ty: Ty, values: &Initializer) -> Result<Image, ExprId> {
        let mut image = Image { bytes: vec![0; self.program.types.layout(ty).size as usize], addresses: Vec::new() };
        for &InitialValue { offset, value } in values {
            self.write_constant(&mut image, offset, value).ok_or(value)?;
        }
        Ok(image)
    }

    fn write_constant(&self, image: &mut Image, offset: u64, value: ExprId) -> Option<()> {
        let bytes = &mut image.bytes[offset as usize..];
        match self.type_of(value) {
            Ty::Number(number) => {
                let size = number.scalar.by(1).size() as usize;
                for (index, slot) in (0..number.lanes).zip(bytes.chunks_mut(size)) {
                    slot.copy_from_slice(&self.lane(value, index, 0)?.to_le_bytes()[..size]);
                }
            }
            Ty::Pointer(_) => match self.address(value, 0)? {
                Address { base: Some(target), offset: addend } => {
                    image.addresses.push(StoredAddress { offset, target, addend })
                }
                Address { base: None, offset: address } => bytes[..8].copy_from_slice(&address.to_le_bytes()),
            },
            ty @ Ty::Record(_) => {
                let Address { base: source, offset: start } = self.address_of(value, 0)?;
                let source = self.fixed_image(source?)?;
                let start = u32::try_from(start).ok()?;
                let size = self.program.types.layout(ty).size;
                let copied = source.bytes.get(start as usize..)?.get(..size as usize)?;
                bytes[..copied.len()].copy_from_slice(copied);
                for address in &source.addresses {
                    if let Some(within) = address.offset.checked_sub(start.into()).filter(|&within| within < size) {
                        image.addresses.push(StoredAddress { offset: offset + within, ..*address });
                    }
                }
            }
            _ => _ = self.constant_of(value)?,
        }
        Some(())
    }

    /// The initial value of a static object, unless it may have changed. No literal has before a function runs.
    pub(crate) fn fixed_image(&self, id: VariableId) -> Option<&Image> {
        let Variable { name, ty, image, .. } = &self.program.variables[id];
        let is_fresh = name.is_none() && self.function.is_none();
        image.as_ref().filter(|_| is_fresh || ty.is_const || ty.space == Some(ir::AddressSpace::Constant))
    }
}
