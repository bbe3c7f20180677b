use yamlens_consumers::Scalar;
use yamlens_consumers::purpose::{Purpose, purpose_of};
use yamlens_model::expectation::{Expectation, Meaning, Otherwise};
use yamlens_model::fill_in::is_fill_in;
use yamlens_model::quoting::portable_spelling;
use yamlens_model::wording::code;
use yamlens_model::{Advice, Consequence, Finding, Fix, Severity};
use yamlens_readers::{Reader, Value};
use yamlens_schema::Format;
use yamlens_syntax::{Kind, Style, has_placeholder};

use super::reporting::Reporting;
use crate::rules::object::{language, shape, template_parameter};
use crate::rules::{Check, Visit};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "type-mismatch",
    summary: "The value is not of a type that its field takes.",
    why: "A bare `8080` or `NO` is not a string, and a quoted `\"3\"` is not a number. A fraction does not fit an integer\n\
          field, nor 4000000000 a 32-bit one. Unquoted JSON is a list or a mapping, and so is `- echo status: ok`. A lost\n\
          dash, space or `|` gives the wrong shape too. This is an error where the consumer or a schema rejects the file,\n\
          and a warning where only some tools do. Text that is there to be filled in,\n\
          such as `<password>` or `SERVICE_PORT`, is a hint. In an OpenShift Template, `${NAME}` always gives a string,\n\
          and `${{NAME}}` gives what the value is as JSON.",
    example: [
        "app.yaml",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  country: NO\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  country: \"NO\"\n",
    ],
    traits: &[Trait::JudgesFields, Trait::JudgesType, Trait::NeedsFieldType, Trait::ComparesWithSchema],
    checks: &[Check::Scalar(check), Check::Value(check_shape), Check::Value(template_parameter::check)],
};

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    let (reader, value) = scalar.reading();
    if value != Value::Str && takes_text(scalar) && scalar.is_kept_as_written() {
        return None;
    }
    let is_consumers = scalar.context.profile().reader == Some(reader);
    if value == Value::Error && is_consumers && !scalar.is_key && (scalar.tag.is_none() || scalar.has_standard_tag()) {
        let message = format!("{}, and rejects the file", scalar.as_read_by(reader));
        let quote = if takes_text(scalar) { scalar.quote(scalar.wants_string()) } else { None };
        return Some(scalar.report(&RULE, Severity::Error, message).with_fixes(quote));
    }
    let expectation = scalar.expectation?;
    let (severity, consequence) = match expectation.otherwise {
        Otherwise::RejectedBy(who) => (Severity::Error, Some(Consequence::RejectedBy(who))),
        Otherwise::Doubtful => (Severity::Warning, None),
        Otherwise::Converted | Otherwise::KeptAsWritten => return None,
    };
    // Where the reader is unknown, a value that either specification gets right is only ambiguous.
    let admitted = |reader: &Reader| expectation.admits(&scalar.read(*reader), &scalar.text);
    if scalar.context.deciding_readers().iter().any(admitted) || scalar.tag.as_deref() == Some("!!binary") {
        return None;
    }
    if value == Value::Str && (is_fill_in(&scalar.text) || is_filled_in_by_test(scalar)) {
        let (text, path, takes) = (code(&scalar.text), scalar.path.shown(), expectation.described());
        let message = format!("{text} looks like text that is still to be filled in: {path} takes {takes}");
        return Some(scalar.report(&RULE, Severity::Hint, message));
    }
    let is_whole = value.as_f64().is_some_and(|number| number.fract() == 0.0);
    let takes = match expectation.accepts.format {
        Format::Int64 if is_whole => "a 64-bit integer".into(),
        Format::Int32 | Format::IntOrString if is_whole => "a 32-bit integer".into(),
        _ => expectation.described(),
    };
    let message = format!("{}, but {} takes {takes}", scalar.as_read_by(reader), scalar.path.shown());
    let finding = scalar.report(&RULE, severity, message).with_consequence(consequence).with_fixes(fix(
        scalar,
        expectation,
        reader,
        &value,
    ));
    let finding = if value.as_f64().is_some() { with_port_advice(finding, scalar) } else { finding };
    let finding = if value == Value::Str { with_right_unit(finding, scalar, expectation) } else { finding };
    Some(shape::with_likely_cause(finding, scalar))
}

/// `256MB` is no quantity, and `5 min` no duration.
fn with_right_unit(finding: Finding, scalar: &Scalar<'_>, expectation: Expectation) -> Finding {
    let parsed = expectation.language().filter(|language| language.gives_reasons());
    let Some(mistake) = parsed.and_then(|language| language.check(&scalar.text).err()) else { return finding };
    let is_inside = mistake.span != (0..scalar.text.len());
    let finding = if is_inside { finding.narrowed_to(language::place_of(&mistake.span, scalar.node)) } else { finding };
    // A thousandth of a core is `m`, so `Mi` would only be another mistake.
    if scalar.path.last_key().ends_with("cpu") && mistake.replacement.as_ref().is_some_and(|unit| unit.ends_with('i')) {
        return finding;
    }
    language::with_cure(finding, &mistake, scalar.node)
}

