//! The intrinsics that an item runs alone, other than arithmetic.

use ir::{Access, Align, Intrinsic, Result, Span, Type, bail, bit_mask};

use super::Run;
use super::access::Touch;
use super::code::{Cell, Leaf, Step};
use super::item::Item;
use crate::Argument;
use crate::image::{CHANNEL_ORDER, Sampler};
use crate::printf::{self, MAX_PRINTED_BYTES, Printed};

impl Run<'_> {
    pub(super) fn builtin(&mut self, item: &mut Item, step: &Step, intrinsic: Intrinsic) -> Result {
        use Intrinsic::*;
        let (launch, sub_group_size) = (self.launch, self.sub_group_size);
        let first = step.args.first().map_or(0, |_| item.arg(step, 0, 0).bits);
        let axis = first as usize;
        let value = match intrinsic {
            GlobalId => launch.global_id(self.group, item.index)[axis],
            GlobalOffset => launch.global_offset[axis],
            LocalId => launch.local_id(item.index)[axis].into(),
            GroupId => self.group[axis].into(),
            GlobalSize => launch.global_size[axis].into(),
            LocalSize | EnqueuedLocalSize => launch.local_size[axis].into(),
            GroupCount => launch.group_counts()[axis].into(),
            Dimensions => launch.dimensions.into(),
            SubGroupLocalId => (item.index % sub_group_size).into(),
            SubGroupId => (item.index / sub_group_size).into(),
            SubGroupSize => self.sub_group_of(item.index).len() as u64,
            SubGroupMaxSize => sub_group_size.into(),
            SubGroupCount | EnqueuedSubGroupCount => launch.group_items().div_ceil(sub_group_size).into(),
            Sampler => first,
            MemCopy | MemMove | MemSet => return self.move_bytes(item, step, intrinsic == MemSet),
            NarrowPointer => {
                let pointer = item.arg(step, 0, 0);
                let space = self.memory.locate(pointer, 0, "").ok().map(|(id, _)| self.memory.object(id).space);
                item.set(step, 0, if space == step.to.address_space() { pointer } else { Cell::defined(0) });
                return Ok(());
            }
            Printf => self.print(item, step),
            Trap => bail!(Span::NONE, "the kernel traps"),
            _ => return self.image(item, step, intrinsic),
        };
        item.set(step, 0, Cell::defined(if step.to.is_int() { value & bit_mask(step.to.bits()) } else { value }));
        Ok(())
    }

    fn move_bytes(&mut self, item: &Item, step: &Step, is_fill: bool) -> Result {
        let [to, from, size, align] = [0, 1, 2, 3].map(|slot| item.arg(step, slot, 0));
        if size.bits == 0 {
            return Ok(());
        }
        let write = Touch {
            access: Access::plain(Align::of(align.bits.max(1))),
            size: size.bits,
            is_write: true,
            span: self.span_of(item, step),
        };
        let target = self.locate(item, step, to, write)?;
        self.check_race(item, target, write, false);
        self.outcome.instructions += size.bits / 16;
        if is_fill {
            (0..size.bits)
                .for_each(|byte| self.memory.write(target.0, target.1, Leaf { first_bit: 8 * byte, bits: 8 }, from));
            return Ok(());
        }
        let read = Touch { is_write: false, ..write };
        let source = self.locate(item, step, from, read)?;
        self.check_race(item, source, read, false);
        self.memory.copy(target, source, size.bits as usize);
        Ok(())
    }

    /// Gives what `printf` returns.
    fn print(&mut self, item: &Item, step: &Step) -> u64 {
        let func = &self.module.functions[item.frame().func];
        let Some(template) =
            self.memory.string(item.arg(step, 0, 0)).filter(|_| self.outcome.printed.len() < MAX_PRINTED_BYTES)
        else {
            return u64::MAX;
        };
        let mut args = func.args(step.value).iter().zip(&step.args).skip(1);
        self.outcome.printed += &printf::format(&template, &mut |wanted| {
            let (&value, cells) = args.next()?;
            let (ty, cells) = (func.ty(value).scalar(), item.cells(cells));
            if wanted.is_string {
                return self.memory.string(*cells.first()?).map(Printed::String);
            }
            Some(Printed::Numbers(
                if ty.bits() == 0 { Type::I64 } else { ty },
                cells.iter().map(|cell| cell.bits).collect(),
            ))
        });
        0
    }

    fn image(&mut self, item: &mut Item, step: &Step, intrinsic: Intrinsic) -> Result {
        let func = &self.module.functions[item.frame().func];
        let Some((Argument::Image(image), _)) = self.args.get_mut(item.arg(step, 0, 0).bits as usize) else {
            bail!(Span::NONE, "this is not one of the kernel's images")
        };
        let slot = if intrinsic == Intrinsic::ImageSample { 2 } else { 1 };
        let coordinate = |axis: usize| {
            let cell = item.cells(step.args.get(slot)?).get(axis).filter(|_| axis < image.coordinate_count())?;
            let is_float = func.ty(func.arg(step.value, slot)).is_float();
            Some(if is_float { f32::from_bits(cell.bits as u32) } else { cell.bits as i32 as f32 })
        };
        let coordinates = [0, 1, 2].map(|axis| coordinate(axis).unwrap_or(0.0));
        let at = coordinates.map(|coordinate| coordinate as i64);
        let convert = |bits: u64, from: Type, to: Type| {
            if from.is_float() { to.encode_float(from.decode_float(bits)) } else { bits }
        };
        let texel = match intrinsic {
            Intrinsic::ImageFormat => Some([image.channels.data_type(); 4]),
            Intrinsic::ImageOrder => Some([CHANNEL_ORDER; 4]),
            Intrinsic::ImageSize => {
                let axis = item.arg(step, 1, 0).bits as usize;
                Some([image.size[if axis == 3 { image.axes().min(2) } else { axis }]; 4])
            }
            Intrinsic::ImageSample => {
                Some(image.sample(Sampler::from_bits(item.arg(step, 1, 0).bits as u32), coordinates))
            }
            Intrinsic::ImageRead => image.read(at),
            _ => {
                let (ty, channels) = (func.ty(func.arg(step.value, 2)).scalar(), item.cells(&step.args[2]));
                let texel = std::array::from_fn(|channel| {
                    channels.get(channel).map_or(0, |cell| convert(cell.bits, ty, Type::Float) as u32)
                });
                image.write(at, texel).map(|()| texel)
            }
        };
        let Some(texel) = texel else {
            bail!(Span::NONE, "out of bounds: {at:?} is outside an image of {:?} texels", image.size)
        };
        let stored = if step.to.is_float() { Type::Float } else { Type::I32 };
        (0..step.result.len())
            .for_each(|lane| item.set(step, lane, Cell::defined(convert(texel[lane % 4].into(), stored, step.to))));
        Ok(())
    }
}
