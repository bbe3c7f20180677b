//! `flink-conf.yaml`, which Flink up to 1.20 reads line by line and not as YAML.

use crate::candidate::Candidate;
use crate::{Consumer, Profile, Syntax};

pub(super) struct Flink;

impl Consumer for Flink {
    fn profile(&self) -> &'static Profile {
        const { &Profile { syntax: Syntax::FlinkLines, ..Profile::new("flink", "Flink's line format", None) } }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        // `flink-configuration-configmap.yaml` and the like are manifests.
        let is_named = candidate.stem() == "flink-conf" || candidate.file.name().starts_with("flink-conf.yaml.");
        (is_named && !(candidate.has("apiVersion") && candidate.has("kind")))
            .then(|| "it is named `flink-conf.yaml`".into())
    }
}
