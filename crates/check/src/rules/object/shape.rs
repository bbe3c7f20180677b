//! The part of `type-mismatch` that is about lists, mappings and scalars in each other's place. It names the cause.

use ropey::Rope;
use yamlens_consumers::Scalar;
use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::fill_in::{is_fill_in, is_stand_in_entry};
use yamlens_model::path::Path;
use yamlens_model::wording::code;
use yamlens_model::{Advice, Edit, Finding, Fix, Severity};
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node, Style, has_placeholder};

use super::home::names;
use super::judgement::{Authority, FILL_IN, Judgement, faults_around};
use super::layout::{end_of, is_block, is_collection, key_of, line_of, mark_of, shift_lines, text_before, whole_lines};
use super::template_lines::is_literal;
use crate::rules::Visit;

/// The keys whose children are often whole files or scripts.
const HOLDERS_OF_TEXT: [&str; 3] = ["data", "stringData", "annotations"];

/// The keys that take a text of several lines.
const LONG_TEXTS: [&str; 7] = ["patch", "patchesStrategicMerge", "script", "run", "values", "config", "template"];

/// What went wrong, in words that can follow a semicolon, and what mends it.
struct LikelyCause {
    advice: String,
    fix: Option<Fix>,
}

impl LikelyCause {
    fn new(advice: impl Into<String>, title: &str, edits: Option<Vec<Edit>>) -> Self {
        let fix = edits.map(|edits| Fix::new(title, edits));
        Self { advice: advice.into(), fix }
    }
}

/// Whether a field refuses a list or a mapping for being one.
pub(super) fn is_misshapen(node: Node<'_>, accepts: Accepts) -> bool {
    match node.kind() {
        Kind::Mapping => !accepts.mapping,
        Kind::Sequence => !accepts.sequence,
        Kind::Scalar(_) | Kind::Alias => false,
    }
}

