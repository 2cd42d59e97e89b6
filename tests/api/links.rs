use kernelscope::Target;
use kernelscope::link::{self, LinkError, Tool, Workspace};
use kernelscope::workbench::File;

const FROZEN: &str = include_str!("../links/format-1.kernelscope");

fn workspace(text: &str) -> Workspace {
    Workspace::new(vec![File { name: "k.cl".into(), text: text.into() }], &[Target::Hsail, Target::Amdgpu])
}

#[test]
fn the_frozen_link_of_format_1_opens() {
    let opened = link::open(FROZEN).unwrap();
    assert_eq!(opened.files[0].text, "kernel void frozen(global int *p) {\n\tp[0] = N; // é\n}\n");
    assert_eq!((&*opened.compiler, &*opened.flags, &*opened.note), ("0.1.0", "-DN=7", "Look at the store"));
    assert_eq!((opened.tool, &*opened.launch.args["p"]), (Some(Tool::Run), "1,2,3,4"));
    assert!(opened.panes.iter().map(|pane| pane.target).eq(Target::ALL[..4].iter().copied()));
    assert!(opened.panes.iter().all(|pane| pane.digest.is_some()));
}

#[test]
fn any_text_comes_back_from_letters_and_digits() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in (0..40).chain([70_000]) {
        let sent = workspace(&(0..length).map(|_| random.char(..)).collect::<String>());
        let url = link::make("", &sent).unwrap();
        assert!(url[1..].bytes().all(|byte| byte.is_ascii_alphanumeric()));
        assert_eq!(link::open(&url), Ok(sent));
    }
}

#[test]
fn a_link_survives_wrapping_and_punctuation() {
    let (start, end) = FROZEN.trim().split_at(70);
    assert_eq!(link::open(&format!("<{start}\r\n> {end}>).")), link::open(FROZEN));
    for pause in ["%0A", "%0D%0A%3E%20", "%250A", "\n&gt; "] {
        assert_eq!(link::open(&format!("{start}{pause}{end}")), link::open(FROZEN), "{pause}");
    }
    for after in ["%3E", "%22", "%29.", "&quot;", "> and issue #12", &" many words".repeat(100)] {
        assert_eq!(link::open(&format!("See #3 or {start}{end}{after}")), link::open(FROZEN), "{after}");
    }
}

#[test]
fn a_site_loses_its_own_fragment_and_a_link_needs_a_pane() {
    assert!(link::make("http://localhost/#top", &workspace("")).unwrap().starts_with("http://localhost/#k1"));
    assert_eq!(link::make("", &Workspace { panes: Vec::new(), ..workspace("") }), Err(LinkError::Empty));
}

#[test]
fn damage_is_named() {
    let url = FROZEN.trim();
    for at in url.find("#k1").unwrap() + 3..url.len() {
        let other = if &url[at..=at] == "A" { "B" } else { "A" };
        assert_eq!(link::open(&url[..at]), Err(LinkError::Damaged));
        assert_eq!(link::open(&format!("{}{other}{}", &url[..at], &url[at + 1..])), Err(LinkError::Damaged));
    }
    assert_eq!(link::open("http://localhost/#k2abc"), Err(LinkError::NewerFormat));
    assert_eq!(link::open("http://localhost/#top"), Err(LinkError::NotALink));
}

#[test]
fn an_ordinary_kernel_makes_a_short_link() {
    let url = link::make("", &workspace(include_str!("../../www/examples/tiled-multiply.cl"))).unwrap();
    assert!(url.len() < 750, "{}", url.len());
}

#[test]
fn too_much_is_refused() {
    assert_eq!(link::make("", &workspace(&" ".repeat(17 << 20))), Err(LinkError::TooLarge));
}
