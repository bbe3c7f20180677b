use std::path::Path;
use std::sync::Arc;

use yamlens_consumers::Context;
use yamlens_consumers::chart::given::{Given, given_in};
use yamlens_consumers::chart::layout::holds_defaults;
use yamlens_deploy::helm::effects::ChartKeys;
use yamlens_model::file::File;
use yamlens_model::merge::is_merge_key;
use yamlens_model::value::Value;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_syntax::{Kind, Node};

use crate::Rule;
use crate::rules::Check;
use crate::rules::object::spelling::nearest;

pub(super) const RULE: Rule = Rule {
    name: "unread-key",
    summary: "The chart does not read this key, but one that is nearly the same.",
    why: "Helm passes over a value that no template asks for. This is reported in values that override a chart's own, where\n\
          the chart reads a key that is spelt nearly the same, or the same key one level up or down.",
    example: ["values-prod.yaml", "automount: false\n", "autoMount: false\n"],
    traits: &[],
    checks: &[Check::File(check)],
};

fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Given { mapping, chart } in given_in(file, context) {
        if let Some(chart) = chart.filter(|chart| !holds_defaults(file, chart)) {
            findings.extend(unread_in(mapping, &chart, file));
        }
    }
    findings.sort_by_key(|finding| finding.span.start);
    findings.dedup_by_key(|finding| finding.span.start);
    findings
}

fn unread_in(mapping: Node<'_>, chart: &Path, file: File<'_>) -> Vec<Finding> {
    let chart = ChartKeys::of(chart, file.lookup);
    let mut search = Search { chart: &chart, keys: Vec::new(), findings: Vec::new() };
    search.visit(mapping, &chart.defaults(), None);
    if !search.findings.is_empty() {
        // A value may itself be a template that reads another.
        let text = file.source.rope().to_string();
        search.findings.retain(|finding| !text.contains(&format!(".{}", &text[finding.span.clone()])));
    }
    search.findings
}

struct Search<'a> {
    chart: &'a ChartKeys<'a>,
    /// The way to the mapping that is being visited.
    keys: Vec<String>,
    findings: Vec<Finding>,
}

impl Search<'_> {
    /// `defaults` are the chart's for this mapping, and `above` those for the one that holds it.
    fn visit(&mut self, mapping: Node<'_>, defaults: &Arc<Value>, above: Option<&Value>) {
        // Where the chart has no keys of its own, users choose them.
        if mapping.kind() != Kind::Mapping || defaults.entries().is_none_or(|entries| entries.is_empty()) {
            return;
        }
        for child in mapping.children() {
            let Some(key) = child.key.filter(|key| !is_merge_key(*key) && !key.is_opaque()) else { continue };
            let name = key.text();
            match defaults.get(&name) {
                _ if name == "global" || child.value.anchor().is_some() => {}
                Some(inner) => {
                    self.keys.push(name.into_owned());
                    self.visit(child.value, inner, Some(defaults));
                    self.keys.pop();
                }
                None if self.chart.may_be_named(&self.keys, &name) => {}
                None => {
                    let finding = self.misspelt(key, mapping).or_else(|| self.misplaced(key, defaults, above));
                    self.findings.extend(finding.filter(|_| self.chart.is_unread(&self.keys, &name)));
                }
            }
        }
    }

    fn misspelt(&self, key: Node<'_>, mapping: Node<'_>) -> Option<Finding> {
        let name = key.text();
        // `worker2` is no finding for `worker1`.
        let differs_in_letters =
            |word: &&str| word.trim_end_matches(char::is_numeric) != name.trim_end_matches(char::is_numeric);
        let meant = nearest(&name, self.chart.names_under(&self.keys).filter(differs_in_letters))?;
        if mapping.get(meant).is_some() || !self.chart.is_read(&self.keys, meant) {
            return None;
        }
        let message = format!("the chart does not read {}; did you mean {}?", code(&name), code(meant));
        let fix = Fix::replace(format!("Write {}", code(meant)), key.span(), meant);
        Some(Finding::new(RULE.name, Severity::Warning, key.span(), message).with_fixes([fix]))
    }

    fn misplaced(&self, key: Node<'_>, defaults: &Value, above: Option<&Value>) -> Option<Finding> {
        let name = key.text();
        let holders = defaults.entries()?.iter().filter(|(_, inner)| inner.get(&name).is_some());
        let mut homes: Vec<Vec<String>> =
            holders.map(|(holder, _)| [&self.keys[..], &[holder.to_string()]].concat()).collect();
        // `database.database` is no finding for the `database` that holds it.
        if self.keys.last().is_some_and(|holder| *holder != name) && above.is_some_and(|it| it.get(&name).is_some()) {
            homes.push(self.keys[..self.keys.len() - 1].to_vec());
        }
        let [home] = homes.as_slice() else { return None };
        let meant = [&home[..], &[name.to_string()]].concat().join(".");
        let level = if home.is_empty() { " at the top level" } else { "" };
        let message = format!("the chart does not read {} here; did you mean {}{level}?", code(&name), code(&meant));
        self.chart.is_read(home, &name).then(|| Finding::new(RULE.name, Severity::Warning, key.span(), message))
    }
}