pub(crate) fn check(visit: &Visit<'_>, rule: &'static str) -> Option<Finding> {
    let (node, walker) = (visit.node, visit.walker);
    let authority = Authority::all(visit.place).find(|authority| is_misshapen(node, authority.field.accepts()))?;
    let judgement = Judgement::of(visit, &walker.steps, node, authority)?;
    let mut severity = judgement.severity(judgement.strictness.shapes.evident)?;
    let (rope, accepts) = (walker.file.source.rope(), authority.field.accepts());
    let start = key_of(node).unwrap_or(node).span().start;
    let is_hidden = || {
        if judgement.is_in_template {
            !is_literal(start..first_leaf(node).span().start.max(start), rope)
        } else {
            has_placeholder(node.written()) || first_leaf(node).is_opaque()
        }
    };
    // A patch's directive, or an expression in an assertion for Chainsaw.
    let is_directive = |key: Node<'_>| key.written().starts_with(['$', '(']);
    if is_hidden()
        || faults_around(visit, node).next().is_some()
        || node.children().next().and_then(|child| child.key).is_some_and(is_directive)
    {
        return None;
    }

    let kind = kind_of(node);
    let takes = Expectation::new(accepts, Otherwise::Converted).described();
    let cause = match node.kind() {
        _ if is_blank_to_fill(node) => {
            severity = Severity::Hint;
            Some(LikelyCause::new(FILL_IN, "", None))
        }
        Kind::Mapping if accepts.sequence && accepts.string => {
            lost_dash(node, authority.field, rope).or_else(|| unquoted_text(node, rope))
        }
        Kind::Mapping if accepts.sequence => lost_dash(node, authority.field, rope),
        Kind::Sequence if accepts.mapping => stray_dashes(node, rope),
        _ if accepts.string => unquoted_text(node, rope).or_else(|| lost_bar(node, walker.path(), rope)),
        _ => None,
    };
    let (advice, fix) = cause.map_or((None, None), |cause| (Some(Advice::Clause(cause.advice)), cause.fix));
    let message = format!("{} takes {takes}, but this is {kind}", walker.path().shown());
    let span = one_line_entry(node, rope).unwrap_or_else(|| mark_of(node));
    let finding = Finding { expected: Some(accepts), ..judgement.finding(rule, severity, span, message) };
    let fix = if judgement.is_in_template { None } else { fix };
    Some(finding.with_advice(advice).with_fixes(fix))
}

fn kind_of(collection: Node<'_>) -> &'static str {
    if collection.kind() == Kind::Mapping { "a mapping" } else { "a list" }
}

fn first_leaf(node: Node<'_>) -> Node<'_> {
    let first = if is_collection(node) { node.children().next() } else { None };
    first.map_or(node, |child| first_leaf(child.key.unwrap_or(child.value)))
}

/// `[YOUR_PORT]`, `{name}`, or a mapping with nothing but a stand-in.
fn is_blank_to_fill(node: Node<'_>) -> bool {
    if is_block(node) {
        let mut entries = node.children();
        let first = entries.next().and_then(|entry| Some((entry.key?, entry.value)));
        let is_capitals = |key: Node<'_>| key.written().starts_with(char::is_uppercase);
        let is_stand_in =
            first.is_some_and(|(key, value)| is_capitals(key) && is_stand_in_entry(key.written(), value.written()));
        return is_stand_in && entries.next().is_none();
    }
    let inside = node.written().trim_matches(['[', ']', '{', '}', ' ']);
    is_fill_in(node.written()) && !inside.contains([':', ',', '"', '\''])
}

/// The text of a mapping that is one entry after a dash, as `- echo status: ok` is.
fn one_line_entry(node: Node<'_>, rope: &Rope) -> Option<yamlens_model::Span> {
    let is_item = node.parent()?.kind() == Kind::Sequence;
    let mut entries = node.children();
    let (key, value) = entries.next().and_then(|entry| Some((entry.key?, entry.value)))?;
    let end = end_of(value).max(key.span().end + 1).min(rope.len_bytes());
    let is_on_one_line = line_of(key.span().start, rope) == line_of(end, rope);
    let is_bare = is_item && !node.written().starts_with('{');
    (is_bare && is_on_one_line && entries.next().is_none()).then(|| key.span().start..end)
}

fn unquoted_text(node: Node<'_>, rope: &Rope) -> Option<LikelyCause> {
    let in_brackets = || (!node.span().is_empty() && !node.written().contains('\n')).then(|| node.span());
    let span = one_line_entry(node, rope).or_else(in_brackets)?;
    let text = rope.byte_slice(span.clone()).to_string();
    let is_one_word_in_a_list = node.kind() == Kind::Sequence && !text.contains([',', ':']);
    let quote = Fix::quote(span, &text);
    let advice = format!("{} is {} unless it is quoted", code(&text), kind_of(node));
    Some(LikelyCause { advice, fix: (!is_one_word_in_a_list).then_some(quote) })
}

fn lost_bar(node: Node<'_>, path: Path<'_>, rope: &Rope) -> Option<LikelyCause> {
    let mut keys = path.keys().rev();
    let (name, holder) = (keys.next()?, keys.next().unwrap_or_default());
    if !is_block(node) || !(LONG_TEXTS.contains(&name) || HOLDERS_OF_TEXT.contains(&holder)) {
        return None;
    }
    let key = key_of(node)?;
    let after_colon = key.span().end + 1;
    let is_plain = rope.get_byte(key.span().end) == Some(b':') && node.anchor().is_none();
    let mut edits = vec![Edit { span: after_colon..after_colon, text: " |".into() }];
    if node.column() <= key.column() {
        edits.extend(shift_lines(whole_lines(node.span().start..end_of(node), rope), 2, rope));
    }
    Some(LikelyCause::new(
        format!("{} lacks its `|`", code(&format!("{name}:"))),
        "Add the `|`",
        is_plain.then_some(edits),
    ))
}

fn lost_dash(mapping: Node<'_>, field: &Field, rope: &Rope) -> Option<LikelyCause> {
    let (item, first_key) = (field.child_at(0).known()?, mapping.children().next()?.key?);
    if !is_block(mapping) || !names(&item, &first_key.text()) {
        return None;
    }
    let (start, parent_key) = (first_key.span().start, key_of(mapping)?);
    let edits = match first_key.column() >= parent_key.column() + 2 {
        true => vec![Edit { span: start - 2..start, text: "- ".into() }],
        false => {
            let mut edits = shift_lines(whole_lines(start..end_of(mapping), rope), 2, rope);
            *edits.first_mut()? = Edit { span: start..start, text: "- ".into() };
            edits
        }
    };
    let is_plain = text_before(start, rope).trim().is_empty();
    let advice = format!("a dash is missing before {}", code(&first_key.text()));
    Some(LikelyCause::new(advice, "Add the dash", is_plain.then_some(edits)))
}

fn stray_dashes(list: Node<'_>, rope: &Rope) -> Option<LikelyCause> {
    let (mut edits, mut keys) = (Vec::new(), rustc_hash::FxHashSet::default());
    for item in list.children().map(|item| item.value) {
        let before = text_before(item.span().start, rope);
        let is_after_one_dash = before.trim() == "-" && item.kind() == Kind::Mapping && is_block(item);
        let has_new_keys = item.children().all(|entry| keys.insert(entry.key.map(Node::text)));
        let is_in_line = list.children().next().is_some_and(|first| first.value.column() == item.column());
        if !(is_after_one_dash && has_new_keys && is_in_line) {
            return None;
        }
        let dash = item.span().start - before.trim_start().len();
        edits.push(Edit { span: dash..dash + 1, text: " ".into() });
    }
    let (advice, title) = match edits.len() {
        0 => return None,
        1 => ("its dash is one too many", "Remove the dash"),
        _ => ("its entries take no dashes", "Remove the dashes"),
    };
    Some(LikelyCause::new(advice, title, Some(edits)))
}

/// Adds the likely cause to a finding about a scalar that stands where a list or a mapping is wanted.
pub(crate) fn with_likely_cause(mut finding: Finding, scalar: &Scalar<'_>) -> Finding {
    let accepts = scalar.expectation.map_or(Accepts::ANY, |expectation| expectation.accepts);
    if scalar.style != Style::Plain || accepts.string || scalar.tag.is_some() {
        return finding;
    }
    let (written, start) = (scalar.node.written(), scalar.node.span().start);
    // On its key's line, a value is as far from the key in the text as in its column.
    let is_beside = |key: Node<'_>| start - key.span().start + key.column() == scalar.node.column();
    let has_line_of_its_own = scalar.node.in_flow() || !key_of(scalar.node).is_some_and(is_beside);
    let space_after = |mark: char| {
        let lines =
            written.split_inclusive('\n').scan(start, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
        let after_mark = |(at, line): (usize, &str)| {
            let (before, after) = line.split_once(mark)?;
            let is_name = !before.trim().contains(' ') && before.trim().is_empty() == (mark == '-');
            let end = at + before.len() + 1;
            (is_name && !after.starts_with("//")).then(|| Edit { span: end..end, text: " ".into() })
        };
        if has_line_of_its_own && !written.is_empty() {
            lines.map(after_mark).collect::<Option<Vec<Edit>>>()
        } else {
            None
        }
    };
    let cause = if accepts.mapping
        && let Some(edits) = space_after(':')
    {
        LikelyCause::new("a space is missing after the colon", "Add the space", Some(edits))
    } else if let Some(edits) = space_after('-')
        && accepts.sequence
    {
        LikelyCause::new("a space is missing after the dash", "Add the space", Some(edits))
    } else if accepts.sequence && !written.is_empty() && !written.contains([' ', '\n', ',', '[', ']', '{', '}']) {
        LikelyCause::new("even one item needs a dash or brackets", "", None)
    } else {
        return finding;
    };
    finding.advice.push(Advice::Clause(cause.advice));
    finding.fixes.splice(..0, cause.fix);
    finding
}
