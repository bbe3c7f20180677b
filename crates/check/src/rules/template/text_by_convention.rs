use yamlens_consumers::Context;
use yamlens_consumers::chart::dependencies::missing_keys;
use yamlens_consumers::chart::given::{Given, given_in, releases_in};
use yamlens_consumers::chart::parameters::Parameter;
use yamlens_model::file::File;
use yamlens_model::wording::{code, reads};
use yamlens_model::{Finding, Fix, Severity};
use yamlens_readers::{Reader, Value, go_float, is_ordinary};
use yamlens_syntax::{Kind, Node, Style};

use super::declared_values::SET_AS_TEXT;
use crate::Rule;
use crate::rules::Check;

pub(super) const RULE: Rule = Rule {
    name: "text-by-convention",
    summary: "A value for a chart that is not at hand is a number or a boolean, where charts want text.",
    why: "Most charts hand annotations, labels and node selectors to Kubernetes as they are, and it takes only strings there.\n\
          Every number in values becomes a float, so the image tag `20240115` is printed as `2.0240115e+07`. Where many\n\
          charts quote the value themselves, this is a hint. With the chart at hand, its templates decide instead.",
    example: ["values.yaml", "podAnnotations:\n  scrape: true\n", "podAnnotations:\n  scrape: \"true\"\n"],
    traits: &[],
    checks: &[Check::File(check_mappings), Check::File(check_parameters)],
};

/// The mappings whose values Kubernetes wants as text.
const TEXT_MAPPINGS: [(&str, Severity); 6] = [
    ("annotations", Severity::Warning),
    ("podAnnotations", Severity::Warning),
    ("labels", Severity::Warning),
    ("podLabels", Severity::Warning),
    ("nodeSelector", Severity::Warning),
    ("matchLabels", Severity::Warning),
];

/// The lists of `name` and `value`. Working releases have numbers in `env`, for charts that quote them.
const VARIABLE_LISTS: [(&str, Severity); 3] =
    [("env", Severity::Hint), ("extraEnv", Severity::Warning), ("extraEnvVars", Severity::Warning)];

/// The keys above a value, outermost first. An item of a list has none.
type Keys = [Option<String>];

fn check_mappings(file: File<'_>, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Given { mapping, chart } in given_in(file, context) {
        let Some(chart) = chart else {
            visit(mapping, &mut Vec::new(), &mut findings);
            continue;
        };
        for key in missing_keys(&chart, file.lookup).iter() {
            mapping.get(key).into_iter().for_each(|values| visit(values, &mut Vec::new(), &mut findings));
        }
    }
    // Several releases may share their values through an anchor.
    findings.sort_by_key(|finding| finding.span.start);
    findings.dedup_by_key(|finding| finding.span.start);
    findings
}

fn visit(node: Node<'_>, keys: &mut Vec<Option<String>>, findings: &mut Vec<Finding>) {
    match node.kind() {
        Kind::Mapping | Kind::Sequence => {
            for child in node.children() {
                keys.push(child.key.map(|key| key.text().into_owned()));
                visit(child.value, keys, findings);
                keys.pop();
            }
        }
        Kind::Scalar(Style::Plain) if node.tag_span().is_none() && !node.is_opaque() => {
            findings.extend(check_scalar(node, keys));
        }
        _ => {}
    }
}

fn check_scalar(node: Node<'_>, keys: &Keys) -> Option<Finding> {
    let text = Some(node.written()).filter(|text| !is_ordinary(text))?;
    // Kustomize, which stands before Flux, keeps `yes` a string. Other rules speak of such words.
    let value = Some(Reader::Kubectl.read(text)).filter(|_| Reader::GoYamlV3.read(text) != Value::Str)?;
    let (severity, harm) = wants_text(keys, &value).or_else(|| prints_otherwise(keys, &value, text))?;
    let message = format!("{}, {harm}", reads("Helm", text, &value));
    // An alias may bring the value to a field that wants it as it is.
    let fix = (node.anchor().is_none() && !node.touches_comment()).then(|| Fix::quote(node.span(), text));
    Some(Finding::new(RULE.name, severity, node.span(), message).with_fixes(fix))
}

fn check_parameters(file: File<'_>, context: &Context) -> Vec<Finding> {
    let check = |Parameter { keys, node, value }: Parameter<'_>| {
        let value = value?;
        let (severity, harm) = wants_text(&keys, &value)?;
        let message = format!("{}, {harm}. {SET_AS_TEXT}", reads("`--set`", &node.text(), &value));
        Some(Finding::new(RULE.name, severity, node.span(), message))
    };
    let releases = releases_in(file, context);
    let without_chart = releases.iter().filter(|release| release.chart.is_none());
    without_chart.flat_map(|release| release.parameters()).filter_map(check).collect()
}

fn wants_text(keys: &Keys, value: &Value) -> Option<(Severity, String)> {
    if !matches!(value, Value::Bool(_)) && value.as_f64().is_none() {
        return None;
    }
    let (name, severity) = match keys {
        [.., Some(list), None, Some(key)] if key == "value" => VARIABLE_LISTS.iter().find(|(name, _)| name == list)?,
        // This is the chart's own switch, and no label.
        [.., Some(key)] if key == "enabled" => return None,
        [.., Some(mapping), Some(_)] => TEXT_MAPPINGS.iter().find(|(name, _)| name == mapping)?,
        _ => return None,
    };
    Some((*severity, format!("but Kubernetes takes only text in `{name}`: it rejects this unless the chart quotes it")))
}

/// An image's tag or an id that is a number.
fn prints_otherwise(keys: &Keys, value: &Value, text: &str) -> Option<(Severity, String)> {
    let printed = go_float(value.as_f64()?);
    let (key, above) = keys.split_last()?;
    let (key, above) = (key.as_deref()?, above.last().and_then(Option::as_deref).unwrap_or_default());
    let is_tag = key == "imageTag" || (key == "tag" && above.to_lowercase().ends_with("image"));
    let is_id = key == "id" || ["Id", "ID", "_id"].iter().any(|ending| key.ends_with(ending));
    let change = format!("so a template prints it as {}", code(&printed));
    if is_tag && printed != text {
        Some((Severity::Warning, change))
    } else if is_tag && text.contains('.') {
        Some((Severity::Hint, "but a tag is text: one that ends in 0 would lose that digit".into()))
    } else {
        (is_id && printed.contains("e+")).then_some((Severity::Hint, change))
    }
}
