mod conditions;
mod outcome;
mod report;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use yamlens_consumers::RepeatedKey;
use yamlens_consumers::{Context, Keys};
use yamlens_model::merge::is_merge_key;
use yamlens_model::repeated_keys::MAX_WALKED_ENTRIES;
use yamlens_model::value::PrintedTwice;
use yamlens_model::wording::code;
use yamlens_model::{Finding, RelatedKind, Severity, Span};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Child, FaultKind, Kind, Node, Source, Style};

use crate::rules::{Check, Visit};
use crate::{Rule, Trait};
use conditions::Branches;
use report::Reporter;
pub(crate) use report::are_written_alike;

pub(crate) const RULE: Rule = Rule {
    name: "duplicate-key",
    summary: "A mapping has the same key twice.",
    why: "kubectl, Helm, Ansible, PyYAML, Psych and SnakeYAML keep the last value, and a Kustomize patch the first. Kustomize\n\
          rejects a resource for it, and Compose, GitHub, go-yaml v3, js-yaml and ruamel.yaml any file, which makes it an error.\n\
          Where a lost `-` or `---` is the likely cause, all the keys that it repeats get one finding. Keys that a `<<` brings\n\
          in are no repeats, nor are those in a template's branches that may exclude each other. A repeat with the\n\
          same value is a hint where the tool takes it, and in a file whose tool is not known. In such a file or a template,\n\
          so is one that loses only an empty value.\n\n\
          `--fix --unsafe-fixes` adds a lost `-`. Removing an entry or bringing back a document is offered in the editor only.",
    example: [
        "app.yaml",
        "env:\n  - name: MODE\n    value: fast\n    name: ZONE\n    value: north\n",
        "env:\n  - name: MODE\n    value: fast\n  - name: ZONE\n    value: north\n",
    ],
    traits: &[Trait::Layout, Trait::NeedsWholeText],
    checks: &[Check::Mapping(check)],
};

/// A key that a chart's template prints twice, where its source may have it only once.
pub(crate) fn printed_twice(repeat: &PrintedTwice, is_post_rendered: bool) -> Finding {
    let statement = if repeat.joins_documents {
        "no `---` is printed before this object, so it runs together with the one above, which is lost".into()
    } else {
        format!(
            "{} is printed a second time here: Helm keeps the last, and a post-renderer rejects it",
            code(&repeat.key)
        )
    };
    let earlier_file = (repeat.earlier.file != repeat.at.file).then(|| repeat.earlier.file.to_path_buf());
    let severity = if repeat.loses_nothing && !is_post_rendered { Severity::Hint } else { Severity::Warning };
    Finding::new(RULE.name, severity, repeat.at.span.clone(), statement).related_to(
        earlier_file,
        repeat.earlier.span.clone(),
        RelatedKind::EarlierKey,
    )
}

/// How many earlier keys of the same name a key is compared with. Only a template's branches need more than one.
const MAX_COMPARED: usize = 16;

/// A key, and the nearest one before it that it repeats.
struct Repeat<'a> {
    key: Node<'a>,
    earlier: Node<'a>,
}

fn check(visit: &Visit<'_>) -> Vec<Finding> {
    let (file, context) = (visit.walker.file, visit.walker.context);
    let ignores_case = context.profile().keys_ignore_case;
    let mut groups: Vec<Vec<Node<'_>>> = visit.repeated_keys().iter().map(|group| keys_of(group)).collect();
    if ignores_case && visit.node.children().nth(MAX_WALKED_ENTRIES).is_none() {
        groups = grouped_without_case(visit.node);
    }
    let starts = || groups.iter().flatten().map(|key| key.span().start);
    let segment_at = |offset: Option<usize>| file.source.segment_at(offset?);
    let Some((first, last)) = segment_at(starts().min()).zip(segment_at(starts().max())) else { return Vec::new() };
    if outcome::keeps_every_entry(visit.node, visit.walker) {
        return Vec::new();
    }
    let judge = Judge {
        source: file.source,
        context,
        outcome: outcome::outcome(visit.walker),
        segments: first..last + 1,
        faults: misplacing_faults(file.source, first..last + 1),
        branches: OnceCell::new(),
    };
    let mut repeats: Vec<Repeat<'_>> = groups.iter().flat_map(|group| judge.repeats(group)).collect();
    if context.profile().merges_repeated_annotations && visit.walker.path().matches("metadata") {
        repeats.retain(|repeat| repeat.key.text() != "annotations");
    }
    if visit.node.is_root() && !matches!(judge.outcome, RepeatedKey::Rejected(_)) {
        repeats.retain(|repeat| !only_holds_anchor(repeat.earlier));
    }
    repeats.sort_by_key(|repeat| repeat.key.id());
    let reporter = Reporter {
        source: file.source,
        mapping: visit.node,
        outcome: judge.outcome,
        is_template: context.templated,
        has_known_consumer: context.profile().reader.is_some(),
    };
    reporter.report(&repeats)
}

