//! For `<kernel-scope>` and the markdown-it plug-in.

use kernelscope::example::{self, Example};
use kernelscope::link::Workspace;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::tools::thrown;
use crate::{Result, to_js};

/// `names` and `values` are the element's attributes.
#[wasm_bindgen(js_name = exampleWorkspace)]
pub fn example_workspace(source: &str, names: Vec<String>, values: Vec<String>) -> Result<Ts<Workspace>> {
    to_js(&thrown(Example::new(source, names.into_iter().zip(values).collect()))?.workspace())
}

#[wasm_bindgen(js_name = exampleResults)]
pub fn example_results(workspace: Ts<Workspace>) -> Result<String> {
    thrown(example::results(&workspace.to_rust()?))
}

/// The HTML for a fenced block at this line of a document, if it is an example. Throws if its checks fail.
#[wasm_bindgen(js_name = renderExample)]
pub fn render_example(info: &str, source: &str, document: &str, line: u32) -> Result<Option<String>> {
    thrown(example::render_fence(info, source, document, line))
}
