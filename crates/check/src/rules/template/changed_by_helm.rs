use yamlens_consumers::{ChartPart, Context, Scalar, Walker};
use yamlens_deploy::helm::{Landing, Position, Use, Uses};
use yamlens_gotemplate::Output;
use yamlens_model::file::File;
use yamlens_model::value::Content;
use yamlens_model::wording::{code, described};
use yamlens_model::{Finding, Severity};
use yamlens_readers::kubectl_key;
use yamlens_syntax::Node;

use super::judging::SCALAR_RULES;
use super::scopes::{UsedValue, link_to_use};
use crate::Rule;
use crate::rules::Check;
use crate::rules::scalar::lost_text;
use crate::rules::scalar::reporting::Reporting;

pub(super) const RULE: Rule = Rule {
    name: "changed-by-helm",
    summary: "Helm changes a value before a template prints it.",
    why: "Every number in a values file becomes a float, so `3.0` is printed as `3` and `4000000` as `4e+06`, even through\n\
          `quote`, and `printf` makes `%!d(float64=80)` of `80`. This is reported where the value ends up as text. In\n\
          Chart.yaml, `4.20` becomes `4.2` in any case.",
    example: ["Chart.yaml", "name: shop\nappVersion: 4.20\n", "name: shop\nappVersion: \"4.20\"\n"],
    traits: &[],
    checks: &[Check::UsedValue(check_value), Check::File(check_chart_file)],
};

fn check_value(value: &UsedValue<'_>) -> Option<Finding> {
    value.worst(|used| match used.output {
        Output::Garbled(verb) => Some(garbled(value, used, verb)),
        Output::Printed => respelt(value, used),
        Output::Carried | Output::Converted | Output::Unknown => None,
    })
}

fn garbled(value: &UsedValue<'_>, used: &Use<'_>, verb: char) -> Finding {
    let scalar = value.scalar;
    let wants_integer = verb == 'd';
    let advice = if wants_integer { "pass it through `int`" } else { "use `%v`, or quote the value" };
    let message = format!("{}, so `printf` prints {} for `%{verb}`: {advice}", read(scalar), code(&used.landing.text));
    let fix = scalar.quote(false).filter(|_| !wants_integer && value.may_be_quoted());
    scalar.report(&RULE, Severity::Warning, message).with_fixes(fix)
}

/// A number or a boolean that Go prints otherwise than it is spelt.
fn respelt(value: &UsedValue<'_>, used: &Use<'_>) -> Option<Finding> {
    let scalar = value.scalar;
    let printed = used.respelt()?;
    let is_version = lost_text::names_version(scalar.path.last_key());
    // What takes a measure with a point in it reads `1` and `6e+08` too.
    if !is_version && scalar.text.contains('.') && lost_text::names_measure(scalar.path.last_key()) {
        return None;
    }
    let loses_only_zeros = scalar.text.trim_end_matches('0').trim_end_matches('.') == printed;
    // Whatever reads the text later on most likely takes 0.5 for 0.50.
    if !spelling_matters(used.landing, is_version || !loses_only_zeros) {
        return None;
    }
    let has_exponent = matches!(used.value.content, Content::Number(_)) && printed.contains("e+");
    let advice = if has_exponent { ": quote it, or pass it through `int64`" } else { "" };
    let message = format!("{} and prints it as {} in {}{advice}", read(scalar), code(&printed), used.landing.field);
    let fix = scalar.quote(is_version).filter(|_| value.may_be_quoted());
    Some(scalar.report(&RULE, Severity::Warning, message).with_fixes(fix))
}

/// `in_other_text` is the answer where the value is a part of a text whose reader is unknown.
fn spelling_matters(landing: &Landing, in_other_text: bool) -> bool {
    let takes_text = landing.expectation.is_some_and(|field| field.is_string_only());
    let takes_no_text = landing.expectation.is_some_and(|field| field.is_numeric() || field.is_boolean());
    match landing.position {
        Position::Whole => takes_text,
        Position::Loose => false,
        Position::Inside => !takes_no_text && (takes_text || in_other_text),
        Position::InBlock | Position::Key => !takes_no_text && in_other_text,
    }
}

/// Helm turns whatever it finds in a text field of Chart.yaml into text, whether or not a template prints it.
fn check_chart_file(file: File<'_>, context: &Context) -> Vec<Finding> {
    if context.profile().chart_part != Some(ChartPart::Description) {
        return Vec::new();
    }
    let leaves = file.source.segments().flat_map(|segment| segment.leaves());
    let mut findings: Vec<Finding> = leaves.filter_map(|leaf| check_chart_field(leaf, file, context)).collect();

    let chart = file.folder().filter(|_| !findings.is_empty());
    let uses = chart.and_then(|chart| Uses::of(file, chart, SCALAR_RULES));
    for used in uses.iter().flat_map(|uses| uses.all()) {
        if let Ok(index) = findings.binary_search_by_key(&used.value.origin.span.start, |finding| finding.span.start) {
            link_to_use(&mut findings[index], &used);
        }
    }
    findings
}

fn check_chart_field<'a>(leaf: Node<'a>, file: File<'a>, context: &'a Context) -> Option<Finding> {
    let mut walker = Walker::new(file, context);
    let place = walker.go_to(leaf);
    let scalar = Scalar::new(leaf, leaf.is_key(), &place, &walker).filter(|it| it.is_guessed() && it.wants_string())?;
    let text = kubectl_key(&scalar.text).filter(|text| !text.eq_ignore_ascii_case(&scalar.text))?;
    let message = format!("{}, so {} gets the text {}", read(&scalar), scalar.path.shown(), code(&text));
    Some(scalar.report(&RULE, Severity::Warning, message).with_fixes(scalar.quote(true)))
}

/// "Helm reads `3.0` as the number 3".
fn read(scalar: &Scalar<'_>) -> String {
    format!("Helm reads {} as {}", code(&scalar.written()), described(&scalar.reading().1))
}
