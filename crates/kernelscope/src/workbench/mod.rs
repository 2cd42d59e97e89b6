//! What the page's views show, as plain data that crosses into JavaScript.
//!
//! ```
//! use kernelscope::Target;
//! use kernelscope::workbench::{File, Request, Session};
//!
//! let text = "kernel void k(global int *p) {\n  *p = 7;\n}".into();
//! let request = Request::new(File { name: "k.cl".into(), text }, Target::Spirv);
//! let code = Session::default().compile(&request).code.unwrap();
//! let store = code.text.lines().position(|line| line.contains("OpStore")).unwrap();
//! assert_eq!(code.origins[store], 2);
//! ```

mod checks;
mod code;
mod compile;
mod diff;
mod flow;
mod help;
mod message;
mod paste;
mod pipeline;
mod report;
mod request;
mod resources;
mod runs;
mod session;
mod shrink;

pub use checks::{CheckLine, RunLine, Verdict, check, update_checks};
pub use code::{Code, OutputSyntax};
pub use compile::Compiled;
pub use diff::Diff;
pub use flow::{FlowBlock, FlowGraph};
pub use help::{Builtin, builtins, help};
pub use message::{Message, Place};
pub use paste::{Paste, PasteKind, read_paste};
pub use pipeline::{PassRow, Pipeline, pass_times};
pub(crate) use report::{OUTPUT_LABEL, SOURCE_LABEL};
pub use report::{bug_report, command_line};
pub use request::{File, Request};
pub use resources::Usage;
pub use runs::{Buffer, Form, RunMode, RunRequest, RunResult, launch_form, run};
pub use session::Session;
pub use shrink::{Goal, meets_goal, start_shrinking};
