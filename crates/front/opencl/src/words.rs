//! What OpenCL C adds to the preprocessor: keywords, pragmas and macros.

use c_preprocess::token::Kind;
use c_preprocess::{Keyword, Pragma};
use c_sema::Dialect as _;

use crate::{OpenCl, macros};

impl c_preprocess::Dialect for OpenCl<'_> {
    fn name(&self) -> &'static str {
        "OpenCL C"
    }

    fn keyword(&self, word: &str) -> Option<Keyword> {
        Some(Keyword::Reserved(match word {
            "kernel" | "__kernel" => Kind::Kernel,
            "global" | "__global" => Kind::Global,
            "local" | "__local" => Kind::Local,
            "constant" | "__constant" => Kind::Constant,
            "private" | "__private" => Kind::Private,
            "__generic" => Kind::Generic,
            "generic" if self.options.has_generic_space() => return Some(Keyword::Contextual(Kind::Generic)),
            "read_only" | "__read_only" => Kind::ReadOnly,
            "write_only" | "__write_only" => Kind::WriteOnly,
            "read_write" | "__read_write" => Kind::ReadWrite,
            "half" => Kind::Half,
            "vec_step" => Kind::VecStep,
            _ => return None,
        }))
    }

    fn predefined_macro(&self, name: &str) -> Option<String> {
        macros::definition(name, self.options)
    }

    fn pragma(&self, words: &[&str]) -> Option<Pragma> {
        Some(match *words {
            ["OPENCL", "FP_CONTRACT", ..] => Pragma::Standard,
            ["OPENCL", "EXTENSION", name, ":", "enable" | "disable" | "begin" | "end", ..] => {
                if macros::is_known_extension(name) {
                    return Some(Pragma::Accepted);
                }
                let message = format!("OpenCL extension '{name}' is unknown or not supported; ignoring it");
                Pragma::Ignored { culprit: Some(2), message }
            }
            ["OPENCL", "EXTENSION", ..] => {
                let message = "expected '#pragma OPENCL EXTENSION name : enable' or 'disable'; ignoring it";
                Pragma::Ignored { culprit: None, message: message.to_owned() }
            }
            _ => return None,
        })
    }

    fn has_builtin(&self, name: &str) -> bool {
        name.starts_with("__") && (self.builtin(name).is_some() || c_sema::is_common_builtin(name))
    }

    fn has_attribute(&self, name: &str) -> bool {
        c_sema::attribute_kind(self, name).is_some()
    }
}