/// `_: &name value`. Nothing reads such a key, and the aliases keep the value.
fn only_holds_anchor(key: Node<'_>) -> bool {
    key.written().starts_with(['_', '.']) && key.as_child().is_some_and(|entry| entry.value.anchor().is_some())
}

fn keys_of<'a>(entries: &[Child<'a>]) -> Vec<Node<'a>> {
    entries.iter().filter_map(|entry| entry.key).collect()
}

fn grouped_without_case(mapping: Node<'_>) -> Vec<Vec<Node<'_>>> {
    let mut groups: FxHashMap<String, Vec<Node<'_>>> = FxHashMap::default();
    for key in mapping.children().filter_map(|entry| entry.key).filter(|key| matches!(key.kind(), Kind::Scalar(_))) {
        groups.entry(key.text().to_ascii_lowercase()).or_default().push(key);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// The faults after which a key may seem to be in a mapping that it was not meant for, in order.
fn misplacing_faults(source: &Source, segments: Span) -> Vec<Span> {
    let is_within_line = |problem| {
        matches!(
            problem,
            FaultKind::ColonInValue | FaultKind::BadEscape | FaultKind::ReservedStart | FaultKind::ControlCharacter
        )
    };
    let faults = segments.flat_map(|index| source.segment(index).faults());
    let misplacing = faults.filter(|fault| fault.problem.harms_tree() && !is_within_line(fault.problem));
    let mut spans: Vec<Span> = misplacing.map(|fault| fault.span).collect();
    spans.sort_by_key(|span| span.end);
    spans
}

/// Whether a key is the same wherever it is written. `$ref` and `${NAME}` are, and a template's `{{ $name }}` is not.
fn is_fixed(key: Node<'_>) -> bool {
    let written = key.written();
    // Terraform's unknown values are all printed as `${…}`.
    let is_variable = written.contains('$') && !written.contains("{{") && !written.contains(['%', '…']);
    !written.is_empty() && (!key.is_opaque() || is_variable)
}

/// Tells which of one mapping's keys with the same text are repeats to its consumer.
struct Judge<'a> {
    source: &'a Source,
    context: &'a Context,
    outcome: RepeatedKey,
    /// Those from the first such key to the last.
    segments: Span,
    faults: Vec<Span>,
    branches: OnceCell<Branches>,
}

impl<'a> Judge<'a> {
    fn repeats(&self, keys: &[Node<'a>]) -> Vec<Repeat<'a>> {
        let repeat = |(position, key): (usize, &Node<'a>)| {
            let mut candidates = keys[..position].iter().rev().take(MAX_COMPARED).copied();
            let earlier =
                candidates.find(|earlier| self.is_same_key(*earlier, *key) && self.has_both(*earlier, *key))?;
            (!self.has_fault_between(earlier, *key)).then_some(Repeat { key: *key, earlier })
        };
        keys.iter().enumerate().filter_map(repeat).collect()
    }

    fn is_same_key(&self, one: Node<'_>, other: Node<'_>) -> bool {
        let profile = self.context.profile();
        if is_merge_key(one) || is_merge_key(other) {
            // Other parsers merge both, or were not tried.
            let is_rejected = profile.rejects_second_merge && matches!(self.outcome, RepeatedKey::Rejected(_));
            return is_rejected && one.written() == other.written();
        }
        if !is_fixed(one) || !is_fixed(other) || one.tag() != other.tag() {
            return false;
        }
        // `1` and `"1"` are two keys in Python and Ruby. Where they collide only as JSON, `key-changes` says so.
        let is_plain = |key: Node<'_>| key.kind() == Kind::Scalar(Style::Plain);
        let tells_types_apart =
            |reader: &Reader| profile.keys == Keys::Printed || matches!(reader, Reader::PyYaml | Reader::Psych);
        let reader = profile.reader.filter(tells_types_apart);
        is_plain(one) == is_plain(other) || reader.is_none_or(|reader| reader.read(&one.text()) == Value::Str)
    }

    /// Whether the text that reaches the parser has both keys.
    fn has_both(&self, earlier: Node<'_>, key: Node<'_>) -> bool {
        if self.context.is_never_templated || (key.in_flow() && !self.context.templated) {
            return true;
        }
        let either = |holds: fn(Node<'_>, &Source) -> bool| holds(earlier, self.source) || holds(key, self.source);
        if !key.in_flow() && (either(conditions::has_selector) || conditions::is_annotated(key, self.source)) {
            return false;
        }
        let branches = || self.branches.get_or_init(|| Branches::of(self.source, self.segments.clone()));
        !(self.context.templated || either(conditions::has_commented_statement)) || branches().prints_both(earlier, key)
    }

    fn has_fault_between(&self, earlier: Node<'_>, key: Node<'_>) -> bool {
        let first_after = self.faults.partition_point(|fault| fault.end < earlier.span().start);
        self.faults.get(first_after).is_some_and(|fault| fault.start <= key.span().end)
    }
}
