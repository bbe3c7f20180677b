//! Reports once the keys that one mapping has no fields for. They were pasted together, or written for another version.

use rustc_hash::FxHashMap;
use yamlens_model::wording::{code, listed};
use yamlens_model::{Advice, Finding, Related, RelatedKind, Severity};
use yamlens_syntax::{Node, Source};

use crate::Trait;

/// How many of the other keys a message names.
const MAX_NAMED: usize = 4;

/// This comes after the baseline, or else the entry for one key would hide the keys that are added beside it later.
pub fn report_once(findings: &mut Vec<Finding>, source: &Source) {
    let mut groups: FxHashMap<_, Vec<(usize, Node<'_>)>> = FxHashMap::default();
    for (index, finding) in findings.iter().enumerate() {
        if let Some(key) = stray_key(finding, source) {
            groups.entry(key.parent().map(Node::id)).or_default().push((index, key));
        }
    }
    let mut is_joined = vec![false; findings.len()];
    for mut strays in groups.into_values() {
        strays.sort_by_key(|(_, key)| key.span().start);
        while let Some(&(first, _)) = strays.first() {
            let alike = strays.extract_if(.., |(index, _)| has_same_cure(&findings[first], &findings[*index]));
            let others: Vec<(usize, Node<'_>)> = alike.skip(1).collect();
            others.iter().for_each(|(index, _)| is_joined[*index] = true);
            add_others(&mut findings[first], others.iter().map(|(_, key)| *key).collect());
        }
    }
    let mut joined = is_joined.into_iter();
    findings.retain(|_| joined.next() == Some(false));
}

/// One that has a fix is understood, and `--fix` needs them all.
fn stray_key<'a>(finding: &Finding, source: &'a Source) -> Option<Node<'a>> {
    if finding.severity() == Severity::Hint || !finding.fixes.is_empty() || !Trait::StrayField.holds_for(finding) {
        return None;
    }
    source.leaf_at(finding.span.start).filter(|leaf| leaf.is_key() && leaf.span() == finding.span)
}

fn has_same_cure(one: &Finding, other: &Finding) -> bool {
    one.severity() == other.severity() && one.advice == other.advice && one.caveats == other.caveats
}

fn add_others(finding: &mut Finding, keys: Vec<Node<'_>>) {
    if keys.is_empty() {
        return;
    }
    let mut names: Vec<String> = keys.iter().take(MAX_NAMED).map(|key| code(&key.text())).collect();
    if keys.len() > MAX_NAMED {
        names.push(format!("{} more", keys.len() - MAX_NAMED));
    }
    finding.advice.push(Advice::Sentence(format!("The same goes for {}", listed(&names, "and"))));
    finding.related.extend(keys.iter().map(|key| Related {
        path: None,
        span: key.span(),
        kind: RelatedKind::OtherKey,
    }));
}
