use kernelscope::workbench::{File, Request, Session};
use kernelscope::{Input, Language, Options, Program, Style, Target, render};

const MODULE: &str = "define void @f() {\n  ret void\n}\n";

#[test]
fn the_page_and_the_command_line_see_one_language() {
    let commented = format!("/* It gave:\n{MODULE}*/\nint f(void) {{ return 1; }}\n");
    for (name, text, language) in [
        ("pasted-over.cl", MODULE, Language::LlvmIr),
        ("typed-over.ll", "int f(void) { return 1; }", Language::OpenCl),
        ("globals.ll", "@g = global i32 0\n", Language::LlvmIr),
        ("commented", &commented, Language::OpenCl),
        ("macros.s", "#define N 1\ns_endpgm\n", Language::Assembly),
        ("empty", "", Language::OpenCl),
    ] {
        assert_eq!(Program::build(Input::new(name, text), &Options::default()).language, language, "{name}");
        let request = Request::new(File { name: name.into(), text: text.into() }, Target::Ir);
        assert_eq!(Session::default().compile(&request).language, language, "{name}");
    }
}

#[test]
fn an_error_in_a_language_that_we_do_not_read_names_it() {
    for (text, named) in [
        ("[numthreads(1, 1, 1)]\nvoid main() {}", true),
        ("__global__ void kernel(int *p) {}", true),
        ("// Once __global__ in CUDA.\nkernel void k(void) { oops; }", false),
    ] {
        let program = Program::build(Input::new("source", text), &Options::default());
        let message = render(&program.diagnostics[0], &program.sources, Style::Plain);
        assert_eq!(message.contains("which Kernelscope does not read; make LLVM IR of it"), named, "{message}");
    }
}
