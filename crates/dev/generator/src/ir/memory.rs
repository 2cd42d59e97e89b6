//! Loads, stores, copies and atomics. A work-item writes only regions of its own, so there is no race.

use fastrand::Rng;

use super::types::{BOOL, I32, Type};
use super::{CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE, Value, Writer};
use crate::{GROUP_SIZE, ITEMS, OWN_MEMORY_ROW, RESULTS_PER_ITEM};

const REGION_WORDS: u32 = 8;
/// Also the alignment of each region.
const REGION_BYTES: u32 = 4 * REGION_WORDS;

const ATOMICS: [&str; 13] =
    ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "uinc_wrap", "udec_wrap"];

#[derive(Clone)]
pub(super) struct Pointer {
    ty: &'static str,
    name: String,
    align: u32,
}

impl Pointer {
    /// As in the name of an intrinsic.
    fn suffix(&self) -> String {
        let space = [PRIVATE, GLOBAL, CONSTANT, LOCAL, GENERIC].iter().position(|&ty| ty == self.ty);
        format!("p{}", space.expect("every address space is listed"))
    }
}

impl std::fmt::Display for Pointer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

pub(super) fn globals(random: &mut Rng) -> String {
    let words: Vec<String> = (0..REGION_WORDS).map(|_| I32.random_constant(random).to_string()).collect();
    let region = format!("[{REGION_WORDS} x i32]");
    format!(
        "@table = internal addrspace(2) constant {region} [{}], align {REGION_BYTES}\n\
         @cells = internal addrspace(3) global [{GROUP_SIZE} x {region}] undef, align {REGION_BYTES}\n\
         @exchange = internal addrspace(3) global [{GROUP_SIZE} x i32] undef, align 4\n",
        words.join(", ")
    )
}

impl Writer {
    pub(super) fn add_private_region(&mut self) {
        let name = self.assign(format_args!("alloca [{REGION_WORDS} x i32], align {REGION_BYTES}"));
        self.add_region(PRIVATE, name);
    }

    pub(super) fn add_kernel_regions(&mut self) {
        let region = format!("[{REGION_WORDS} x i32]");
        let rows = self.assign(format_args!("getelementptr i32, {GLOBAL} %out, i64 {}", OWN_MEMORY_ROW * ITEMS));
        let name = self.assign(format_args!("getelementptr inbounds {region}, {GLOBAL} {rows}, i32 %id"));
        self.add_region(GLOBAL, name);
        let name = self.assign(format_args!("getelementptr inbounds {region}, {LOCAL} @cells, i32 %lid"));
        self.add_region(LOCAL, name);
    }

    fn add_region(&mut self, ty: &'static str, name: String) {
        let region = Pointer { ty, name, align: REGION_BYTES };
        let source = self.read_only_region();
        self.copy("memcpy", &region, &source, &I32.splat(REGION_BYTES.into()));
        self.regions.push(region);
    }

    pub(super) fn digest_of_regions(&mut self) -> Value {
        let mut digest = I32.splat(0);
        // The global one is among the results already.
        for region in self.regions.clone().iter().filter(|region| region.ty != GLOBAL) {
            let words = I32.by(REGION_WORDS);
            let contents = self.emit(words, format_args!("load {words}, {region}, align {REGION_BYTES}"));
            digest = self.mix(digest, contents);
        }
        digest
    }

    fn read_only_region(&mut self) -> Pointer {
        if self.one_in(4) {
            return Pointer { ty: CONSTANT, name: "@table".into(), align: REGION_BYTES };
        }
        let index = self.existing(I32);
        let index = self.binary("and", &index, &I32.splat(127));
        let name = self.assign(format_args!("getelementptr inbounds i32, {GLOBAL} %in, {index}"));
        Pointer { ty: GLOBAL, name, align: 4 }
    }

    fn writable_region(&mut self) -> Pointer {
        let regions = self.regions.clone();
        if !self.uses_generic_pointers || self.one_in(2) {
            return self.pick(&regions);
        }
        let [first, second] = [(); 2].map(|()| {
            let region = self.pick(&regions);
            self.assign(format_args!("addrspacecast {region} to {GENERIC}"))
        });
        let condition = self.condition(1, 0);
        let name = self.assign(format_args!("select {condition}, {GENERIC} {first}, {GENERIC} {second}"));
        Pointer { ty: GENERIC, name, align: REGION_BYTES }
    }

    /// A place in a region with room for `size` bytes, at a multiple of `step`.
    fn place_in(&mut self, region: &Pointer, size: u32, step: u32) -> Pointer {
        let places = (REGION_BYTES - size) / step + 1;
        let index = if self.one_in(2) {
            I32.splat(self.random.u32(..places).into())
        } else {
            let index = self.existing(I32);
            self.binary("and", &index, &I32.splat((1 << places.ilog2()) - 1))
        };
        let name = self.assign(format_args!("getelementptr inbounds [{step} x i8], {region}, {index}"));
        Pointer { name, align: step.min(region.align), ..*region }
    }

