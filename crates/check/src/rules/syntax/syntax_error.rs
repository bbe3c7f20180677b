use yamlens_consumers::Context;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity, Span};
use yamlens_readers::{Construct, JsonStream, Reader};
use yamlens_syntax::{Fault, FaultKind, Kind, SegmentView, Tolerated, Unportable, is_tolerated_tag, is_unicode_break};

use super::{not_checked, unfilled};
use crate::rules::{Check, Entry, Visit};
use crate::{Rule, Trait};

pub const RULE: Rule = Rule {
    name: "syntax-error",
    summary: "The text is not YAML, or not YAML that its consumer's parser takes.",
    why: "The broken line is reported once and the rest of the file is still checked. What breaks the specification but not\n\
          real parsers, such as `[cat, -]`, is only a hint. What the specification allows is an error where the consumer's\n\
          parser is known to reject it: kubectl takes no tab on an empty line, no `[http://host?query]` and no `%YAML`.\n\
          Of more than three broken lines without a fix in one document, only the first is shown, with the number of the others.",
    example: ["app.yaml", "name: shop\nreplicas\n", "name: shop\nreplicas: 2\n"],
    traits: &[Trait::Parsing, Trait::Layout, Trait::NeedsWholeText],
    checks: &[
        Check::Fault(check_fault),
        Check::Entry(check_merge),
        Check::Entry(unfilled::check_value),
        Check::File(unfilled::check_lines),
        Check::Alias(check_alias),
        Check::Collection(check_json_stream),
    ],
};

/// Whether a finding is of this rule, and the parser certainly stops there.
pub(crate) fn is_fatal(finding: &Finding) -> bool {
    RULE.reported(finding) && finding.severity() == Severity::Error
}

fn check_fault(fault: &Fault, segment: SegmentView<'_>, context: &Context) -> Option<Finding> {
    let (span, start) = (fault.span.clone(), segment.span().start);
    let written = &segment.text()[span.start - start..span.end - start];
    let line_start = segment.text()[..span.start - start].rfind('\n').map_or(0, |at| at + 1);
    let line = &segment.text()[line_start..span.end - start];
    let message = match fault.problem {
        FaultKind::Skipped => {
            return Some(not_checked::report(span, "these lines are part of a value that is broken or too long"));
        }
        FaultKind::Tolerated(tolerated) => return Some(report_tolerated(tolerated, span, context)),
        FaultKind::Unportable(Unportable::UnicodeBreak) => return report_unicode_break(span, segment, context),
        FaultKind::Invalid if is_tolerated_tag(written) => {
            let message = "a tag should hold no `,`, `[`, `]` or further `!`; most parsers accept it as it is";
            return Some(Finding::new(RULE.name, Severity::Hint, span, message.into()));
        }
        FaultKind::Unportable(unportable) => return report_unportable(unportable, span, context),
        FaultKind::BadEscape if context.profile().keeps_unknown_escapes => return None,
        _ if awaits_filling(fault, line, context) => {
            return Some(not_checked::report(span, "this is not YAML until its placeholders are filled in"));
        }
        _ if written.contains(is_unicode_break) => return Some(doubtful_break(span)),
        FaultKind::ReservedStart => {
            let message = format!("bare text cannot begin with {}: quote it", code(&written[..1]));
            let quote = Fix::quote(span.clone(), written);
            return Some(Finding::new(RULE.name, Severity::Error, span, message).with_fixes([quote]));
        }
        FaultKind::BadEscape => &format!(
            "in double quotes, {} begins no escape that YAML has: double the backslash, or use single quotes",
            code(written)
        ),
        FaultKind::StrayByteOrderMark => "an invisible byte order mark (U+FEFF) stands inside the document: remove it",
        FaultKind::TabIndent => "a tab cannot indent YAML: use spaces",
        FaultKind::BadIndent => "this line's indentation matches none of the entries above it",
        FaultKind::WideBlankLine => "a blank line above has more spaces than this first line of the block: remove them",
        FaultKind::OutsideBlock => {
            "this line ends the block above, in the middle of a heredoc or a string: indent those lines like the block"
        }
        FaultKind::MissingColon => "expected `key: value`, but this line has no colon",
        FaultKind::MissingSpace => "expected a space after the `:` or `-`",
        FaultKind::NoBreakSpace => "the `:` or `-` is followed by a no-break space (U+00A0): type an ordinary one",
        FaultKind::ColonInValue => {
            "a bare value cannot hold `: ` or end in `:`; quote it, or give the key a line of its own"
        }
        FaultKind::StrayText => "this text belongs to no key or item",
        FaultKind::UnclosedQuote => "this quote is never closed",
        FaultKind::UnclosedBracket => "this bracket is never closed",
        FaultKind::ControlCharacter => &format!(
            "YAML allows this control character only as an escape in double quotes: `\\u{:04x}`",
            written.chars().next().map_or(0, u32::from)
        ),
        FaultKind::Invalid if has_tag_on_alias(segment.text()[line_start..].lines().next().unwrap_or_default()) => {
            "an alias cannot have a tag: write the value itself after the tag"
        }
        FaultKind::Invalid => "this is not valid YAML",
    };
    Some(Finding::new(RULE.name, Severity::Error, span, message.into()))
}

