//! Reports a mistake in a value's own [language](yamlens_languages) at its place inside the scalar.

use yamlens_deploy::index::has_victoria_metrics;
use yamlens_languages::{Language, Mistake, Notation, may_be_metricsql, pattern};
use yamlens_model::file::File;
use yamlens_model::fill_in::is_fill_in;
use yamlens_model::path::Path;
use yamlens_model::scalar_text::ScalarText;
use yamlens_model::wording::{code, printable};
use yamlens_model::{Advice, Finding, Fix, Severity, Span};
use yamlens_schema::{Field, Scalar, Verdict, Violation};
use yamlens_syntax::{Kind, Node, Style};

use super::invalid_value::{self, rewrite};
use super::judgement::{FILL_IN, Judgement};
use super::layout::mark_of;
use super::selection::{Datum, Selector};
use super::unusable_value;
use crate::rules::Visit;

/// A mistake, and the scalar that has it.
pub(super) struct MistakeInScalar<'a> {
    scalar: Node<'a>,
    mistake: Mistake,
    description: &'static str,
    notation: Notation,
}

impl<'a> MistakeInScalar<'a> {
    /// `None` if the text is right, or is not known.
    pub(super) fn find(visit: &Visit<'a>, scalar: Node<'a>, language: &Language) -> Option<Self> {
        let text = match Selector::new(visit).datum(scalar) {
            Datum::Text(text) if !text.is_empty() => text,
            Datum::Number(_) | Datum::Boolean(_)
                if visit.walker.context.profile().structure.takes_scalars_as_written() =>
            {
                scalar.text()
            }
            Datum::Unknown if language.notation == Notation::Template && keeps_its_actions(visit, scalar) => {
                scalar.text()
            }
            _ => return None,
        };
        let mistake = language.check(&text).err()?;
        let File { host, lookup, .. } = visit.walker.file;
        if may_be_metricsql(language, &text, &mistake) && host.is_some_and(|it| has_victoria_metrics(it, lookup)) {
            return None;
        }
        Some(Self { scalar, mistake, description: language.description, notation: language.notation })
    }

    /// The same for a text that misses a pattern of `field`, if that pattern can be put in words.
    pub(super) fn behind(violation: &Violation, scalar: Node<'a>, field: &Field) -> Option<Self> {
        let Violation::Pattern(pattern) = violation else { return None };
        let text = scalar.text();
        let mut mistake = pattern::explain(pattern, &text)?;
        if mistake
            .mended(&text)
            .is_some_and(|mended| matches!(field.check(Scalar::String(&mended)), Verdict::Breaks(_)))
        {
            mistake.replacement = None;
        }
        Some(Self { scalar, mistake, description: "", notation: Notation::Word })
    }

    /// `or_else` says what goes wrong if the consumer accepts the value. Without it, the consumer rejects it.
    pub(super) fn report(self, judgement: &Judgement<'_>, path: Path<'_>, or_else: Option<&str>) -> Option<Finding> {
        let Self { scalar, mistake, description, notation } = self;
        let text = scalar.text();
        let (span, statement) = match &mistake.reason {
            Some(reason) => (place_of(&mistake.span, scalar), format!("in {}, {}", path.shown(), printable(reason))),
            None => (mark_of(scalar), format!("{} must be {description}, but is {}", path.shown(), code(&text))),
        };
        let rule = if or_else.is_some() { unusable_value::RULE.name } else { invalid_value::RULE.name };
        let severity = judgement.severity(judgement.strictness.values.evident)?;
        let is_blank =
            if notation == Notation::Word { is_fill_in(&text) } else { text.starts_with('<') && text.ends_with('>') };
        if is_blank && notation != Notation::Template {
            let hint = Finding::new(rule, Severity::Hint, mark_of(scalar), statement);
            return Some(hint.with_advice(Advice::Clause(FILL_IN.into())));
        }
        let finding = match or_else {
            _ if mistake.is_doubtful => {
                Finding::new(rule, severity.min(Severity::Warning), mark_of(scalar), statement).narrowed_to(span)
            }
            Some(outcome) => unusable_value::finding(severity, span, &statement, outcome),
            None => judgement.finding(rule, severity, mark_of(scalar), statement).narrowed_to(span),
        };
        Some(with_cure(finding, &mistake, scalar))
    }
}

