use yamlens_consumers::Context;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity, Span};
use yamlens_readers::Construct;
use yamlens_syntax::{Fault, FaultKind, Kind, Node, SegmentView, Source, Style};

use super::is_syntax_error;
use super::lines::Line;
use super::naming::Name;
use crate::rules::{Check, Entry};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "swallowed-value",
    summary: "A value begins with `!` or `&`, so it is read as a tag or an anchor and the value is empty.",
    why: "Generated passwords and negated patterns such as `!*.md` begin like this. It is reported where nothing follows,\n\
          no alias uses the anchor, and the key names a secret or the word is spelled as no tag or anchor is. A value that\n\
          begins with `*` is an alias without an anchor, which is a [syntax error](#syntax-error).",
    example: ["app.yaml", "password: !x7Lq\n", "password: \"!x7Lq\"\n"],
    traits: &[Trait::Cause],
    checks: &[Check::Entry(check), Check::Fault(check_broken_tag)],
};

/// Tags that applications define, and that need no value or are waiting for one.
const KNOWN_TAGS: &str = "reset override null none unset delete remove default required vault unsafe secret env env_var \
                          include input ref sub encrypted random generate prompt";

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let value = entry.child.value;
    if value.kind() == Kind::Alias {
        return check_alias(value, entry);
    }
    if value.kind() != Kind::Scalar(Style::Plain) || !value.span().is_empty() || value.in_flow() {
        return None;
    }
    // In a template, the value may be printed on the lines below.
    if entry.walker.context.templated || entry.place.opaque {
        return None;
    }
    let (span, written, what) = match (value.tag_span(), value.anchor()) {
        (Some(span), None) => (span, swallowing_tag(value, entry)?, "a tag"),
        (None, Some(anchor)) => (anchor_span(value, anchor), swallowing_anchor(anchor, entry)?, "an anchor"),
        _ => return None,
    };
    let message = format!("{} is read as {what}, which leaves the value empty: quote it", code(&written));
    Some(Finding::new(RULE.name, Severity::Warning, span.clone(), message).with_fixes([Fix::quote(span, &written)]))
}

/// Gives the syntax error of an alias without an anchor its fix, unless the alias may just be misspelt.
fn check_alias(alias: Node<'_>, entry: &Entry<'_>) -> Option<Finding> {
    if alias.resolved().is_some() || alias.is_opaque() || entry.walker.context.templated {
        return None;
    }
    let word = &alias.written()[1..];
    let is_text =
        is_pattern(word) || is_oddly_spelled(word) || (Name::of(entry).is_secret() && !Name::new(word).is_secret());
    let finding =
        Finding::new(RULE.name, Severity::Warning, alias.span(), "`*` begins an alias: quote the value".into());
    (is_text && !entry.document_has_faults()).then(|| finding.with_fixes([Fix::quote(alias.span(), alias.written())]))
}

/// Gives a fix to the syntax error of a password that begins with `!` and is no valid tag.
fn check_broken_tag(fault: &Fault, segment: SegmentView<'_>, context: &Context) -> Option<Finding> {
    if fault.problem != FaultKind::Invalid || !is_syntax_error(fault, context) {
        return None;
    }
    let line = Line::in_segment(segment, fault.span.start).trimmed();
    let (key, value) = line.text.split_once(": ")?;
    let is_text = value.starts_with('!') && !value.contains(' ') && Name::new(key).is_secret();
    let finding =
        Finding::new(RULE.name, Severity::Warning, fault.span.clone(), "`!` begins a tag: quote the value".into());
    is_text.then(|| finding.with_fixes([Fix::quote(line.end() - value.len()..line.end(), value)]))
}

fn is_pattern(word: &str) -> bool {
    word.contains('*') || word.starts_with(['.', '/']) || word.ends_with('/')
}

fn swallowing_tag(value: Node<'_>, entry: &Entry<'_>) -> Option<String> {
    let tag = value.tag()?;
    let word = &tag[1..];
    let is_known = KNOWN_TAGS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    // Where the consumer has no tags of its own, `misleading-tag` reports every one.
    if entry.walker.context.profile().ignores_tags || is_known || word.is_empty() || word.starts_with(['!', '<']) {
        return None;
    }
    (is_pattern(word) || is_oddly_spelled(word) || Name::of(entry).is_secret()).then(|| tag.into_owned())
}

fn swallowing_anchor(anchor: &str, entry: &Entry<'_>) -> Option<String> {
    let is_unusual = anchor.contains(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
    let reader = entry.walker.context.profile().reader;
    if is_unusual && reader.is_some_and(|reader| reader.rejects(Construct::UnusualAnchorName)) {
        // That is a syntax error.
        return None;
    }
    // `password: &db_password` names a value that is yet to be filled in.
    let names_the_value = Name::new(anchor).is_secret() || anchor == entry.walker.path().last_key();
    let is_text = is_oddly_spelled(anchor) || (Name::of(entry).is_secret() && !names_the_value);
    // A broken line may hide an alias.
    (is_text && !entry.document_has_faults() && !is_used(anchor, entry)).then(|| format!("&{anchor}"))
}

/// An empty value stands at the end of its anchor.
fn anchor_span(value: Node<'_>, anchor: &str) -> Span {
    value.span().end - anchor.len() - 1..value.span().end
}

fn is_oddly_spelled(word: &str) -> bool {
    word.contains(['@', '#', '$', '%', '^', '&', '*', '=', '+', '?', '~', '(', ')', ';'])
}

/// Names the list of the aliases that a file has, sorted.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Aliases;

fn is_used(anchor: &str, entry: &Entry<'_>) -> bool {
    let (file, start) = (entry.walker.file, entry.child.value.span().start);
    let aliases = file.cached(&Aliases, |file| aliases_by_document(file.source));
    let Some(segment) = file.source.segment_at(start) else { return false };
    aliases.binary_search(&(file.source.document_around(segment).start, format!("*{anchor}"))).is_ok()
}

/// Each alias, with the first segment of its document.
fn aliases_by_document(source: &Source) -> Vec<(usize, String)> {
    let (mut aliases, mut document) = (Vec::new(), 0);
    for (index, segment) in source.segments().enumerate() {
        if segment.starts_document() {
            document = index;
        }
        let here = segment.leaves().filter(|leaf| leaf.kind() == Kind::Alias);
        aliases.extend(here.map(|alias| (document, alias.written().to_owned())));
    }
    aliases.sort_unstable();
    aliases
}
