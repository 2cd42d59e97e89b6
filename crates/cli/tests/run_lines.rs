//! A call of `kernelscope` in a `RUN:` line does what it does in a shell.

use std::process::Command;

use kernelscope::Input;
use kernelscope::check::{Status, check};

const KERNEL: &str = "#warning hello\nkernel void k(global int *p) { p[get_global_id(0) + 1] = SEVEN; }\n";

#[test]
fn run_lines_and_the_command_line_give_the_same_output_and_status() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("k.cl"), KERNEL).unwrap();
    for (command, status) in [
        ("compile k.cl --target=hsail -DSEVEN=7 --verify", 0),
        ("compile k.cl --target spirv", 1),
        ("compile k.cl -DSEVEN=7", 2),
        ("compile k.cl -DSEVEN=7 --target x86", 2),
        ("compile k.cl k.cl -DSEVEN=7 --target ir", 2),
        ("compile k.cl -DSEVEN=7 --target ir -z", 2),
        ("opt k.cl -DSEVEN=7 --passes sroa,dce", 0),
        ("opt k.cl -DSEVEN=7 --passes gnv", 1),
        ("run k.cl -DSEVEN=7 --global 2", 0),
        ("run k.cl -DSEVEN=7 --global 2 --target amdgpu --arg p=0,0", 1),
        ("run k.cl -DSEVEN=7 --global 2 --compare", 0),
        ("run k.cl -DSEVEN=7 --budget=3", 1),
        ("run k.cl -DSEVEN=7 --budget many", 2),
        ("run k.cl -DSEVEN=7 --target spirv", 2),
        ("run k.cl -DSEVEN=7 --target amdgpu --compare", 2),
    ] {
        let mut real = Command::new(env!("CARGO_BIN_EXE_kernelscope"));
        let real = real.args(command.split(' ')).current_dir(folder.path()).output().unwrap();
        assert_eq!(real.status.code(), Some(status), "{command}");

        let text = format!("RUN: kernelscope {command} > out 2>&1\nRUN: FileCheck %s --strict-whitespace < out");
        let runs = check(Input { name: "test", text: &text, includes: &|_| Some(KERNEL.into()) }).runs;
        assert_eq!(matches!(runs[0].status, Status::Failed(_)), status != 0, "{command}");
        // clap words its complaints in its own way.
        if status != 2 {
            assert_eq!(runs[1].checks[0].input, String::from_utf8([real.stderr, real.stdout].concat()).unwrap());
        }
    }
}
