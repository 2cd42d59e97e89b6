//! Reducing a case for another compiler.

use std::process::{Command, Output};

const KERNELSCOPE: &str = env!("CARGO_BIN_EXE_kernelscope");

const SOURCE: &str = "#ifndef STEP
#define STEP 1
#endif
kernel void k(global int *p, global int *q) {
  q[0] = 3 * q[1];
  p[0] += STEP;
  q[2] = 5;
}
";

/// Kernelscope itself stands for the other compiler, which flags can make wrong.
fn reduce_against(flags: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("k.cl"), SOURCE).unwrap();
    let own =
        ["reduce", "k.cl", "--disagrees", "--global", "1", "--", KERNELSCOPE, "compile", "{}", "--target", "amdgpu"];
    Command::new(KERNELSCOPE).args(own).args(flags).current_dir(folder.path()).output().unwrap()
}

#[test]
fn the_assembly_comes_from_the_command_for_each_candidate() {
    let output = reduce_against(&["-DSTEP=2"]);
    let reduced = String::from_utf8_lossy(&output.stdout);
    assert!(reduced.contains("STEP;") && !reduced.contains("q["), "{output:?}");
}

#[test]
fn a_command_that_agrees_or_fails_is_told_apart() {
    for (flags, message) in [(&[][..], "do not disagree"), (&["-DSTEP=oops"], "undeclared identifier 'oops'")] {
        let output = reduce_against(flags);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn a_global_that_is_still_used_keeps_its_definition() {
    let folder = tempfile::tempdir().unwrap();
    let module = "@kept = external global i32\ndefine ptr @f() {\n  ret ptr @kept\n}\n";
    std::fs::write(folder.path().join("f.ll"), module).unwrap();
    let args = ["reduce", "f.ll", "--matches", "ret ptr @kept"];
    let output = Command::new(KERNELSCOPE).args(args).current_dir(folder.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("@kept = "), "{output:?}");
}
