//! What the command line reads from the disk, and what it may write there.

#[path = "../../../tests/api/variants.rs"]
mod variants;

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

#[test]
fn a_file_as_people_save_it_prints_what_a_clean_one_does() {
    let folder = tempfile::tempdir().unwrap();
    let kernel = "// café\n#define TWICE(x) \\\n  (2 * (x))\nkernel void k(global int *p) {\n  *p = TWICE(*p);\n}\n";
    let module = "; café\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n";
    let compile = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        let output = kernelscope(folder.path(), &["compile", name, "--target", "spirv"]);
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        output.stdout
    };
    for (plain_name, name, text) in [("a.cl", "a b.CL", kernel), ("a.ll", "a b.LL", module)] {
        let clean = compile(plain_name, text.as_bytes());
        for variant in variants::as_people_save_it(text) {
            assert_eq!(compile(name, &variant), clean, "{variant:?}");
        }
    }
}

#[test]
fn stray_characters_are_named_with_a_caret_under_them() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("a.cl", "/* 😀 */ constant char a[] = “a”;", "curly quote", 29),
        ("a.ll", "/* 😀 */ target triple = “spir64”", "curly quote", 25),
        ("a.cl", "\u{1b}[32mint x;", "colour code", 0),
        ("a.ll", "\u{1b}[32m; a", "colour code", 0),
    ];
    for (name, text, cause, indent) in cases {
        fs::write(folder.path().join(name), text).unwrap();
        let diagnostics =
            String::from_utf8(kernelscope(folder.path(), &["compile", name, "--target", "ir"]).stderr).unwrap();
        let lines: Vec<&str> = diagnostics.lines().collect();
        assert!(lines[0].contains(cause) && lines[2].ends_with(&format!("| {}^", " ".repeat(indent))), "{diagnostics}");
    }
}

#[test]
fn run_lines_start_no_program_and_write_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let commands = ["touch a", "sh -c 'touch b'", "echo $(touch c) `touch d`", "echo a > e", "kernelscope opt %s -o f"];
    fs::write(folder.path().join("a.ll"), commands.map(|command| format!("; RUN: {command}\n")).concat()).unwrap();
    let output = kernelscope(folder.path(), &["check", "a.ll"]);
    assert!(String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).contains("not run"), "{output:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_check_that_was_not_made_shows_in_the_exit_status() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.ll"), "; RUN: true\n; RUN: outside | FileCheck %s\n; CHECK: a\n").unwrap();
    fs::write(folder.path().join("a.md"), "No example.\n").unwrap();
    for (arguments, status) in
        [(&["check", "a.ll"][..], 1), (&["check", "a.ll", "--allow-not-run"], 0), (&["check", "a.md"], 1)]
    {
        let output = kernelscope(folder.path(), arguments);
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        assert!(!String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    }
}