fn has_tag_on_alias(line: &str) -> bool {
    let words: Vec<&str> = line.split([' ', '[', ',']).filter(|word| !word.is_empty()).collect();
    words.windows(2).any(|pair| pair[0].starts_with('!') && pair[1].starts_with('*'))
}

fn awaits_filling(fault: &Fault, line: &str, context: &Context) -> bool {
    context.templated
        || (fault.near_placeholder && context.may_fill_in(line))
        || (fault.problem == FaultKind::StrayText && begins_with_name_in_braces(line))
}

/// `image: {REGISTRY}/shop`, which is for a person or for `sed` to complete.
fn begins_with_name_in_braces(line: &str) -> bool {
    let name = line.split_once(": {").and_then(|(_, rest)| rest.split_once('}'));
    name.is_some_and(|(name, _)| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_'))
}

fn report_tolerated(tolerated: Tolerated, span: Span, context: &Context) -> Finding {
    let message = match tolerated {
        Tolerated::UnderIndented => "this line should be indented more than its key; most parsers accept it as it is",
        Tolerated::LoneDash => "between brackets, a lone `-` should be quoted; most parsers accept it as it is",
        Tolerated::GluedComment => "a comment should have a space before its `#`; most parsers accept it as it is",
        Tolerated::GluedColon => "an alias should have a space before its `:`; most parsers accept it as it is",
        Tolerated::EscapedApostrophe => "YAML has no escape `\\'`, though go-yaml accepts it: leave out the backslash",
        Tolerated::LateByteOrderMark => "a byte order mark after `---` becomes part of the next word for some parsers",
    };
    let is_rejected = tolerated == Tolerated::EscapedApostrophe
        && context.profile().reader.is_some_and(|reader| reader.rejects(Construct::EscapedApostrophe));
    Finding::new(RULE.name, if is_rejected { Severity::Error } else { Severity::Hint }, span, message.into())
}

/// The consumer's parser, if it is known to reject this construct.
fn rejecting_reader(construct: Construct, context: &Context) -> Option<Reader> {
    // A template may trim the text away, and a tool that rewrites the file has a parser of its own.
    let reader = context.profile().reader?;
    if context.templated || context.emitter.is_some() {
        return None;
    }
    reader.rejects(construct).then_some(reader)
}

fn refusal(reader: Reader, span: Span, what: &str) -> Finding {
    Finding::new(RULE.name, Severity::Error, span, format!("{} rejects {what}", reader.label()))
}

fn report_unportable(unportable: Unportable, span: Span, context: &Context) -> Option<Finding> {
    let (construct, what) = match unportable {
        Unportable::Tab => (Construct::Tab, "a tab here: use spaces"),
        Unportable::TabBeforeComment => (Construct::TabBeforeComment, "a tab here: use spaces"),
        Unportable::TabOpensBlock => (
            Construct::TabOpensBlock,
            "a tab at the start of a block's text, unless its indentation is stated, as in `|2`",
        ),
        Unportable::QuestionMarkInFlow => {
            (Construct::QuestionMarkInFlow, "a `?` in a bare value between brackets: quote the value")
        }
        Unportable::ColonOpensFlowScalar => {
            (Construct::ColonOpensFlowScalar, "a bare value that begins with `:` between brackets: quote it")
        }
        Unportable::EscapedSlash => (Construct::EscapedSlash, "the escape `\\/`: leave out the backslash"),
        Unportable::AnchorName => (
            Construct::UnusualAnchorName,
            "an anchor's name with more than letters, digits, `-` and `_`; quote it if it is text",
        ),
        Unportable::UnicodeBreak => {
            (Construct::UnicodeBreak, "the invisible line separator here, which cuts the line in two: remove it")
        }
        Unportable::EmptyKey => (Construct::EmptyKey, "an entry without a key"),
        Unportable::Directive => (Construct::Directive, "a `%` directive: remove it"),
    };
    Some(refusal(rejecting_reader(construct, context)?, span, what))
}

fn doubtful_break(span: Span) -> Finding {
    let message = "an invisible line separator stands here, which ends the line for some parsers only: remove it";
    Finding::new(RULE.name, Severity::Warning, span, message.into())
}

/// To libyaml and its ports, the rest of the line is a new line in column 0. That may well be a comment or an entry.
fn report_unicode_break(span: Span, segment: SegmentView<'_>, context: &Context) -> Option<Finding> {
    let rejection = report_unportable(Unportable::UnicodeBreak, span.clone(), context)?;
    let rest = segment.text()[span.end - segment.span().start..].split(['\n', '\r']).next()?;
    if rest.starts_with('#') {
        return None;
    }
    let first_word = rest.split(' ').next()?;
    let may_be_entry = matches!(first_word, "-" | "---" | "...") || rest.contains(": ") || rest.ends_with(':');
    if !may_be_entry {
        return Some(rejection);
    }
    let is_reported = segment.faults().any(|fault| fault.problem.harms_tree() && fault.span.contains(&span.start));
    (!is_reported).then(|| doubtful_break(span))
}

/// Reports a JSON object that follows another with no `---`, unless kubectl is the one to read it.
fn check_json_stream(visit: &Visit<'_>) -> Option<Finding> {
    let source = visit.walker.file.source;
    let start = Some(visit.node).filter(|node| node.is_root())?.span().start;
    if !source.segment(source.segment_at(start)?).continues_json_stream() {
        return None;
    }
    let (severity, outcome) = match visit.walker.context.profile().reader.map(Reader::json_stream) {
        Some(JsonStream::ReadsAll) => return None,
        Some(JsonStream::ReadsFirst) => (Severity::Warning, "go-yaml reads only the first"),
        _ => (Severity::Error, "that is not YAML"),
    };
    let message = format!("this object follows another, and {outcome}: put a line `---` between them");
    let rope = source.rope();
    let end = rope.char_to_byte((rope.byte_to_char(start) + 1).min(rope.len_chars()));
    Some(Finding::new(RULE.name, severity, start..end, message))
}

/// Reports a scalar as the value of a `<<` key, or as an item of its list.
fn check_merge(entry: &Entry<'_>) -> Option<Finding> {
    if !entry.place.merged {
        return None;
    }
    let merged = entry.child;
    let (reader, value) = (rejecting_reader(Construct::MergedScalar, entry.walker.context)?, merged.value.resolved()?);
    let span = match merged.key {
        Some(key) if merged.value.span().is_empty() => key.span(),
        _ => merged.value.span(),
    };
    let is_scalar = matches!(value.kind(), Kind::Scalar(_)) && !value.is_opaque() && value.tag_span().is_none();
    (is_scalar && !entry.document_has_faults())
        .then(|| refusal(reader, span, "a `<<` that merges anything but mappings, as in `<<: *name`"))
}

fn check_alias(visit: &Visit<'_>) -> Option<Finding> {
    let alias = visit.node;
    // A template, or a line that was left out, may define the anchor.
    if alias.resolved().is_some() || alias.is_opaque() || visit.walker.context.templated || visit.document_has_faults()
    {
        return None;
    }
    let message = format!(
        "{} is an alias, but no anchor of that name comes before it; quote it if it is text",
        code(alias.written())
    );
    Some(Finding::new(RULE.name, Severity::Error, alias.span(), message))
}
