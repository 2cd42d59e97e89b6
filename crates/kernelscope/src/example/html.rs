//! An example as HTML that needs no script, and that `<kernel-scope>` brings to life.

use std::fmt::Write;

use super::{Example, results};
use crate::workbench::{Compiled, Session};
use crate::{Language, Target};

impl Example {
    /// The source and each output. It is one line, so that Markdown leaves it alone.
    pub fn to_html(&self) -> String {
        let workspace = self.workspace();
        let source = &workspace.files[0].text;
        let language = Language::detect("", source).fence_tag();
        let mut html = String::from("<kernel-scope");
        for (name, value) in &self.attributes {
            _ = write!(html, " {name}=\"{}\"", escape(value));
        }
        _ = write!(html, " style=\"display:block;margin:1em 0\"><pre><code class=\"language-{language}\">");
        _ = write!(html, "{}</code></pre>", escape(source));
        let mut session = Session::default();
        for (index, pane) in workspace.panes.iter().enumerate() {
            let compiled = session.compile(&workspace.request(pane));
            let origins = compiled.code.iter().flat_map(|code| &code.origins).map(u32::to_string);
            let state = match compiled.code {
                Some(_) => format!("data-origins=\"{}\"", origins.collect::<Vec<_>>().join(" ")),
                None => "data-error".into(),
            };
            let attributes = format!("data-output=\"{}\" {state}", pane.target.name());
            html += &output(&attributes, title(pane.target), &warnings(&compiled), &text(compiled), index == 0);
        }
        if self.launch.is_some() {
            html +=
                &output("data-output=\"run\"", "Run", "", &results(&workspace).unwrap_or_else(|error| error), false);
        }
        html + "</kernel-scope>"
    }
}

fn title(target: Target) -> &'static str {
    ["HSAIL", "AMDGPU", "SPIR-V", "DXIL", "LLVM IR"][target as usize]
}

/// The code, or why there is none.
fn text(Compiled { code, diagnostics, refusal, .. }: Compiled) -> String {
    let messages = diagnostics.into_iter().chain(refusal).map(|message| message.rendered);
    code.map_or_else(|| messages.collect(), |code| code.text)
}

/// Those beside the code. Without code, the text has them.
fn warnings(compiled: &Compiled) -> String {
    let messages = compiled.diagnostics.iter().filter(|_| compiled.code.is_some());
    messages.map(|message| message.rendered.as_str()).collect()
}

fn output(attributes: &str, title: &str, warnings: &str, text: &str, is_open: bool) -> String {
    let warnings = match warnings.trim_end() {
        "" => String::new(),
        text => format!("<pre data-warnings style=\"max-height:8em;overflow:auto\">{}</pre>", escape(text)),
    };
    format!(
        "<details {attributes}{}><summary>{title}</summary>{warnings}\
         <pre style=\"max-height:16em;overflow:auto\"><samp>{}</samp></pre></details>",
        if is_open { " open" } else { "" },
        escape(text.trim_end())
    )
}

/// Braces too, which the template languages of site generators would read.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' | '<' | '>' | '"' | '{' | '\n' | '\r' => _ = write!(escaped, "&#{};", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    escaped
}
