//! `kernelscope mdbook`, a preprocessor: it reads a book as JSON, and prints it with its examples rendered.

use std::path::Path;

use kernelscope::example::render_fence;
use serde_json::Value;

use crate::io::{self, File};
use crate::{Failure, Outcome, markdown};

#[derive(clap::Args)]
pub(crate) struct Mdbook {
    #[command(subcommand)]
    question: Option<Question>,
}

#[derive(clap::Subcommand)]
enum Question {
    /// Exits with 0 if the examples can be rendered for this back end of mdBook
    Supports { renderer: String },
}

impl Mdbook {
    pub(crate) fn run(&self) -> Outcome {
        if let Some(Question::Supports { renderer }) = &self.question {
            return if renderer == "html" { Ok(()) } else { Err(Failure::Reported) };
        }
        let (context, mut book): (Value, Value) = serde_json::from_str(&File::read(Path::new("-"))?.text)
            .map_err(|error| Failure::Input(format!("standard input is not a book from mdBook: {error}")))?;
        let site = context["config"]["preprocessor"]["kernelscope"]["site"].as_str();
        // mdBook 0.5 renamed the list.
        let list = if book.get("items").is_some() { "items" } else { "sections" };
        if let Some(items) = book.get_mut(list) {
            render_chapters(items, site)?;
        }
        io::print(&book.to_string())
    }
}

fn render_chapters(items: &mut Value, site: Option<&str>) -> Outcome {
    let chapters =
        items.as_array_mut().into_iter().flatten().filter_map(|item| item.get_mut("Chapter")?.as_object_mut());
    for chapter in chapters {
        let path = chapter.get("path").and_then(Value::as_str).unwrap_or_default().to_string();
        if let Some(Value::String(content)) = chapter.get_mut("content") {
            *content = render(content, &path, site)?;
        }
        chapter.get_mut("sub_items").map_or(Ok(()), |items| render_chapters(items, site))?;
    }
    Ok(())
}

fn render(document: &str, path: &str, site: Option<&str>) -> Outcome<String> {
    let (mut rendered, mut copied) = (String::new(), 0);
    let mut script = site.map(|site| script_tag(site, path));
    for fence in markdown::fences(document) {
        let html = render_fence(&fence.info, &fence.source, path, fence.line).map_err(|messages| {
            io::eprint(&messages);
            Failure::Reported
        })?;
        let Some(html) = html else { continue };
        // A blank line ends the HTML, and must stay inside any list or quotation that the block is in.
        let before = &document[..fence.range.start];
        let margin = before.rsplit('\n').next().unwrap_or_default().replace(|c| !matches!(c, '>' | '\t'), " ");
        rendered += &format!("{}<div>{}{html}</div>\n{margin}", &before[copied..], script.take().unwrap_or_default());
        copied = fence.range.end;
    }
    Ok(rendered + &document[copied..])
}

/// A relative `site` starts from the book's root.
fn script_tag(site: &str, chapter: &str) -> String {
    let is_absolute = site.starts_with('/') || site.contains("://");
    let to_root = "../".repeat(if is_absolute { 0 } else { chapter.matches(['/', '\\']).count() });
    let site = site.trim_end_matches('/').replace('"', "%22");
    format!("<script type=\"module\" src=\"{to_root}{site}/embed.js\"></script>")
}
