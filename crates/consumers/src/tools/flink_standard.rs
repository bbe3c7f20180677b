//! Flink's `config.yaml`, from 1.19 on: YAML 1.2, with values printed again where an option wants a string.

use yamlens_model::expectation::Expectation;
use yamlens_model::path::Path;
use yamlens_readers::Reader;
use yamlens_schema::Accepts;
use yamlens_syntax::{Child, Node};
use yamlens_workspace::joined;

use crate::Scalar;
use crate::candidate::{Candidate, RECOGNISED_WITHIN};
use crate::idioms::text_for_its_only_reader;
use crate::{Consumer, Idiom, Profile};

const SECTIONS: [&str; 5] = ["jobmanager", "taskmanager", "restart-strategy", "historyserver", "high-availability"];
const KEYS: [&str; 7] = [
    "parallelism.default",
    "execution.checkpointing",
    "state.backend",
    "state.checkpoints",
    "env.java.opts",
    "pipeline.name",
    "kubernetes.operator.",
];
/// Many programs have a `state.backend` or a `pipeline.name` when it is nested, so fewer keys tell then.
const NESTED_KEYS: [(&str, &str); 4] =
    [("parallelism", "default"), ("execution", "checkpointing"), ("state", "checkpoints"), ("state", "savepoints")];
const NEIGHBOURS: [&str; 5] =
    ["flink-conf.yaml", "log4j-cli.properties", "log4j-session.properties", "masters", "../bin/flink"];

/// Words in the names of options that take a fraction, where `0.10` loses nothing.
const FRACTIONS: [&str; 15] = [
    "fraction",
    "ratio",
    "factor",
    "multiplier",
    "utilization",
    "boundary",
    "cpu",
    "cores",
    "threshold",
    "percent",
    "rate",
    "weight",
    "min",
    "max",
    "quantile",
];

pub(super) struct FlinkStandard;

impl Consumer for FlinkStandard {
    fn profile(&self) -> &'static Profile {
        const {
            let profile = Profile::new("flink-standard", "Flink's config.yaml", Some(Reader::FlinkStandard));
            &Profile { types_by_path: true, prints_point_zero: true, ..profile }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        let file = candidate.file;
        if file.name() != "config.yaml" {
            return None;
        }
        let is_flinks = |key: &str| {
            SECTIONS.contains(&key.split('.').next().unwrap_or(key)) || KEYS.iter().any(|known| key.starts_with(known))
        };
        let has_flinks_key = |entry: Child<'_>| {
            let outer = entry.key.map(Node::text).unwrap_or_default();
            let mut inner = entry.value.children().take(16).filter_map(|child| child.key);
            is_flinks(&outer) || inner.any(|key| NESTED_KEYS.contains(&(&outer, key.written())))
        };
        if candidate.root.into_iter().flat_map(Node::children).take(RECOGNISED_WITHIN).any(has_flinks_key) {
            return Some("it is a `config.yaml` with Flink's keys".into());
        }
        let folder = file.folder()?;
        let beside_flink = NEIGHBOURS.iter().any(|name| file.lookup.exists(&joined(folder, name)));
        beside_flink.then(|| "it is a `config.yaml` beside Flink's other files".into())
    }

    fn expectation(&self, path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        let mut last_words = path.keys().rev().flat_map(|key| key.rsplit(['.', '-'])).take(3);
        (!last_words.any(|word| FRACTIONS.contains(&word))).then_some(Expectation::TEXT)
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        text_for_its_only_reader(scalar)
    }
}
