//! Which values the `helm_release` resources of a workspace give to its own charts.

use std::collections::{BTreeMap, BTreeSet};

use yamlens_syntax::{Kind as NodeKind, Node};
use yamlens_workspace::{FileId, Lookup, Query};

use super::destination::{local_chart, values_documents};
use super::evaluation::Evaluation;
use super::inputs::modules;
use super::value::{Kind, Value};

/// The blocks, or from version 3 of the provider the lists, that give one value each.
const SETTERS: [&str; 4] = ["set", "set_list", "set_sensitive", "set_wo"];

/// Values that lie deeper are not looked for.
const MAX_DEPTH: usize = 16;

/// The names, such as `image.tag`, of the values that every release of a chart gives. Empty if there is no release.
pub fn values_given_to(chart: FileId, lookup: &Lookup<'_>) -> BTreeSet<String> {
    let Some(workspace) = lookup.workspace_of(&chart) else { return BTreeSet::new() };
    lookup.get(&GivenValues(FileId::new(&workspace))).get(&chart).cloned().unwrap_or_default()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct GivenValues(FileId);

impl Query for GivenValues {
    type Value = BTreeMap<FileId, BTreeSet<String>>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let mut by_chart = Self::Value::new();
        for module in modules(self.0, lookup).iter() {
            let evaluation = Evaluation::of(*module, lookup);
            for arguments in evaluation.resources.iter().filter_map(|resource| resource.release_arguments()) {
                let Some(chart) = local_chart(arguments, module) else { continue };
                let given = names_in(arguments);
                let shared = by_chart.entry(FileId::new(&chart)).or_insert_with(|| given.clone());
                shared.retain(|name| given.contains(name));
            }
        }
        by_chart
    }

    fn is_unchanged(old: &Self::Value, new: &Self::Value) -> bool {
        old == new
    }
}

fn names_in(arguments: &BTreeMap<String, Value>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for setter in SETTERS.iter().filter_map(|key| arguments.get(*key)) {
        let Kind::List { items, .. } = &setter.kind else { continue };
        names.extend(items.iter().filter_map(|item| item.get("name").known_text()));
    }
    let documents = arguments.get("values").map(|values| values_documents(values, arguments)).unwrap_or_default();
    for text in documents.iter().filter_map(Value::printed) {
        let source = yamlens_consumers::parse(&text.content, false);
        source.roots().for_each(|root| add_names(root, &mut Vec::new(), &mut names));
    }
    names
}

fn add_names(node: Node<'_>, keys: &mut Vec<String>, names: &mut BTreeSet<String>) {
    if node.kind() != NodeKind::Mapping {
        names.insert(keys.join("."));
    } else if keys.len() < MAX_DEPTH {
        for entry in node.children() {
            keys.push(entry.key.map(|key| key.text().into_owned()).unwrap_or_default());
            add_names(entry.value, keys, names);
            keys.pop();
        }
    }
}
