//! What the runtime puts in memory for a launch: the arguments, the hidden ones, the packet and the queue.

use ir::{Result, Span, bail};

use super::Dispatch;
use crate::Argument;
use crate::launch::write_bits;
use crate::printf::MAX_PRINTED_BYTES;
use crate::simulator::assembly::ArgumentInfo;
use crate::simulator::images::{image_descriptor, sampler_descriptor};
use crate::simulator::memory::{LDS_APERTURE, SCRATCH_APERTURE};

impl Dispatch<'_> {
    fn add_buffer(&mut self, bytes: Vec<u8>, name: &str) -> u64 {
        self.memory.allocate(Argument::Buffer(bytes), name.into())
    }

    pub(super) fn pass_arguments(&mut self) -> Result {
        let (launch, info) = (self.launch, &self.kernel.info);
        let mut queue = vec![0; 256];
        write_bits(&mut queue[0x40..0x48], LDS_APERTURE >> 32 | SCRATCH_APERTURE);
        self.queue_address = self.add_buffer(queue, "the queue");
        // Scalar loads of arguments are widened freely, and the runtime leaves room for that.
        let mut segment = vec![0; info.argument_bytes as usize + 64];
        self.memory.noise.fill(&mut segment);
        let mut lds_bytes = self.kernel.field("group_segment_fixed_size", 0) as u64;
        let placed = launch.place_buffers(|name, bytes| Ok(self.add_buffer(bytes, &format!("'{name}'"))))?;
        let mut given = placed.args.iter().enumerate();
        for arg in &info.args {
            let bytes = match (!arg.kind.starts_with("hidden_")).then(|| given.next()).flatten() {
                Some((index, argument)) => self.explicit_argument(index, argument, arg, &mut lds_bytes)?,
                None => self.hidden_argument(&arg.kind, lds_bytes).to_le_bytes().to_vec(),
            };
            let place = segment.iter_mut().skip(arg.offset as usize).take(arg.size as usize);
            place.zip(bytes).for_each(|(byte, new)| *byte = new);
        }
        self.addresses.extend(placed.addresses.into_iter().map(Some));
        if lds_bytes > self.assembly.processor.lds_bytes().into() {
            bail!(
                Span::NONE,
                "a group needs {lds_bytes} bytes of LDS, but {} has {}",
                self.assembly.processor.name(),
                self.assembly.processor.lds_bytes()
            );
        }
        self.memory.lds = vec![0; (lds_bytes as usize).next_multiple_of(4)];
        self.arguments_address = self.add_buffer(segment, "the kernel's arguments");

        let mut packet = vec![0; 64];
        write_bits(&mut packet[2..4], launch.dimensions.into());
        for axis in 0..3 {
            write_bits(&mut packet[4 + 2 * axis..][..2], launch.local_size[axis].into());
            write_bits(&mut packet[12 + 4 * axis..][..4], launch.global_size[axis].into());
        }
        write_bits(&mut packet[24..32], self.kernel.field("private_segment_fixed_size", 0) as u64 | lds_bytes << 32);
        write_bits(&mut packet[40..48], self.arguments_address);
        self.packet_address = self.add_buffer(packet, "the dispatch packet");
        Ok(())
    }

    fn explicit_argument(
        &mut self,
        index: usize,
        argument: &Argument,
        info: &ArgumentInfo,
        lds_bytes: &mut u64,
    ) -> Result<Vec<u8>> {
        let name = format!("argument {index}");
        let contents = argument.contents().map(|_| self.memory.allocate(argument.clone(), name.clone()));
        self.addresses.push(contents);
        let bits = match (argument, contents, &*info.kind) {
            (Argument::Value(bytes), _, "by_value") => return Ok(bytes.clone()),
            (Argument::Buffer(_), Some(address), "global_buffer") => address,
            (Argument::Value(bytes), _, "global_buffer") if bytes.iter().all(|&byte| byte == 0) => 0,
            (Argument::Local(size), _, "dynamic_shared_pointer") => {
                let start = lds_bytes.next_multiple_of(info.pointee_align.max(1).into());
                *lds_bytes = start + u64::from(*size);
                start
            }
            (Argument::Image(image), Some(address), "image") => {
                self.add_buffer(image_descriptor(image, address, self.assembly.processor.generation()), &name)
            }
            (Argument::Sampler(bits), _, "sampler") => self.add_buffer(sampler_descriptor(*bits), &name),
            (.., kind) => bail!(Span::NONE, "{name} of the launch is not of the kind that the kernel takes, {kind}"),
        };
        Ok(bits.to_le_bytes().to_vec())
    }

    fn hidden_argument(&mut self, kind: &str, lds_bytes: u64) -> u64 {
        let launch = self.launch;
        let axis = ["_x", "_y", "_z"].iter().position(|suffix| kind.ends_with(suffix));
        match (kind.get("hidden_".len()..kind.len() - 2 * usize::from(axis.is_some())).unwrap_or(""), axis) {
            ("block_count", Some(axis)) => launch.group_counts()[axis].into(),
            ("group_size", Some(axis)) => launch.local_size[axis].into(),
            ("global_offset", Some(axis)) => launch.global_offset[axis],
            ("grid_dims", _) => launch.dimensions.into(),
            ("shared_base", _) => LDS_APERTURE >> 32,
            ("private_base", _) => SCRATCH_APERTURE >> 32,
            ("queue_ptr", _) => self.queue_address,
            ("dynamic_lds_size", _) => lds_bytes - self.kernel.field("group_segment_fixed_size", 0) as u64,
            ("printf_buffer", _) => {
                // It starts with the bytes that are used, and the bytes that there is room for.
                let mut buffer = vec![0; MAX_PRINTED_BYTES + 8];
                write_bits(&mut buffer[4..8], MAX_PRINTED_BYTES as u64);
                let address = self.add_buffer(buffer, "the printf buffer");
                *self.printf_address.insert(address)
            }
            _ => 0,
        }
    }
}
