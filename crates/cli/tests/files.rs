//! What the command line reads from the disk, and what it may write there.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use kernelscope::Target;
use kernelscope::link::{self, Workspace};
use kernelscope::workbench::File;

fn kernelscope(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_kernelscope")).args(arguments).current_dir(folder).output().unwrap()
}

#[test]
fn a_windows_file_with_spaces_in_its_path_finds_its_header() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("My Kernels")).unwrap();
    let save = |name: &str, text: &str| {
        let bytes: Vec<u8> = ["\u{feff}", text].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(folder.path().join("My Kernels").join(name), bytes).unwrap();
    };
    save("the answer.H", "#define ANSWER \\\r\n 42");
    save("a b.CL", "#include \"the answer.H\"\r\nkernel void k(global int *p) { *p = ANSWER; }");
    let output = kernelscope(folder.path(), &["run", "My Kernels/a b.CL", "--global", "1"]);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "p = 42\n", "{output:?}");
}

#[test]
fn a_link_writes_only_new_files_inside_the_folder_and_no_escapes_to_the_terminal() {
    let root = tempfile::tempdir().unwrap();
    let absolute = root.path().join("absolute.cl").display().to_string();
    let file = |name: &str| File { name: name.into(), text: "\u{1b}[2J".into() };
    let files = ["../up.cl", "..\\back.cl", "..", &absolute].map(file);
    let url = link::make("http://localhost/", &Workspace::new(files.into(), &[Target::Ir])).unwrap();
    let open = || kernelscope(root.path(), &["link", "--open", &url, "--output", "inside"]).status.success();
    assert!(open());
    let count = |folder: &Path| fs::read_dir(folder).unwrap().count();
    assert_eq!((count(root.path()), count(&root.path().join("inside"))), (1, 4));

    let edited = root.path().join("inside/up.cl");
    fs::write(&edited, "edited").unwrap();
    assert!(!open());
    assert_eq!(fs::read_to_string(edited).unwrap(), "edited");

    let printed = kernelscope(root.path(), &["link", "--open", &url]).stdout;
    assert!(printed.ends_with(b"[2J\n") && !printed.contains(&0x1b));
}

#[test]
fn updating_checks_loses_no_text() {
    let folder = tempfile::tempdir().unwrap();
    let latin1 = b"; RUN: echo a | FileCheck %s\n; caf\xe9\n";
    fs::write(folder.path().join("a.ll"), latin1).unwrap();
    let output = kernelscope(folder.path(), &["check", "--update", "a.ll"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("UTF-8"));
    assert_eq!(fs::read(folder.path().join("a.ll")).unwrap(), latin1);
}
