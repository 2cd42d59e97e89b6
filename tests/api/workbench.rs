use kernelscope::Target;
use kernelscope::workbench::{self, Code, File, Request, Session};

const LOOP: &str = "kernel void k(global int *p, int n) {
    for (int i = 0; i < n; i++)
        atomic_add(p, i);
}";

fn request(text: &str, target: Target) -> Request {
    Request { hides_directives: true, ..Request::new(File { name: "k.cl".into(), text: text.into() }, target) }
}

fn marks(old: &str, new: &str) -> String {
    let code = |text: &str| Code { text: text.into(), origins: vec![0; text.lines().count()] };
    workbench::diff(&code(old), &code(new)).marks
}

#[test]
fn a_diff_ignores_renumbering_and_nothing_else() {
    let old = "v_mov_b32 v0, 1\nv_mov_b32 v1, 2\nv_sub_f32 v0, v0, v1\n";
    assert_eq!(marks(old, "v_mov_b32 v5, 1\nv_mov_b32 v3, 2\nv_sub_f32 v4, v5, v3\n"), "   ");
    assert_eq!(marks(old, "v_mov_b32 v5, 1\nv_mov_b32 v3, 2\nv_sub_f32 v4, v3, v5\n"), "  -+");
    assert_eq!(marks(old, "v_mov_b32 v0, 1\nv_mov_b32 v1, 3\nv_sub_f32 v0, v0, v1\n"), " -+ ");
    assert_eq!(marks("%1 = add i32 %x, 1\nret i32 %1\n", "%7 = add i32 %x, 1\nret i32 %7\n"), "  ");
    assert_eq!(marks("%1 = OpIAdd %uint %x %uint_1\n", "%1 = OpIAdd %uint %x %uint_2\n"), "-+");
    assert_eq!(marks("%1 = OpIAdd %v2uint %x %x\n", "%1 = OpIAdd %v4uint %x %x\n"), "-+");
}

#[test]
fn every_stage_of_every_target_has_the_loop_in_its_graph() {
    for target in Target::ALL {
        let pipeline = workbench::Pipeline::new(&request(LOOP, target)).unwrap();
        for (step, pass) in pipeline.rows("").iter().enumerate() {
            let code = pipeline.code_after(Some(step as u32)).unwrap();
            let [graph] = &workbench::flow_graphs(code)[..] else { panic!("one function in\n{}", code.text) };
            let edges = || {
                graph
                    .blocks
                    .iter()
                    .zip(0..)
                    .flat_map(|(block, from)| block.successors.iter().map(move |&to| (from, to)))
            };
            let is_reached = |block: u32| edges().any(|(from, to)| to == block && from != to);
            let holds = edges().any(|(from, to)| to <= from) && (1..graph.blocks.len() as u32).all(is_reached);
            assert!(holds, "after {}: {:?}\n{}", pass.name, edges().collect::<Vec<_>>(), code.text);
        }
    }
}

#[test]
fn every_instruction_of_the_examples_has_help() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../www/examples");
    let mut missing = std::collections::BTreeSet::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        for target in [Target::Hsail, Target::Amdgpu, Target::Spirv, Target::Dxil] {
            let code = Session::default().compile(&request(&text, target)).code.unwrap_or_default();
            let is_declaration = |line: &str| {
                ["\tkernarg_", "\targ_", "\talign(", "\trequired"].iter().any(|start| line.starts_with(start))
            };
            let is_instruction = |line: &&str| line.starts_with([' ', '\t']) && line.len() > 2 && !is_declaration(line);
            let lines = code.text.lines().zip(code.origins).filter(|line| line.1 > 0).map(|line| line.0);
            let unexplained = lines.filter(is_instruction).filter(|line| workbench::help(target, line).is_none());
            missing.extend(unexplained.map(String::from));
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn columns_count_as_an_editor_does() {
    let compiled = Session::default().compile(&request("/* 😀 */ int x = y;", Target::Ir));
    let place = compiled.diagnostics[0].place.as_ref().unwrap();
    assert_eq!((place.line, place.column, place.end_column), (1, 17, 18));
}

#[test]
fn text_in_a_bug_report_stays_text() {
    let mut request = request("// ```\n// <b>", Target::Spirv);
    request.files[0].name = "`<i>`.cl".into();
    request.flags = "'-DX=$(date)'".into();
    let report = workbench::bug_report(&request, "# ````", "", "http://localhost/#k1").unwrap();
    assert!(report.starts_with("`````text\n# ````\n`````\n"), "{report}");
    assert!(report.contains("`__i__.cl`\n\n````c\n// ```\n// <b>\n````\n"), "{report}");
    assert!(report.contains("kernelscope compile __i__.cl --target spirv '-DX=$(date)'\n"), "{report}");
}
