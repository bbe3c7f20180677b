//! "Show Rendered": what a file becomes in one deployment, as a text that leads back to its sources.
//!
//! [`choices`] lists the deployments of a file, and [`Preview::of`] makes the text for one of them. Both may have to
//! build deployments, so neither belongs on the path of a keystroke.

mod choice;
mod share;
mod sources;
mod text;

use yamlens_check::rules::build::failure_finding;
use yamlens_deploy::graph::{self, Deployment};
use yamlens_deploy::rendered::Failure;
use yamlens_model::Severity;
use yamlens_model::source_map::SourceMap;
use yamlens_model::value::FileRange;
use yamlens_workspace::{FileId, Lookup};

pub use choice::{Choice, choices, has_choices};

/// The objects are written as `yamlens render` prints them. All else in the text is a comment.
#[derive(Default)]
pub struct Preview {
    pub text: String,
    sources: SourceMap<FileRange>,
}

impl Preview {
    /// `id` is that of a [`Choice`]. If its deployment is gone, the text says so.
    pub fn of(file: FileId, id: &str, lookup: &Lookup<'_>) -> Self {
        match choice::deployment(file, id, lookup) {
            Some(deployment) => text::write(file, &deployment, &graph::rendered(&deployment, lookup), lookup),
            None => Self::of_note(
                "This deployment is not there now. It has been renamed or removed, or what declares it does not build.",
            ),
        }
    }

    /// A preview that is only a comment.
    pub fn of_note(note: &str) -> Self {
        Self { text: format!("# {note}\n"), ..Self::default() }
    }

    /// Where the key, the value or the note at an offset is written.
    pub fn source_at(&self, offset: usize, lookup: &Lookup<'_>) -> Option<FileRange> {
        sources::at(self, offset, lookup)
    }
}

/// Why the real tool gives up, as a line for the user.
pub fn failure_text(failure: &Failure, deployment: &Deployment, lookup: &Lookup<'_>) -> String {
    // `check` is lenient where a script may yet write a file. The real tool is not.
    match failure_finding(failure, deployment, lookup) {
        Some(finding) => {
            let severity = finding.severity().max(Severity::Warning);
            format!("{}[{}]: {}", severity.name(), finding.rule, finding.message())
        }
        None => format!("{} needs a file that is not there yet", deployment.described()),
    }
}
