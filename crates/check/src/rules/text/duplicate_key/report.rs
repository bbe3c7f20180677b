//! Words the findings for one mapping's repeated keys, and finds the lost `-` or `---` behind them.

use yamlens_consumers::RepeatedKey;
use yamlens_model::merge::is_merge_key;
use yamlens_model::wording::{code, listed};
use yamlens_model::{Finding, Fix, RelatedKind, Severity, Span};
use yamlens_syntax::{Kind, Node, Source, Style};

use super::{RULE, Repeat};
use crate::rules::text::lines::{Line, break_like, leading_break, text_from};

/// How many repeated keys a message names.
const MAX_NAMED: usize = 4;

/// The size in bytes of the largest entry that a fix removes. It also bounds the search for the entry's end.
const MAX_REMOVAL_LENGTH: usize = 4096;

const MAX_COMPARED_NODES: usize = 1000;

pub(super) struct Reporter<'a> {
    pub source: &'a Source,
    pub mapping: Node<'a>,
    pub outcome: RepeatedKey,
    pub is_template: bool,
    /// If it is not known to take a repeat, it or its linter may well refuse one, as cfn-lint does.
    pub has_known_consumer: bool,
}

impl Reporter<'_> {
    /// `repeats` are in the order of the text.
    pub(super) fn report(&self, mut repeats: &[Repeat<'_>]) -> Vec<Finding> {
        let mut findings = Vec::new();
        while let Some(first) = repeats.first() {
            // If a separator is lost before the first repeat, these are all that it would cure.
            let cured = repeats.iter().take_while(|repeat| repeat.earlier.id() < first.key.id()).count();
            let (run, later) = repeats.split_at(cured);
            match self.lost_separator(run) {
                Some(finding) => findings.push(finding),
                None => findings.extend(run.iter().map(|repeat| self.lone_repeat(repeat))),
            }
            repeats = later;
        }
        findings
    }

    fn lost_separator(&self, run: &[Repeat<'_>]) -> Option<Finding> {
        let first = run.first()?;
        let opens_mapping = self.mapping.children_here().next()?.key?.text() == first.key.text();
        let differs = run.iter().any(|repeat| !self.has_same_value(repeat));
        let (what, separator, fix) = if self.mapping.is_root() {
            let is_object =
                run.iter().filter(|repeat| ["apiVersion", "kind", "metadata"].contains(&repeat.key.written())).count()
                    > 1;
            let is_document = is_object || (opens_mapping && run.len() > 1 && differs);
            if !is_document {
                return None;
            }
            ("document", "---", self.add_document_marker(first.key)?)
        } else {
            let is_item = differs && (run.len() > 1 || (opens_mapping && !self.is_alone_in_branch(first.key)));
            if !is_item {
                return None;
            }
            ("item", "-", self.add_dash(first.key)?)
        };
        let mut names: Vec<String> = run.iter().take(MAX_NAMED).map(|repeat| code(&repeat.key.text())).collect();
        if run.len() > MAX_NAMED {
            names.push(format!("{} more", run.len() - MAX_NAMED));
        }
        let effect = match self.outcome {
            RepeatedKey::Rejected(tool) => format!("{tool} rejects the file"),
            RepeatedKey::LastWins(tool) => format!("{tool} keeps the last values, so the {what} above is lost"),
            RepeatedKey::FirstWins(tool) => format!("{tool} keeps the first values, so this {what} is lost"),
            RepeatedKey::Unknown => format!("some parsers lose the {what} above, and others reject the file"),
        };
        let verb = if run.len() == 1 { "is" } else { "are" };
        let message = format!(
            "a `{separator}` seems to be missing here: {} {verb} repeated, and {effect}",
            listed(&names, "and")
        );
        Some(self.finding(first, message, false).with_fixes([fix]))
    }

    /// Whether a template has a key between two lines of actions. It is then meant to override, and begins no item.
    fn is_alone_in_branch(&self, key: Node<'_>) -> bool {
        let rope = self.source.rope();
        let is_action = |number: usize| rope.get_line(number).is_some_and(|it| it.to_string().trim().starts_with('{'));
        let own = rope.byte_to_line(key.span().start);
        self.is_template && own.checked_sub(1).is_some_and(is_action) && is_action(own + 1)
    }

    fn lone_repeat(&self, repeat: &Repeat<'_>) -> Finding {
        let name = code(&repeat.key.text());
        let is_same = self.has_same_value(repeat);
        let lost = |key: Node<'_>, which: &str| match value_of(key) {
            value if is_one_line_scalar(value) => format!("the {which} value, {}, is lost", code(value.written())),
            _ => format!("the {which} value is lost"),
        };
        let message = match self.outcome {
            RepeatedKey::Rejected(tool) if is_merge_key(repeat.key) => {
                format!("{tool} rejects a second `<<` in a mapping: merge a list, as in `<<: [*one, *other]`")
            }
            RepeatedKey::Rejected(tool) if repeat.key.text() != repeat.earlier.text() => {
                format!(
                    "{name} repeats {}, since {tool} ignores case: it rejects the file",
                    code(&repeat.earlier.text())
                )
            }
            RepeatedKey::Rejected(tool) => format!("{name} is repeated, so {tool} rejects the file"),
            _ if is_same => format!("{name} is repeated with the same value, which strict parsers reject: remove one"),
            RepeatedKey::LastWins(tool) => {
                format!("{name} is repeated: {tool} keeps the last, so {}", lost(repeat.earlier, "earlier"))
            }
            RepeatedKey::FirstWins(tool) => {
                format!("{name} is repeated: {tool} keeps the first, so {}", lost(repeat.key, "later"))
            }
            RepeatedKey::Unknown => {
                format!("{name} is repeated: {}, or the parser rejects the file", lost(repeat.earlier, "earlier"))
            }
        };
        let finding = self.finding(repeat, message, is_same || self.loses_empty_value(repeat));
        if is_merge_key(repeat.key) {
            return finding;
        }
        let remove =
            |title: &str, key: Node<'_>| Some(Fix::replace(title, self.lines_of_entry(key)?, "").authors_choice());
        let mut removals =
            [remove("Remove the earlier entry", repeat.earlier), remove("Remove this entry", repeat.key)];
        // The fix that keeps today's result comes first.
        if is_same || matches!(self.outcome, RepeatedKey::FirstWins(_)) {
            removals.reverse();
        }
        let has_removal = removals.iter().any(Option::is_some);
        let dash = if has_removal && !is_same { self.add_dash(repeat.key) } else { None };
        finding.with_fixes(removals.into_iter().flatten()).with_fixes(dash)
    }

    fn has_same_value(&self, repeat: &Repeat<'_>) -> bool {
        let (one, other) = (value_of(repeat.earlier), value_of(repeat.key));
        // The tree lacks the lines that a template prints.
        let is_known = !self.is_template || is_one_line_scalar(one);
        is_known && are_written_alike(one, other)
    }

    fn loses_empty_value(&self, repeat: &Repeat<'_>) -> bool {
        // The other rules say less of an object that has two values for a key, so this one has to speak up.
        if self.has_known_consumer && !self.is_template {
            return false;
        }
        let lost =
            value_of(if matches!(self.outcome, RepeatedKey::FirstWins(_)) { repeat.key } else { repeat.earlier });
        // A template may print lines under a key that seems to have none.
        let line_of = |key: Node<'_>| self.source.rope().byte_to_line(key.span().start);
        let is_known = !self.is_template || line_of(repeat.earlier) + 1 == line_of(repeat.key);
        let is_left_empty = is_known && matches!(lost.kind(), Kind::Scalar(_)) && lost.text().is_empty();
        is_left_empty || matches!(lost.written(), "[]" | "{}")
    }

    fn finding(&self, repeat: &Repeat<'_>, message: String, loses_nothing: bool) -> Finding {
        let severity = match self.outcome {
            RepeatedKey::Rejected(_) if self.is_template => Severity::Warning,
            RepeatedKey::Rejected(_) => Severity::Error,
            RepeatedKey::Unknown if self.has_known_consumer => Severity::Warning,
            _ if loses_nothing => Severity::Hint,
            _ => Severity::Warning,
        };
        Finding::new(RULE.name, severity, repeat.key.span(), message).related_to(
            None,
            repeat.earlier.span(),
            RelatedKind::EarlierKey,
        )
    }

    /// The line of a key that has only spaces before it.
    fn own_line(&self, key: Node<'_>) -> Option<Line<'_>> {
        let line = (!key.in_flow()).then(|| Line::at(self.source, key.span().start))?;
        (line.trimmed().start == key.span().start).then_some(line)
    }

    fn add_dash(&self, key: Node<'_>) -> Option<Fix> {
        let list = self.mapping.parent().filter(|parent| parent.kind() == Kind::Sequence)?;
        let line = self.own_line(key)?;
        let column = Some(list.column()).filter(|column| column + 2 <= line.indent())?;
        Some(Fix::replace("Begin a new item here", line.start + column..line.start + column + 1, "-"))
    }

    fn add_document_marker(&self, key: Node<'_>) -> Option<Fix> {
        let line = self.own_line(key)?;
        let marker = format!("---{}", break_like(self.source, line));
        Some(Fix::replace("Begin a new document here", line.start..line.start, marker).authors_choice())
    }

    /// The whole lines of an entry, if it is short and nothing else can depend on them.
    fn lines_of_entry(&self, key: Node<'_>) -> Option<Span> {
        let start = self.own_line(key)?.start;
        let mut last = value_of(key);
        while matches!(last.kind(), Kind::Mapping | Kind::Sequence) && last.span().is_empty() {
            last = last.children().take(MAX_REMOVAL_LENGTH).last()?.value;
        }
        let end = Line::at(self.source, last.span().end).end();
        let end = end + leading_break(text_from(self.source, end)).len();
        let text = (end - start < MAX_REMOVAL_LENGTH).then(|| self.source.rope().byte_slice(start..end).to_string())?;
        let has_anchor = text.split(" &").skip(1).any(|name| name.starts_with(char::is_alphanumeric));
        (!has_anchor && !self.is_template).then_some(start..end)
    }
}

pub(crate) fn are_written_alike(one: Node<'_>, other: Node<'_>) -> bool {
    let mut budget = MAX_COMPARED_NODES;
    is_same(one, other, &mut budget)
}

/// Once `budget` nodes have been compared, they are taken to differ.
fn is_same(one: Node<'_>, other: Node<'_>, budget: &mut usize) -> bool {
    *budget = budget.saturating_sub(1);
    if *budget == 0 || one.kind() != other.kind() || one.tag() != other.tag() {
        return false;
    }
    if !matches!(one.kind(), Kind::Mapping | Kind::Sequence) {
        return one.text() == other.text();
    }
    let mut others = other.children();
    let all_match = one.children().all(|child| {
        others.next().is_some_and(|other| {
            child.key.map(Node::text) == other.key.map(Node::text) && is_same(child.value, other.value, budget)
        })
    });
    all_match && others.next().is_none()
}

fn value_of(key: Node<'_>) -> Node<'_> {
    key.as_child().map_or(key, |child| child.value)
}

fn is_one_line_scalar(value: Node<'_>) -> bool {
    let is_inline =
        matches!(value.kind(), Kind::Alias | Kind::Scalar(Style::Plain | Style::SingleQuoted | Style::DoubleQuoted));
    is_inline && !value.written().is_empty() && !value.written().contains('\n')
}
