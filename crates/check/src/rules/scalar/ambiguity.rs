//! What the `ambiguous-…` rules share: finding two readers that disagree, judging whether that does harm, and offering
//! each meaning as a fix.

use yamlens_consumers::{Idiom, Scalar};
use yamlens_model::expectation::{Meaning, Otherwise};
use yamlens_model::quoting::portable_spelling;
use yamlens_model::wording::{code, described};
use yamlens_model::{Finding, Fix, Severity};
use yamlens_readers::{Reader, Value, is_ordinary};

use super::evidence::{Evidence, Spelling};
use super::reporting::Reporting;
use crate::Rule;

/// Why a disagreement is worth a warning.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Harm {
    /// Another parser that loads the file reads something else. It has this name.
    OtherReader(Reader, &'static str),
    /// One of the readings is not of the type that the field takes, or of no type at all.
    Field,
    TextWasMeant(Evidence),
}

/// Whether a user would notice the difference. A host with only doubles rounds a long number, and everyone who writes
/// one knows.
fn differ(one: &Value, other: &Value) -> bool {
    !one.same_as(other) && (one.as_f64().is_none() || one.as_f64() != other.as_f64())
}

/// Ports, counts and switches, which are most of what is not a word, and on which all readers agree.
fn is_read_alike(text: &str) -> bool {
    let is_small_number = (1..10).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    (is_small_number && !text.starts_with('0')) || matches!(text, "true" | "false")
}

/// Two readers that disagree. The first is one that is known to read the file, if any is.
pub(super) fn disagreement(scalar: &Scalar<'_>) -> Option<[(Reader, Value); 2]> {
    if !scalar.is_guessed() || is_ordinary(&scalar.text) || is_read_alike(&scalar.text) {
        return None;
    }
    let readers = scalar.context.known_readers().chain([Reader::Yaml11, Reader::Yaml12]);
    let mut readings = readers.map(|reader| (reader, scalar.read(reader)));
    let first = readings.next()?;
    let other = readings.find(|(_, value)| differ(&first.1, value))?;
    Some([first, other])
}

/// Reports a disagreement if one of its two readings is of the kind that `concerns` the rule.
pub(super) fn report_if(rule: &'static Rule, scalar: &Scalar<'_>, concerns: fn(&Value) -> bool) -> Option<Finding> {
    disagreement(scalar)?.iter().any(|(_, value)| concerns(value)).then(|| report(rule, scalar))?
}

pub(super) fn report(rule: &'static Rule, scalar: &Scalar<'_>) -> Option<Finding> {
    let readings = disagreement(scalar)?;
    let idiom = scalar.idiom();
    if idiom == Some(Idiom::Required) {
        return None;
    }
    let harm = harm(scalar, &readings[0].1, idiom);
    let severity = if harm.is_some() { Severity::Warning } else { Severity::Hint };
    let fixes = fixes(scalar, [&readings[0].1, &readings[1].1], idiom, harm);
    Some(scalar.report(rule, severity, message(scalar, &readings, idiom, harm)).with_fixes(fixes))
}

/// `value` is the first reading.
fn harm(scalar: &Scalar<'_>, value: &Value, idiom: Option<Idiom>) -> Option<Harm> {
    let context = scalar.context;
    let reads_otherwise = |reader: &Reader| differ(value, &scalar.read(*reader));
    if let Some(declared) = scalar.declared_readers().find(reads_otherwise) {
        return Some(Harm::OtherReader(declared, declared.label()));
    }
    if idiom.is_some_and(|idiom| idiom != Idiom::Switch) {
        return None;
    }
    let is_reader_known = context.is_reader_known();
    if is_reader_known && *value == Value::Str {
        let (reader, name) = context.profile().second_reader?;
        // A text that this very tool has made is not read by it again.
        let is_read_again = context.reader_name != Some(name);
        return (is_read_again && scalar.wants_string() && reads_otherwise(&reader))
            .then_some(Harm::OtherReader(reader, name));
    }
    // Few parsers follow YAML 1.1 in making a boolean of a lone `y`, which is nearly always a coordinate's name.
    if !is_reader_known && scalar.wants_string() && Spelling::of(&scalar.text) == Spelling::Letter {
        return None;
    }
    let takes_no_text = scalar.expectation.is_some_and(|field| !field.accepts.string || field.is_numeric());
    let is_refused = is_reader_known && *value == Value::Error;
    if scalar.wants_string() || is_refused || (takes_no_text && !is_reader_known) {
        return Some(Harm::Field);
    }
    text_evidence(scalar).map(Harm::TextWasMeant)
}

/// The evidence that text was meant, if a parser that may read the file is likely to make something else of it.
pub(super) fn text_evidence(scalar: &Scalar<'_>) -> Option<Evidence> {
    let is_reader_known = scalar.context.is_reader_known();
    let is_left_alone = match Spelling::of(&scalar.text) {
        Spelling::Letter | Spelling::Other => true,
        // A tool that dates the versions of its format takes them as its manual writes them.
        Spelling::Date => scalar.path.matches("version"),
        _ => false,
    };
    if is_reader_known || !is_left_alone { Evidence::of(scalar) } else { None }
}

