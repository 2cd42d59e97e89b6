use std::process::Command;

use serde_json::Value;

fn compile(flags: &str) -> String {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/execute/tiles.cl");
    let mut command = Command::new(env!("CARGO_BIN_EXE_kernelscope"));
    let output =
        command.args(["compile", source, "--target", "amdgpu"]).args(flags.split_whitespace()).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn json(flags: &str) -> Vec<Value> {
    serde_json::from_str(&compile(&format!("{flags} --json"))).unwrap()
}

#[test]
fn resources_are_those_of_the_code() {
    let usage = &json("--resources")[0];
    assert_eq!((usage["function"].as_str(), usage["ldsBytes"].as_u64()), (Some("multiply"), Some(32)));
    assert!(compile("").contains(&format!(".vgpr_count: {}\n", usage["vgprs"])));
    assert!(compile("--resources").contains("LDS        32 bytes"));
}

#[test]
fn passes_come_with_their_times_and_their_code() {
    assert!(json("--times").iter().any(|step| step["pass"] == "gvn" && step["milliseconds"].is_number()));
    assert!(json("--print-after sroa")[0]["text"].as_str().unwrap().contains("= phi float"));
}
