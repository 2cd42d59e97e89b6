//! The `kernelscope` crate for JavaScript. A function throws an `Error` for a request that makes no sense. After
//! one whose message starts with `panicked`, or any other exception, the instance must not be used again.

#[cfg(feature = "tools")]
pub mod examples;
#[cfg(feature = "tools")]
pub mod tools;

use std::cell::RefCell;

use kernelscope::Processor;
use kernelscope::link::{self, Workspace};
use kernelscope::workbench::{Compiled, Request, Session};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        // Otherwise the caller would learn only that `unreachable` was executed.
        wasm_bindgen::throw_str(&panic.to_string());
    }));
}

fn to_js<T: Tsify + Serialize>(value: &T) -> Result<Ts<T>> {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    Ok(Ts::new_unchecked(value.serialize(&serializer)?))
}

#[wasm_bindgen]
pub fn version() -> String {
    kernelscope::VERSION.into()
}

/// The names that `--cpu` takes.
#[wasm_bindgen]
pub fn processors() -> Vec<String> {
    Processor::all().iter().map(|processor| processor.name().into()).collect()
}

/// Compiles for one target. Calls in a row on the same files share the front end's work.
#[wasm_bindgen]
pub fn compile(request: Ts<Request>) -> Result<Ts<Compiled>> {
    let request = request.to_rust()?;
    to_js(&SESSION.with_borrow_mut(|session| session.compile(&request)))
}

/// `site` is the playground's address.
#[wasm_bindgen(js_name = makeLink)]
pub fn make_link(site: &str, workspace: Ts<Workspace>) -> Result<String> {
    Ok(link::make(site, &Workspace { compiler: version(), ..workspace.to_rust()? })?)
}

#[wasm_bindgen(js_name = openLink)]
pub fn open_link(url: &str) -> Result<Ts<Workspace>> {
    to_js(&link::open(url)?)
}
