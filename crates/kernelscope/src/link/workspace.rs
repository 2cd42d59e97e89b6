//! All that the page shows. Links and drafts store these types, so a new field needs a default, and an old
//! one keeps its name and meaning.

use serde::{Deserialize, Serialize};

use crate::Target;
use crate::running::LaunchSpec;
use crate::workbench::{File, Request, RunMode};

const MAX_FILES: usize = 256;
const MAX_PANES: usize = 9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Workspace {
    /// The version of Kernelscope that gave the panes' digests.
    pub compiler: String,
    pub note: String,
    /// For every pane, before its own.
    pub flags: String,
    pub shows_directives: bool,
    pub shows_bands: bool,
    /// The file in each editor. There are one or two.
    pub editors: Vec<u32>,
    /// The first and last selected line of the first editor, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<(u32, u32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<Tool>,
    pub launch: LaunchSpec,
    pub run_mode: RunMode,
    /// Where the user has dragged each divider, in thousandths.
    pub dividers: Vec<(String, u32)>,
    /// The pane that is shown alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximized: Option<u32>,
    pub panes: Vec<Pane>,
    pub files: Vec<File>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Pane {
    pub view: View,
    pub file: u32,
    pub flags: String,
    pub target: Target,
    /// Of the output that the sender saw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<u32>,
    /// The chosen place in the pipeline, for passes and flow graphs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// The chosen function, for flow graphs and resources.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The text that the list of passes counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tracked: Option<String>,
    /// The pane on the other side of a diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum View {
    Code,
    Passes,
    Flow,
    Resources,
    Diff,
}

/// What is open below the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Tool {
    Run,
    Check,
    Shrink,
}

impl Pane {
    /// The first file's code.
    pub fn new(target: Target) -> Pane {
        Pane {
            view: View::Code,
            file: 0,
            flags: String::new(),
            target,
            digest: None,
            step: None,
            function: None,
            tracked: None,
            against: None,
        }
    }
}

impl Workspace {
    /// The first file in the editor, and its code for each target.
    pub fn new(files: Vec<File>, targets: &[Target]) -> Workspace {
        Workspace {
            compiler: crate::VERSION.into(),
            note: String::new(),
            flags: String::new(),
            shows_directives: false,
            shows_bands: false,
            editors: vec![0],
            selection: None,
            tool: None,
            launch: LaunchSpec::default(),
            run_mode: RunMode::Interpreter,
            dividers: Vec::new(),
            maximized: None,
            panes: targets.iter().copied().map(Pane::new).collect(),
            files,
        }
    }

    /// What a pane asks of the compiler.
    pub fn request(&self, pane: &Pane) -> Request {
        Request {
            files: self.files.clone(),
            file: pane.file,
            target: pane.target,
            flags: format!("{} {}", self.flags, pane.flags).trim().into(),
            hides_directives: !self.shows_directives,
        }
    }

    /// Whether the counts are within their limits, and each index names something.
    pub(super) fn is_sound(&self) -> bool {
        let mut files = self.editors.iter().copied().chain(self.panes.iter().map(|pane| pane.file));
        let mut panes = self.panes.iter().filter_map(|pane| pane.against).chain(self.maximized);
        self.files.len() <= MAX_FILES
            && (1..=MAX_PANES).contains(&self.panes.len())
            && (1..=2).contains(&self.editors.len())
            && files.all(|file| (file as usize) < self.files.len())
            && panes.all(|pane| (pane as usize) < self.panes.len())
    }
}