/// A monitor's `port` is the name of one. Its number goes under another key.
fn with_port_advice(finding: Finding, scalar: &Scalar<'_>) -> Finding {
    let is_monitor = scalar
        .path
        .0
        .first()
        .and_then(|step| step.collection.get_text("kind"))
        .is_some_and(|kind| ["ServiceMonitor", "PodMonitor", "VMServiceScrape", "VMPodScrape"].contains(&&*kind));
    let key = scalar.node.as_child().and_then(|entry| entry.key);
    let Some(key) = key.filter(|_| is_monitor && scalar.path.matches("spec/*/*/port")) else { return finding };
    let fix = Fix::replace("Write `targetPort`", key.span(), "targetPort");
    let advice = Advice::Clause("write the port's name, or the container's port under `targetPort`".into());
    Finding { fixes: vec![fix], ..finding.with_advice(advice) }
}

/// A test's script often replaces a word of its own choosing, as in `storage: teststorage`.
fn is_filled_in_by_test(scalar: &Scalar<'_>) -> bool {
    let is_word = scalar.is_guessed() && scalar.text.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    is_word && purpose_of(*scalar.file) == Purpose::Test
}

fn check_shape(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    if matches!(visit.node.kind(), Kind::Mapping | Kind::Sequence) {
        findings.extend(shape::check(visit, RULE.name).or_else(|| check_brackets(visit)));
    }
}

/// Text that begins with a bracket, as JSON and `[::1]` do, is read as a list or a mapping.
fn check_brackets(&Visit { node: collection, place, walker, .. }: &Visit<'_>) -> Option<Finding> {
    let is_in_brackets = !collection.span().is_empty();
    if !is_in_brackets || place.opaque || place.merged || collection.tag_span().is_some() {
        return None;
    }
    let (accepts, is_list) = (place.field.as_ref()?.accepts(), collection.kind() == Kind::Sequence);
    if !accepts.string || accepts.sequence || accepts.mapping || walker.context.templated {
        return None;
    }
    let written = Some(collection.written()).filter(|text| text.starts_with(['[', '{']) && !has_placeholder(text))?;
    let Otherwise::RejectedBy(who) = walker.context.consumer.expectation(walker.path(), Some(accepts))?.otherwise
    else {
        return None;
    };
    let (kind, path) = (if is_list { "list" } else { "mapping" }, walker.path().shown());
    let message = format!("{} is a {kind} unless it is quoted, but {path} takes a string", code(written));
    Some(Finding::new(RULE.name, Severity::Error, collection.span(), message).rejected_by(who))
}

fn takes_text(scalar: &Scalar<'_>) -> bool {
    scalar.expectation.is_none_or(|expectation| expectation.admits(&Value::Str, &scalar.text))
}

fn fix(scalar: &Scalar<'_>, expectation: Expectation, reader: Reader, value: &Value) -> Option<Fix> {
    if *value != Value::Str {
        let is_no_name = expectation.meaning == Meaning::NumberOrName && value.as_f64().is_some();
        let is_sure = *value != Value::Null
            && expectation.accepts.format != Format::Bytes
            && scalar.tag.is_none() == (scalar.style == Style::Plain);
        if takes_text(scalar) && !is_no_name {
            return scalar.quote(is_sure || scalar.has_standard_tag());
        }
    }
    let bare = reader.read(&scalar.text);
    if expectation.meaning == Meaning::FileMode && scalar.text.bytes().all(|digit| matches!(digit, b'0'..=b'7')) {
        let is_octal = scalar.text.starts_with('0');
        // As a decimal number, `"644"` would only be rejected for another reason.
        let zero = if !is_octal && scalar.text.len() == 3 && *scalar.text > *"511" { "0" } else { "" };
        if !expectation.admits(&bare, &scalar.text) {
            return None;
        }
        return scalar.write(&format!("{zero}{}", scalar.text), is_octal);
    }
    // `"010"` means ten and `"yes"` true, whatever this reader would make of them bare.
    let meant = [Reader::Yaml12.read(&scalar.text), Reader::Yaml11.read(&scalar.text)];
    // Nobody who writes `22:22` means 1342.
    let mut meant = meant.into_iter().filter(|meant| *meant != Value::Str && !scalar.text.contains(':'));
    let meant = meant.find(|meant| expectation.admits(meant, &scalar.text))?;
    let spelling = portable_spelling(&meant)?;
    let stays = [Reader::Yaml11, Reader::Yaml12, reader].iter().all(|reader| reader.read(&scalar.text).same_as(&meant));
    scalar.write(if stays { &scalar.text } else { &spelling }, stays || matches!(meant, Value::Bool(_)))
}

/// The finding for a list or a mapping that is the value of a label, an annotation or a ConfigMap's key.
pub(crate) fn emptied(origin: &yamlens_model::value::Origin) -> Finding {
    let span = if origin.span.is_empty() { origin.key_range().span } else { origin.span.clone() };
    let statement = "this takes a string, and Kustomize writes an empty one in place of a list or a mapping";
    Finding::new(RULE.name, Severity::Warning, span, statement.into())
}
