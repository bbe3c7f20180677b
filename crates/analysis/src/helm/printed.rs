//! What each action of the open template prints, and where. Hovers and inlay hints share it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::landing::{Interest, Landing, landings};
use super::subject::Subject;
use crate::model::file::File;

pub(super) struct Printed {
    /// Each action's first output, by the offset at which the action ends.
    pub outputs: BTreeMap<usize, String>,
    pub landings: Vec<Landing>,
}

impl Printed {
    pub(super) fn of(file: File<'_>) -> Arc<Self> {
        file.cached(&(), |file| {
            let (subject, mut outputs) = (Subject::of(file), BTreeMap::new());
            let passes = subject.flow().inspect(|pass| {
                for (action, span) in &pass.outputs {
                    outputs.entry(action.span.end).or_insert_with(|| pass.text.string[span.clone()].trim().to_owned());
                }
            });
            Self { landings: landings(&subject.template, passes, file, Interest::Actions), outputs }
        })
    }
}
