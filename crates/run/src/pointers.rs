//! Buffers that a kernel reaches through a pointer in another argument: in a struct, a table or an integer.
//!
//! Each machine has its own addresses, so a launch says only where the pointers lie. The machine fills them in
//! before the run, and afterwards they become numbers that are the same on every machine, so that results compare.

use std::borrow::Cow;

use ir::{Result, Shape, Span, bail, little_endian};

use crate::launch::write_bits;
use crate::{Argument, Launch, Parameter, ParameterKind, Signature};

const POINTER_BYTES: usize = 8;

/// In results, buffer number n seems to start at n times this, counted from 1.
const NEUTRAL_SPACING: u64 = 1 << 32;

/// Where the address of a buffer goes.
#[derive(Clone, Debug, PartialEq)]
pub struct Pointer {
    /// What the buffer is called, such as `view.data`.
    pub name: String,
    /// The index, among the launch's arguments, of the value or buffer that holds the address.
    pub holder: usize,
    /// In bytes, within the holder.
    pub offset: usize,
}

impl Pointer {
    fn slot<'a>(&self, args: &'a mut [Argument]) -> Option<&'a mut [u8]> {
        match args.get_mut(self.holder)? {
            Argument::Buffer(bytes) | Argument::Value(bytes) => bytes.get_mut(self.offset..)?.get_mut(..POINTER_BYTES),
            _ => None,
        }
    }
}

/// A launch's arguments on one machine.
pub(crate) struct Placed<'a> {
    /// Those for the kernel's parameters, with the addresses filled in.
    pub(crate) args: Cow<'a, [Argument]>,
    /// Of each pointer's buffer.
    pub(crate) addresses: Vec<u64>,
}

impl Launch {
    /// How many of the arguments are for the kernel's own parameters.
    pub(crate) fn direct_count(&self) -> usize {
        self.args.len().saturating_sub(self.pointers.len())
    }

    /// The signature's parameters, and one more for each buffer behind a pointer.
    pub fn parameters(&self, signature: &Signature) -> Vec<Parameter> {
        let indirect = self.pointers.iter().map(|pointer| Parameter {
            name: pointer.name.clone(),
            spelling: String::new(),
            kind: ParameterKind::Buffer,
            shape: Shape::Opaque { size: 0 },
            is_read: true,
            is_written: true,
        });
        signature.parameters.iter().cloned().chain(indirect).collect()
    }

    /// `allocate` puts a named buffer in the machine's memory, and gives its address.
    pub(crate) fn place_buffers(&self, mut allocate: impl FnMut(&str, Vec<u8>) -> Result<u64>) -> Result<Placed<'_>> {
        let mut args = Cow::Borrowed(&self.args[..]);
        let mut addresses = Vec::new();
        // A buffer comes after its holder, so going backwards its own pointers are filled in before it is placed.
        for pointer in self.pointers.iter().rev() {
            let (Some(Argument::Buffer(bytes)), Some(slot)) = (args.to_mut().pop(), pointer.slot(args.to_mut())) else {
                bail!(Span::NONE, "the pointer to '{}' does not lie within an earlier argument", pointer.name);
            };
            let address = allocate(&pointer.name, bytes)?;
            write_bits(slot, address);
            addresses.push(address);
        }
        addresses.reverse();
        Ok(Placed { args, addresses })
    }

    /// Rewrites each pointer in a run's results that leads into one of the buffers at `addresses`.
    pub(crate) fn neutralize_pointers(&self, results: &mut [Argument], addresses: &[u64]) {
        let buffers = &self.args[self.direct_count()..];
        for pointer in &self.pointers {
            let Some(slot) = pointer.slot(results) else { continue };
            let value = little_endian(slot);
            for (index, (&address, buffer)) in addresses.iter().zip(buffers).enumerate() {
                let offset = value.wrapping_sub(address);
                if buffer.contents().is_some_and(|bytes| offset <= bytes.len() as u64) {
                    write_bits(slot, (index as u64 + 1) * NEUTRAL_SPACING + offset);
                }
            }
        }
    }
}