    fn place_for(&mut self, region: &Pointer, ty: Type) -> Pointer {
        let size = ty.total_bits() / 8;
        let step = self.pick(&[1, 2, 4, 4, size.next_power_of_two(), size.next_power_of_two()]);
        self.place_in(region, size, step)
    }

    pub(super) fn load_anywhere(&mut self, ty: Type, depth: u32) -> Value {
        if ty.total_bits() > 8 * REGION_BYTES {
            return self.operand(ty, depth);
        }
        let region = if self.one_in(2) { self.read_only_region() } else { self.writable_region() };
        let place = self.place_for(&region, ty);
        let volatile = if self.one_in(10) { "volatile " } else { "" };
        let loaded = self.emit(ty, format_args!("load {volatile}{ty}, {place}, align {}", place.align));
        self.with_one_nan(loaded)
    }

    /// Changes memory, and may give what was there.
    pub(super) fn memory_statement(&mut self) -> Option<Value> {
        let region = self.writable_region();
        match self.random.u8(..10) {
            0 => self.fill_or_copy(&region),
            1 | 2 if matches!(region.ty, GLOBAL | LOCAL) => return Some(self.atomic(&region)),
            3 if region.ty == GLOBAL => self.add_to_total(),
            _ => self.store(&region),
        }
        None
    }

    fn store(&mut self, region: &Pointer) {
        let ty = Some(self.some_type()).filter(|ty| ty.fills_bytes() && ty.total_bits() <= 8 * REGION_BYTES);
        let value = self.operand(ty.unwrap_or(I32), 2);
        let value = self.with_one_nan(value);
        let place = self.place_for(region, value.ty);
        let volatile = if self.one_in(10) { "volatile " } else { "" };
        self.line(format_args!("store {volatile}{value}, {place}, align {}", place.align));
    }

    fn fill_or_copy(&mut self, region: &Pointer) {
        let most = self.pick(&[3, 7, 8, 12, 15, 16]);
        let mut size = I32.splat(most.into());
        if self.one_in(3) {
            let mask = self.existing(I32);
            size = self.binary("and", &mask, &size);
        }
        let step = self.pick(&[1, 4]);
        let to = self.place_in(region, most, step);
        if self.one_in(3) {
            let byte = self.operand(Type::integer(8), 1);
            let args = [to.to_string(), byte.to_string(), size.to_string(), BOOL.splat(0).to_string()];
            let call = self.call_text("void", &format!("llvm.memset.{}.i32", to.suffix()), &args);
            return self.line(call);
        }
        // Only a move may overlap its source.
        let (name, source) =
            if self.one_in(2) { ("memmove", self.writable_region()) } else { ("memcpy", self.read_only_region()) };
        let from = self.place_in(&source, most, step);
        self.copy(name, &to, &from, &size);
    }

    fn copy(&mut self, name: &str, to: &Pointer, from: &Pointer, size: &Value) {
        let name = format!("llvm.{name}.{}.{}.i32", to.suffix(), from.suffix());
        self.declarations.insert(format!("declare void @{name}({}, {}, i32, i1)\n", to.ty, from.ty));
        let [to, from] = [to, from].map(|pointer| format!("{} align {} {}", pointer.ty, pointer.align, pointer.name));
        self.line(format_args!("call void @{name}({to}, {from}, {size}, i1 false)"));
    }

    fn atomic(&mut self, region: &Pointer) -> Value {
        let ty = Type::integer(self.pick(&[8, 16, 32, 32, 32, 64]));
        let size = ty.bits / 8;
        let place = self.place_in(region, size, size);
        let [value, expected] = self.operands(ty, 1);
        let ordering = self.pick(&["monotonic", "monotonic", "seq_cst"]);
        if self.one_in(4) {
            let pair = self.assign(format_args!("cmpxchg {place}, {expected}, {value} {ordering} monotonic"));
            return self.emit(ty, format_args!("extractvalue {{ {ty}, i1 }} {pair}, 0"));
        }
        let operation = self.pick(&ATOMICS);
        self.emit(ty, format_args!("atomicrmw {operation} {place}, {value} {ordering}"))
    }

    /// All work-items add to one word, in any order.
    fn add_to_total(&mut self) {
        let value = self.operand(I32, 1);
        let index = (RESULTS_PER_ITEM - 1) * ITEMS;
        let total = self.assign(format_args!("getelementptr i32, {GLOBAL} %out, i64 {index}"));
        self.assign(format_args!("atomicrmw add {GLOBAL} {total}, {value} monotonic"));
    }
}
