//! Extreme inputs, under caps that only a runaway would reach.

use crate::dumps::{Dump, RESOURCE};
use crate::extreme_inputs::{CYCLIC_SCHEMA, EXTREMES};
use crate::project::Project;

#[test]
fn extreme_inputs_are_checked_in_full_or_clearly_refused() {
    for extreme in EXTREMES {
        let project = Project::with(&[("a.yaml", &(extreme.text)()), ("cyclic.json", CYCLIC_SCHEMA)]);
        let ran = project.shell("ulimit -d 1000000; ulimit -t 120; exec \"$0\" check --format json a.yaml");
        assert!(ran.status.is_some(), "{} was killed: {}", extreme.name, ran.err);
        match extreme.findings {
            Some(count) => {
                let found = (ran.findings().len(), ran.json()["summary"]["not_checked"].clone());
                assert_eq!(found, (count, 0.into()), "{}", extreme.name);
            }
            None => ran.assert_fails(&["a.yaml", "limit"]),
        }
    }
}

#[test]
fn a_dump_is_searched_for_definitions_in_less_memory_than_its_size() {
    for dump in Dump::ALL {
        let project = Project::with(&[("a.yaml", RESOURCE), ("dump.yaml", &dump.text(30)), ("yamlens.toml", "")]);
        let ran = project.shell("ulimit -d 25000; exec \"$0\" check --format json a.yaml");
        assert_eq!(ran.findings(), ["a.yaml:4:9 error type-mismatch"], "{dump:?}");
    }
}
