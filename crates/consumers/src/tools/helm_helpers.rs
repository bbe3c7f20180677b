//! The files among a chart's templates that make no manifest. A named template is checked where it is included.

use crate::candidate::Candidate;
use crate::chart::helmignore::is_ignored;
use crate::chart::layout;
use crate::{Consumer, Profile, Syntax};

pub(super) struct HelmHelpers;

impl Consumer for HelmHelpers {
    fn profile(&self) -> &'static Profile {
        const { &Profile { syntax: Syntax::Text, ..Profile::new("helm-helpers", "Helm helpers or notes", None) } }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let file = candidate.file;
        let chart = layout::chart_of_template(file)?;
        if !layout::is_manifest(file.name()) {
            return Some("Helm makes no manifest of it".into());
        }
        is_ignored(file.path?, chart, file.lookup).then(|| "the chart's `.helmignore` leaves it out".into())
    }
}