/// Whether a scalar's `{{ … }}` reach the consumer, and are not for a template engine that runs on the file.
pub(super) fn keeps_its_actions(visit: &Visit<'_>, scalar: Node<'_>) -> bool {
    let is_untagged_scalar = matches!(scalar.kind(), Kind::Scalar(_)) && scalar.tag_span().is_none();
    is_untagged_scalar && !visit.walker.context.is_known_template
}

/// Where a part of a scalar's text is written. The whole text is marked with its quotes, as other rules mark it.
pub(crate) fn place_of(part: &Span, scalar: Node<'_>) -> Span {
    let text = scalar.text();
    if *part == (0..text.len()) && !scalar.written().contains('\n') {
        return mark_of(scalar);
    }
    // Only the first line is marked.
    let line = text[part.clone()].lines().next().unwrap_or_default();
    let Some((last, last_character)) = line.char_indices().next_back() else { return mark_of(scalar) };
    let map = ScalarText::of(scalar).map;
    let is_literal = scalar.kind() == Kind::Scalar(Style::Literal);
    let written_at =
        |offset: usize| if is_literal { in_block(&text[..offset], scalar) } else { map.to_original(offset) };
    let end = scalar.written().ceil_char_boundary(written_at(part.start + last) + last_character.len_utf8());
    let start = scalar.span().start;
    start + scalar.written().floor_char_boundary(written_at(part.start))..start + end
}

/// Where the start of a literal block's text ends in the block. It goes by lines, whose ends the text has changed.
fn in_block(start_of_text: &str, block: Node<'_>) -> usize {
    let earlier_lines = block.written().split_inclusive('\n').take(start_of_text.matches('\n').count() + 1);
    let column = start_of_text.rsplit('\n').next().map_or(0, str::len);
    earlier_lines.map(str::len).sum::<usize>() + block.block_indent() + column
}

/// Adds "write `24h`" and the fix that does so, if the mistake has one likely meaning.
pub(crate) fn with_cure(finding: Finding, mistake: &Mistake, scalar: Node<'_>) -> Finding {
    /// A longer text is not repeated in the message for the sake of one word.
    const MAX_REPEATED_LENGTH: usize = 40;

    let text = scalar.text();
    let (Some(replacement), Some(mended)) = (&mistake.replacement, mistake.mended(&text)) else { return finding };
    let is_short = mended.len() <= MAX_REPEATED_LENGTH && !mended.contains('\n');
    let shown = code(if is_short || replacement.is_empty() { &mended } else { replacement });
    let title = format!("Write {shown}");
    // Only a fix of the whole scalar can follow a value back through a deployment.
    let fix = if scalar.written().contains('\n') {
        let place = place_of(&mistake.span, scalar);
        let written = &scalar.written()[place.start - scalar.span().start..place.end - scalar.span().start];
        let needs_escapes = scalar.written().starts_with(['"', '\'']) && replacement.contains(['\\', '"', '\'']);
        let is_plain_edit = *written == text[mistake.span.clone()] && !needs_escapes;
        if is_plain_edit { Some(Fix::replace(title, place, replacement)) } else { None }
    } else {
        left_bare(scalar, mistake, &title).or_else(|| Some(Fix { title, ..rewrite(scalar, &mended)? }))
    };
    finding.with_advice(Advice::Clause(format!("write {shown}"))).with_fixes(fix)
}

/// A bare text stays bare if one word inside it gives way to another, whatever marks the rest of it has.
fn left_bare(scalar: Node<'_>, mistake: &Mistake, title: &str) -> Option<Fix> {
    let text = scalar.text();
    let is_word = mistake.replacement.as_ref()?.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c));
    let is_inside = text[..mistake.span.start].contains(['(', '{']) || text[mistake.span.end..].contains(['(', '}']);
    if scalar.written() != text || !is_word || !is_inside {
        return None;
    }
    Some(Fix::replace(title, scalar.span(), mistake.mended(&text)?))
}
