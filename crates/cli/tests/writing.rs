//! No command loses a file, and none crashes on a stream that cannot be written.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output};

const KERNEL: &str = "#include \"seven.h\"\nkernel void k(global int *p) { *p = SEVEN; }\n";
const HEADER: &str = "#define SEVEN 7\n";
/// Makes a write fail after its first block.
const SMALL_DISK: &str = "trap '' XFSZ; ulimit -f 1;";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("k.cl", KERNEL);
        folder.write("seven.h", HEADER);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    /// `$K` is the command line.
    fn shell(&self, script: &str) -> Output {
        let mut command = Command::new("sh");
        command.args(["-c", script]).env("K", env!("CARGO_BIN_EXE_kernelscope"));
        command.current_dir(self.0.path()).output().unwrap()
    }

    fn status(&self, script: &str) -> Option<i32> {
        self.shell(script).status.code()
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    let test = format!("// RUN: kernelscope compile %s --target amdgpu | FileCheck %s\n// CHECK: old\n{KERNEL}");
    folder.write("test.cl", &test);
    folder.write("out.s", "old");
    folder
        .write("report.md", &format!("```c\nkernel void k(global int *p) {{\n{}}}\n```\n", "  *p += 1;\n".repeat(200)));
    for command in [
        "check --update test.cl",
        "compile k.cl --target amdgpu -o out.s",
        "compile k.cl --target amdgpu -o new.s",
        "extract report.md -o .",
    ] {
        let output = folder.shell(&format!("{SMALL_DISK} \"$K\" {command}"));
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("too large"), "{output:?}");
    }
    assert_eq!((folder.read("test.cl"), folder.read("out.s"), folder.count()), (test, "old".into(), 5));
}

#[test]
fn the_output_never_replaces_what_was_read() {
    let folder = Folder::new();
    symlink("k.cl", folder.0.path().join("soft")).unwrap();
    fs::hard_link(folder.0.path().join("seven.h"), folder.0.path().join("hard")).unwrap();
    for command in [
        "compile k.cl --target ir -o k.cl",
        "compile k.cl --target ir -o ./seven.h",
        "compile k.cl --target ir -o soft",
        "compile soft -x cl --target ir -o k.cl",
        "compile k.cl --target ir -o hard",
        "compile - -I . --target ir -o k.cl < k.cl",
        "opt k.cl -o seven.h",
        "reduce k.cl --matches store -o seven.h",
    ] {
        let output = folder.shell(&format!("\"$K\" {command}"));
        assert_eq!(output.status.code(), Some(1), "{command}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("would replace the input"), "{output:?}");
        assert_eq!([folder.read("k.cl"), folder.read("seven.h")], [KERNEL, HEADER]);
    }
}

#[test]
fn opt_and_reduce_work_in_place() {
    let folder = Folder::new();
    for command in ["opt f.ll --passes dce -o f.ll", "reduce f.ll --matches @f -o f.ll"] {
        folder.write("f.ll", "define void @f(i32 %x) {\n  %unused = add i32 %x, 1\n  ret void\n}\n");
        assert_eq!(folder.status(&format!("\"$K\" {command}")), Some(0));
        assert!(folder.read("f.ll").contains("@f(") && !folder.read("f.ll").contains("add"));
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_links() {
    let folder = Folder::new();
    let path = |name: &str| folder.0.path().join(name);
    let mode = |name: &str| path(name).metadata().unwrap().permissions().mode() & 0o777;
    folder.write("old.ll", "old");
    fs::set_permissions(path("old.ll"), fs::Permissions::from_mode(0o751)).unwrap();
    symlink("old.ll", path("to-old")).unwrap();
    symlink("new.ll", path("to-new")).unwrap();
    for link in ["to-old", "to-new"] {
        assert_eq!(folder.status(&format!("umask 022; \"$K\" compile k.cl --target ir -o {link}")), Some(0));
        assert!(path(link).is_symlink() && folder.read(link).contains("store i32 7"));
    }
    assert_eq!([mode("old.ll"), mode("new.ll")], [0o751, 0o644]);
}

#[test]
fn devices_and_pipes_are_written_as_streams() {
    let folder = Folder::new();
    let compile = "\"$K\" compile k.cl --target ir -o";
    assert_eq!(folder.status(&format!("{compile} /dev/null")), Some(0));
    for script in [format!("{compile} /dev/stdout"), format!("mkfifo pipe; {compile} pipe & cat pipe; wait")] {
        assert!(String::from_utf8_lossy(&folder.shell(&script).stdout).contains("store i32 7"), "{script}");
    }
    folder.shell(&format!("(echo first; {compile} /dev/stdout; echo last) >> log"));
    let log = folder.read("log");
    assert!(log.starts_with("first\n") && log.contains("store i32 7") && log.ends_with("last\n"), "{log}");
}

#[test]
fn a_full_stream_gives_a_status_and_no_crash() {
    let folder = Folder::new();
    folder.write("bad.cl", "// RUN: false\nkernel void k({");
    for command in [
        "compile bad.cl --target ir 2>/dev/full",
        "compile missing.cl --target ir 2>/dev/full",
        "check bad.cl 2>/dev/full",
        "compile k.cl --target ir >/dev/full 2>&1",
        "completions bash >/dev/full",
        "--help >/dev/full",
    ] {
        assert_eq!(folder.status(&format!("\"$K\" {command}")), Some(1), "{command}");
    }
    assert_eq!(folder.status("\"$K\" no-such-command 2>/dev/full"), Some(2));
}

#[test]
fn a_reader_that_has_gone_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_kernelscope"));
    assert!(command.args(["completions", "bash"]).stdout(writer).status().unwrap().success());
}
