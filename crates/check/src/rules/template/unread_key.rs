use std::path::Path;
use std::sync::Arc;

use yamlens_consumers::chart::dependencies::Dependencies;
use yamlens_consumers::chart::layout::{SCHEMA_FILE, chart_for_values, holds_defaults};
use yamlens_consumers::{ChartPart, Context};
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

pub(crate) const RULE: Rule = Rule {
    name: "unread-key",
    summary: "The chart does not read this key.",
    why: "Helm passes over a value that no template asks for, as after an upgrade that has renamed it. In a release whose\n\
          chart is at hand with all its dependencies, any such key is reported. In other files that override a chart's\n\
          values, the chart must read a key that is spelt nearly the same, or the same key one level up or down.",
    example: ["values-prod.yaml", "automount: false\n", "autoMount: false\n"],
    traits: &[],
    checks: &[Check::File(check)],
};

/// Which of the unread keys are reported.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    NearMisses,
    All,
}

/// A file that a release reads is checked with the rest of that release's values.
fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    if context.profile().chart_part != Some(ChartPart::Values) {
        return Vec::new();
    }
    match chart_for_values(file) {
        Some(chart) if holds_defaults(file, &chart) => misnamed_subcharts(&chart, file),
        Some(chart) if file.usage().values_charts().next().is_none() => unread_in(&chart, Extent::NearMisses, file),
        _ => Vec::new(),
    }
}

/// `file` has all the values that a release gives to the chart. If that is not the very chart that is deployed, it may
/// have dropped a key that the release still needs.
pub(crate) fn in_release(chart: &Path, is_deployed_chart: bool, file: File<'_>) -> Vec<Finding> {
    let is_whole = is_deployed_chart && ChartKeys::of(chart, file.lookup).has_all_dependencies();
    unread_in(chart, if is_whole { Extent::All } else { Extent::NearMisses }, file)
}

fn unread_in(chart: &Path, extent: Extent, file: File<'_>) -> Vec<Finding> {
    let keys = ChartKeys::of(chart, file.lookup);
    let schema = if extent == Extent::All {
        file.lookup.read(&chart.join(SCHEMA_FILE)).unwrap_or_default()
    } else {
        String::new()
    };
    let mut search = Search {
        chart: &keys,
        extent,
        schema,
        read_by_defaults: read_by(&keys.defaults()),
        keys: Vec::new(),
        findings: misnamed_subcharts(chart, file),
    };
    for root in file.source.roots() {
        search.visit(root, &keys.defaults(), None);
    }
    let mut findings = search.findings;
    if !findings.is_empty() {
        // A value may itself be a template that reads another.
        let text = file.source.rope().to_string();
        let templates: Vec<&str> = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0)).collect();
        findings.retain(|finding| {
            !templates.iter().any(|action| action.contains(text[finding.span.clone()].trim_matches('"')))
        });
    }
    findings.sort_by_key(|finding| finding.span.start);
    findings.dedup_by_key(|finding| finding.span.start);
    findings
}

/// The paths, such as `.loki.server`, that are read by those of a chart's defaults which are templates themselves.
fn read_by(defaults: &Arc<Value>) -> Vec<String> {
    let templates = defaults.descendants().filter_map(|value| value.text()).filter(|text| text.contains("{{"));
    let rests = templates.flat_map(|text| text.split(".Values").skip(1));
    let paths = rests.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '_').next());
    paths.filter(|path| !path.is_empty()).map(String::from).collect()
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The keys at the top that hold a subchart's values, but not under the name that the subchart goes by.
fn misnamed_subcharts(chart: &Path, file: File<'_>) -> Vec<Finding> {
    let subcharts = Dependencies::of(chart, file.lookup);
    let mut findings = Vec::new();
    for child in file.source.roots().flat_map(Node::children).filter(|_| !subcharts.all.is_empty()) {
        let Some(key) = child.key.filter(|key| subcharts.position(&key.text()).is_none()) else { continue };
        let name = key.text();
        let meant = subcharts.all.iter().find(|subchart| {
            let is_alike = name.ends_with(&format!("-{}", subchart.name)) || subchart.folder.ends_with(&*name);
            let takes =
                |inner: Node<'_>| ChartKeys::of(&subchart.folder, file.lookup).defaults().get(&inner.text()).is_some();
            let mut inner_keys = child.value.children().filter_map(|inner| inner.key).peekable();
            is_alike && inner_keys.peek().is_some() && inner_keys.all(takes)
        });
        let Some(meant) = meant.filter(|_| child.value.anchor().is_none()) else { continue };
        let keys = ChartKeys::of(chart, file.lookup);
        if !keys.may_be_named(&[], &name) && keys.is_unread(&[], &name) {
            let statement = format!(
                "the chart does not read {}, and its subchart takes only the values under its own name",
                code(&name)
            );
            let finding = Finding::new(RULE.name, Severity::Warning, key.span(), statement);
            findings.push(finding.suggesting(Some(&meant.name)));
        }
    }
    findings
}

struct Search<'a> {
    chart: &'a ChartKeys<'a>,
    extent: Extent,
    /// The text of the chart's schema.
    schema: String,
    read_by_defaults: Vec<String>,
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
                None if self.chart.may_be_named(&self.keys, &name) || self.is_read_by_a_default(&name) => {}
                None => {
                    let finding = self.misspelt(key, mapping).or_else(|| self.misplaced(key, defaults, above));
                    let finding = finding.or_else(|| self.unknown(key));
                    if finding.is_some() && self.chart.is_unread(&self.keys, &name) {
                        self.findings.extend(finding);
                    }
                }
            }
        }
    }

    fn is_read_by_a_default(&self, name: &str) -> bool {
        let path: String = self.keys.iter().map(String::as_str).chain([name]).map(|key| format!(".{key}")).collect();
        self.read_by_defaults.iter().any(|read| is_within(&path, read) || is_within(read, &path))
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

    /// A key that the schema names may be one that it requires.
    fn unknown(&self, key: Node<'_>) -> Option<Finding> {
        if self.extent != Extent::All || self.schema.contains(&format!("\"{}\"", key.text())) {
            return None;
        }
        let path = [&self.keys[..], &[key.text().into_owned()]].concat().join(".");
        let statement = format!("the chart does not read {}, so it has no effect", code(&path));
        Some(Finding::new(RULE.name, Severity::Warning, key.span(), statement))
    }
}
