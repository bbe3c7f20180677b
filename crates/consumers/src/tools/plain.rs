//! Any other YAML. Nothing is known of its reader, so it has to mean the same under both specifications.

use crate::candidate::Candidate;
use crate::{Consumer, Profile};

pub(crate) struct Plain;

impl Consumer for Plain {
    fn profile(&self) -> &'static Profile {
        const { &Profile::new("yaml", "plain YAML", None) }
    }

    fn recognise(&self, _candidate: &Candidate<'_>) -> Option<String> {
        None
    }
}