/// Where a reader is known, the specifications are not named: neither of them reads the file.
fn message(scalar: &Scalar<'_>, readings: &[(Reader, Value); 2], idiom: Option<Idiom>, harm: Option<Harm>) -> String {
    let [(first, first_value), (other, other_value)] = readings;
    let contrast = |name: &str, value: &Value| match value {
        Value::Error => format!("{name} cannot read it"),
        _ if *first_value == Value::Error => format!("{name} reads it as {}", described(value)),
        _ => format!("{name} as {}", described(value)),
    };
    let mut clauses = Vec::new();
    match harm {
        Some(Harm::OtherReader(reader, name)) => clauses.push(contrast(name, &scalar.read(reader))),
        _ if !scalar.context.is_reader_known() => clauses.push(contrast(other.label(), other_value)),
        _ => {}
    }
    match harm {
        Some(Harm::TextWasMeant(evidence)) => clauses.push(evidence.described(scalar)),
        Some(_) if scalar.wants_string() => clauses.push(format!("{} takes a string", scalar.path.shown())),
        _ => {}
    }
    let reading = match idiom {
        Some(Idiom::KeptAsWritten) => {
            format!("{} takes {} as it is written", scalar.context.profile().label, code(&scalar.text))
        }
        _ => scalar.as_read_by(*first),
    };
    if clauses.is_empty() {
        format!("{reading}, though not every parser would")
    } else {
        format!("{reading}, but {}", clauses.join(", and "))
    }
}

/// Whether the author more likely meant a switch or a number than text, where no field says which.
fn seems_no_text(scalar: &Scalar<'_>, value: &Value, idiom: Option<Idiom>, harm: Option<Harm>) -> bool {
    if harm.is_some() || scalar.wants_string() || matches!(idiom, Some(Idiom::Tolerated | Idiom::KeptAsWritten)) {
        return false;
    }
    match Spelling::of(&scalar.text) {
        // Where the known parser has no such booleans, the file works with the word as it is.
        Spelling::Switch | Spelling::Code => matches!(value, Value::Bool(_)),
        Spelling::Number => Evidence::of(scalar).is_none(),
        _ => false,
    }
}

/// The titles "Write `8`" and "Write `10`" would not say how they differ.
fn tell_octal_from_decimal(fixes: &mut [Fix], text: &str) {
    for (radix, name) in [(8, "octal"), (10, "decimal")] {
        let Ok(number) = i64::from_str_radix(text, radix) else { continue };
        let writes_it =
            |fix: &&mut Fix| fix.edits.last().is_some_and(|edit| edit.text.trim_end() == number.to_string());
        if let Some(fix) = fixes.iter_mut().find(writes_it) {
            fix.title += &format!(", reading it as {name}");
        }
    }
}

fn fixes(scalar: &Scalar<'_>, values: [&Value; 2], idiom: Option<Idiom>, harm: Option<Harm>) -> Vec<Fix> {
    let expectation = scalar.expectation;
    let is_mode = expectation.is_some_and(|expectation| expectation.meaning == Meaning::FileMode);
    let takes = |value: &Value| expectation.is_none_or(|expectation| expectation.admits(value, &scalar.text));
    let meanings: Vec<&Value> =
        values.into_iter().take(if is_mode { 1 } else { 2 }).filter(|value| takes(value) && !scalar.is_key).collect();
    let spellings: Vec<String> = meanings.iter().copied().filter_map(portable_spelling).collect();
    let is_typed = expectation.is_some_and(|expectation| expectation.is_numeric() || expectation.is_boolean());
    let is_custom = idiom == Some(Idiom::Customary) || (idiom == Some(Idiom::Switch) && harm.is_none());
    let is_not_text = is_typed || (is_custom && matches!(values[0], Value::Bool(_)));
    let is_sure = is_not_text && spellings.len() == 1 && !is_mode && !scalar.text.contains(':');
    let mut fixes: Vec<Fix> = spellings.iter().filter_map(|spelling| scalar.write(spelling, is_sure)).collect();
    if fixes.len() == 2 {
        tell_octal_from_decimal(&mut fixes, &scalar.text);
    }
    let must_be_number = expectation.is_some_and(|expectation| expectation.meaning == Meaning::NumberOrName);
    let is_text = scalar.wants_string()
        || is_mode
        || expectation.is_some_and(|expectation| expectation.otherwise == Otherwise::KeptAsWritten);
    if let Some(quote) = scalar.quote(is_text)
        && takes(&Value::Str)
        && !must_be_number
    {
        let comes_last = is_not_text || (!is_mode && seems_no_text(scalar, values[0], idiom, harm));
        fixes.insert(if comes_last { fixes.len() } else { 0 }, quote);
    }
    fixes
}
