#![no_main]

use kernelscope::link::{self, Workspace};
use kernelscope::workbench::Session;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = link::open(text);
    // No fuzzer finds a checksum, so the text also stands for the JSON behind one.
    let Ok(workspace) = serde_json::from_str::<Workspace>(text) else { return };
    let Ok(url) = link::make("", &workspace) else { return };
    assert_eq!(link::open(&url).as_ref(), Ok(&workspace));
    let mut session = Session::default();
    for pane in &workspace.panes {
        session.compile(&workspace.request(pane));
    }
});
