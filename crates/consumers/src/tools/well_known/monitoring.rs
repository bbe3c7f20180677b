//! Prometheus, its rule files, and Alertmanager. All three decode into Go's types, and refuse keys that they lack.

use yamlens_readers::Reader::{GoYamlV2, GoYamlV3};
use yamlens_syntax::{Kind, Node};

use super::signs::Sign::{self, Both, Has, HasItemWith, Holds, Named};
use super::types::Coercion::KeepsText;
use super::types::Types;
use super::{WellKnown, departures, tool};
use crate::recognition::{Candidate, sample};

pub(super) static TOOLS: &[&WellKnown] = &[
    &tool("prometheus", "Prometheus", GoYamlV2, PROMETHEUS).typed(&PROMETHEUS_TYPES).but(departures::keeps_all),
    &tool("prometheus-rules", "Prometheus", GoYamlV3, RULES).typed(&RULES_TYPES).but(departures::keeps_all),
    &tool("alertmanager", "Alertmanager", GoYamlV2, ALERTMANAGER).typed(&ALERTMANAGER_TYPES).but(departures::keeps_all),
];

const PROMETHEUS: &[Sign] = &[
    Both(&Named(&["prometheus*"]), &Has(&["scrape_configs", "rule_files"])),
    // Promtail has `scrape_configs` too, but no `global`.
    Both(&Has(&["global"]), &HasItemWith("scrape_configs", &["job_name"])),
];
const PROMETHEUS_TYPES: Types = Types::new("prometheus", KeepsText);

const RULES: &[Sign] = &[Holds(has_rule_groups, "it has `groups` of rules with an `expr`")];
const RULES_TYPES: Types = Types::new("prometheus-rules", KeepsText);

const ALERTMANAGER: &[Sign] =
    &[Both(&Named(&["alertmanager*"]), &Has(&["route"])), Both(&Has(&["route"]), &HasItemWith("receivers", &["name"]))];
const ALERTMANAGER_TYPES: Types = Types::new("alertmanager", KeepsText);

fn has_rule_groups(candidate: &Candidate<'_>) -> bool {
    let has_rules = |group: Node<'_>| sample(group.get("rules"), Kind::Sequence).any(|rule| rule.get("expr").is_some());
    sample(candidate.get("groups"), Kind::Sequence).any(has_rules)
}
