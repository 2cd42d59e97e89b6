use kernelscope::Target;
use kernelscope::workbench::{self, File, Request, Session};

const LOOP: &str = "kernel void k(global int *p, int n) {
    for (int i = 0; i < n; i++)
        atomic_add(p, i);
}";

fn request(text: &str, target: Target) -> Request {
    Request { hides_directives: true, ..Request::new(File { name: "k.cl".into(), text: text.into() }, target) }
}

#[test]
fn a_count_does_not_blame_passes_that_only_respell_a_load() {
    let source = "kernel void k(global int *loaded, global int *out) { int payload = *loaded; *out = payload + 1; }";
    for target in [Target::Hsail, Target::Spirv, Target::Ir] {
        let rows = workbench::Pipeline::new(&request(source, target)).unwrap().rows("load");
        assert_eq!(rows[0].matches, 1);
        let changes = rows.windows(2).filter(|pair| !pair[1].translates && pair[0].matches != pair[1].matches);
        assert_eq!(changes.map(|pair| pair[1].name).collect::<Vec<_>>(), [""; 0], "{target:?}");
    }
}

#[test]
fn only_optional_passes_can_be_disabled() {
    let mut request = request(LOOP, Target::Ir);
    for (name, problem) in [("gvn,gnv", "no optional pass 'gnv'"), ("allocate-vgprs", "no optional pass 'alloc")] {
        request.flags = format!("--disable-pass={name}");
        let compiled = Session::default().compile(&request);
        assert!(compiled.code.is_none() && compiled.diagnostics[0].text.contains(problem));
    }
    for target in Target::ALL {
        let rows =
            workbench::Pipeline::new(&Request { target, flags: String::new(), ..request.clone() }).unwrap().rows("");
        for row in rows.iter().filter(|row| row.is_optional) {
            assert!(format!("--disable-pass={}", row.name).parse::<kernelscope::Options>().is_ok(), "{}", row.name);
        }
    }
}

#[test]
fn every_stage_of_every_target_has_the_loop_in_its_graph() {
    for target in Target::ALL {
        let pipeline = workbench::Pipeline::new(&request(LOOP, target)).unwrap();
        for (step, pass) in pipeline.rows("").iter().enumerate() {
            let code = pipeline.code_after(Some(step as u32)).unwrap();
            let [graph] = &pipeline.flow_graphs(Some(step as u32))[..] else {
                panic!("one function in\n{}", code.text)
            };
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
                ["\t;", "\tkernarg_", "\targ_", "\talign(", "\trequired"].iter().any(|start| line.starts_with(start))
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
