//! Prometheus, its rule files, Alertmanager and the OpenTelemetry Collector. All refuse keys that they lack.

use std::sync::LazyLock;

use yamlens_model::path::Path;
use yamlens_model::validation::{Validation, Validations};
use yamlens_readers::Reader::{GoYamlV2, GoYamlV3};
use yamlens_syntax::{Kind, Node};

use super::signs::Sign::{self, Both, Has, HasItemWith, Holds, Lacks, Named};
use super::types::Coercion::{Converts, Decodes};
use super::types::Types;
use super::{WellKnown, departures, tool};
use crate::candidate::{Candidate, sample};

pub(super) static TOOLS: &[&WellKnown] = &[
    &tool("prometheus", "Prometheus", GoYamlV2, PROMETHEUS).typed(&PROMETHEUS_TYPES).but(departures::keeps_all),
    &tool("prometheus-rules", "Prometheus", GoYamlV3, RULES).typed(&RULES_TYPES).but(departures::keeps_all),
    &tool("alertmanager", "Alertmanager", GoYamlV2, ALERTMANAGER).typed(&ALERTMANAGER_TYPES).but(departures::keeps_all),
    &tool("opentelemetry-collector", "the OpenTelemetry Collector", GoYamlV3, COLLECTOR).typed(&COLLECTOR_TYPES),
];

const PROMETHEUS: &[Sign] = &[
    // promtool's unit tests have `rule_files` too.
    Both(&Both(&Named(&["prometheus*"]), &Has(&["scrape_configs", "rule_files"])), &Lacks(&["tests"])),
    // Promtail has `scrape_configs` too, but no `global`.
    Both(&Has(&["global"]), &HasItemWith("scrape_configs", &["job_name"])),
];
const PROMETHEUS_TYPES: Types = Types { validation, ..Types::new("prometheus", Decodes) };

const RULES: &[Sign] = &[Holds(has_rule_groups, "it has `groups` of rules with an `expr`")];
const RULES_TYPES: Types = Types { validation, ..Types::new("prometheus-rules", Decodes) };

const ALERTMANAGER: &[Sign] = &[
    Both(&Named(&["alertmanager*"]), &Has(&["route"])),
    Both(&Holds(has_alert_route, "it has `route`"), &HasItemWith("receivers", &["name"])),
];
const ALERTMANAGER_TYPES: Types = Types { validation, ..Types::new("alertmanager", Decodes) };

const COLLECTOR: &[Sign] = &[Holds(has_pipelines, "it has `exporters` or `receivers`, and `service.pipelines`")];
const COLLECTOR_TYPES: Types = Types::new("opentelemetry-collector", Converts);

fn has_pipelines(candidate: &Candidate<'_>) -> bool {
    let has_pipelines = candidate.get("service").is_some_and(|service| service.get_within(16, "pipelines").is_some());
    has_pipelines && (candidate.has("exporters") || candidate.has("receivers"))
}

/// kubernetes-event-exporter has a `route` and `receivers` too, but there a `match` is a list.
fn has_alert_route(candidate: &Candidate<'_>) -> bool {
    let Some(route) = candidate.get("route") else { return false };
    let has_list = |route: Node<'_>| route.get("match").is_some_and(|rules| rules.kind() == Kind::Sequence);
    route.get("receiver").is_some() || !sample(route.get("routes"), Kind::Sequence).chain([route]).any(has_list)
}

fn has_rule_groups(candidate: &Candidate<'_>) -> bool {
    let has_rules = |group: Node<'_>| sample(group.get("rules"), Kind::Sequence).any(|rule| rule.get("expr").is_some());
    sample(candidate.get("groups"), Kind::Sequence).any(has_rules)
}

fn validation(collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
    static VALIDATIONS: LazyLock<Validations> =
        LazyLock::new(|| Validations::parse(include_str!("monitoring_validation.txt")));
    const BLOCKS: [(&str, &str); 9] = [
        ("groups/*", "Group"),
        ("groups/*/rules/*", "Rule"),
        ("global", "Scrape"),
        ("scrape_configs/*", "Scrape"),
        ("**/relabel_configs/*", "Relabelling"),
        ("**/metric_relabel_configs/*", "Relabelling"),
        ("route", "Route"),
        ("**/routes/*", "Route"),
        ("receivers/*/*/*", "Notifier"),
    ];

    let (_, block) = BLOCKS.iter().find(|(pattern, _)| path.matches(pattern))?;
    if is_in_other_language(collection, path) { None } else { VALIDATIONS.get(block) }
}

/// Loki and vmalert have rule files of the same shape. Loki's queries filter lines, and vmalert's groups have a `type`.
fn is_in_other_language(rule: Node<'_>, path: Path<'_>) -> bool {
    const LINE_FILTERS: [&str; 7] = ["|=", "|~", "| ", "} !=", "} !~", "}!=", "}!~"];

    if path.matches("groups/*") {
        return rule.get("type").is_some();
    }
    let Some(expression) = rule.get("expr").map(Node::text) else { return false };
    let has_type = path.0.iter().any(|step| step.is("rules") && step.collection.get("type").is_some());
    has_type || LINE_FILTERS.iter().any(|filter| expression.contains(filter))
}
