use std::sync::Arc;

use yamlens_consumers::chart::dependencies::missing_keys;
use yamlens_consumers::chart::layout::{chart_for_values, is_named_like_values};
use yamlens_consumers::{ChartPart, Context};
use yamlens_model::file::File;
use yamlens_model::value::{self, Content, Step};
use yamlens_model::wording::{code, reads};
use yamlens_model::{Finding, Fix, Severity};
use yamlens_readers::{Reader, Value, go_float, is_ordinary};
use yamlens_syntax::{Kind, Node, Style};

use crate::Rule;
use crate::rules::Check;

pub(crate) const RULE: Rule = Rule {
    name: "text-by-convention",
    summary: "A value for a chart that is not at hand is a number or a boolean, where charts want text.",
    why: "Most charts hand annotations, labels and node selectors to Kubernetes as they are, and it takes only strings there.\n\
          Every number in values becomes a float, so the image tag `20240115` is printed as `2.0240115e+07`. Where many\n\
          charts quote the value themselves, this one is known to, or that part has `enabled: false`, this is a hint. With\n\
          the chart at hand, its templates decide instead.",
    example: ["values.yaml", "podAnnotations:\n  scrape: true\n", "podAnnotations:\n  scrape: \"true\"\n"],
    traits: &[],
    checks: &[Check::File(check)],
};

/// The mappings whose values Kubernetes wants as text.
const TEXT_MAPPINGS: [&str; 6] =
    ["annotations", "podAnnotations", "labels", "podLabels", "nodeSelector", "matchLabels"];

/// The lists of `name` and `value`. Working releases have numbers in `env`, for charts that quote them.
const VARIABLE_LISTS: [(&str, Severity); 3] =
    [("env", Severity::Hint), ("extraEnv", Severity::Warning), ("extraEnvVars", Severity::Warning)];

/// Much-used charts that quote each value of a mapping, by the last keys of the way to it.
const QUOTING_CHARTS: [(&str, &[&str]); 5] = [
    ("argo-cd", &["ingress/annotations", "service/annotations", "serviceAccount/annotations", "podAnnotations"]),
    ("argo-events", &["serviceAccount/annotations", "podAnnotations"]),
    ("argo-rollouts", &["ingress/annotations", "podAnnotations"]),
    ("argo-workflows", &["ingress/annotations"]),
    ("ingress-nginx", &["service/annotations", "podAnnotations"]),
];

/// The keys above a value, outermost first. An item of a list has none.
type Keys = [Option<String>];

fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    let is_values = context.profile().chart_part == Some(ChartPart::Values);
    let is_named_so = file.nesting == 0 && file.path.is_some_and(is_named_like_values);
    let is_loose_values = is_named_so && context.profile().reader.is_none();
    if !is_values && !is_loose_values {
        return Vec::new();
    }
    let chart = if is_values { chart_for_values(file) } else { None };
    let mut findings = Vec::new();
    for root in file.source.roots().filter(|root| root.kind() == Kind::Mapping) {
        match &chart {
            Some(chart) => {
                for values in missing_keys(chart, file.lookup).iter().filter_map(|key| root.get(key)) {
                    visit(values, &mut Vec::new(), &mut findings);
                }
            }
            // Several charts get the file, and each release is judged by its own.
            None if file.usage().values_charts().any(|chart| chart.is_some()) => {}
            None => visit(root, &mut Vec::new(), &mut findings),
        }
    }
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
    let severity = if is_under_disabled(node) { Severity::Hint } else { severity };
    let message = format!("{}, {harm}", reads("Helm", text, &value));
    // An alias may bring the value to a field that wants it as it is.
    let fix = (node.anchor().is_none() && !node.touches_comment()).then(|| Fix::quote(node.span(), text));
    Some(Finding::new(RULE.name, severity, node.span(), message).with_fixes(fix))
}

/// Whether a mapping around a value has `enabled: false`, so that the chart is unlikely to print the value at all.
fn is_under_disabled(node: Node<'_>) -> bool {
    let mut holders = node.ancestors().skip(1);
    holders.any(|holder| holder.get("enabled").is_some_and(|switch| switch.written() == "false"))
}

/// Whether the chart of this name is known to quote one of a release's values.
pub(crate) fn is_quoted_by(chart: &str, values: &value::Value, scalar: &Arc<value::Value>) -> bool {
    let Some((_, mappings)) = QUOTING_CHARTS.iter().find(|(name, _)| *name == chart) else { return false };
    let holders = values.entries().into_iter().flatten().flat_map(|(_, part)| part.descendants());
    let quoted = holders.flat_map(|holder| mappings.iter().filter_map(|keys| holder.at(keys)));
    quoted.filter_map(|mapping| mapping.entries()).flatten().any(|(_, entry)| Arc::ptr_eq(entry, scalar))
}

/// The findings about those of a release's values that `--set` has typed, each with its value.
pub(crate) fn in_parameters(values: &Arc<value::Value>) -> Vec<(&value::Value, Finding)> {
    let (mut pending, mut findings) = (vec![(values, Vec::new())], Vec::new());
    while let Some((value, keys)) = pending.pop() {
        let below = |key: Option<String>| keys.iter().cloned().chain([key]).collect::<Vec<_>>();
        pending.extend(value.entries().into_iter().flatten().map(|(key, it)| (it, below(Some(key.to_string())))));
        pending.extend(value.items().iter().map(|item| (item, below(None))));
        let reading = match value.content {
            Content::Bool(truth) => Value::Bool(truth),
            Content::Number(number) => Value::Number(number),
            _ => continue,
        };
        let is_parameter = value.origin.steps().any(|step| *step == Step::Parameter);
        if let Some((severity, harm)) = wants_text(&keys, &reading).filter(|_| is_parameter) {
            let statement = format!("{}, {harm}", reads("Helm", value.text().unwrap_or_default(), &reading));
            findings.push((&**value, Finding::new(RULE.name, severity, value.origin.span.clone(), statement)));
        }
    }
    findings
}

fn wants_text(keys: &Keys, value: &Value) -> Option<(Severity, String)> {
    if !matches!(value, Value::Bool(_)) && value.as_f64().is_none() {
        return None;
    }
    let (name, severity) = match keys {
        [.., Some(list), None, Some(key)] if key == "value" => {
            VARIABLE_LISTS.into_iter().find(|(name, _)| name == list)?
        }
        // This is the chart's own switch, and no label.
        [.., Some(key)] if key == "enabled" => return None,
        [.., Some(mapping), Some(_)] if TEXT_MAPPINGS.contains(&mapping.as_str()) => {
            (mapping.as_str(), Severity::Warning)
        }
        _ => return None,
    };
    Some((severity, format!("but Kubernetes takes only text in `{name}`: it rejects this unless the chart quotes it")))
}

/// An image's tag, an id or a umask that is a number.
fn prints_otherwise(keys: &Keys, value: &Value, text: &str) -> Option<(Severity, String)> {
    let printed = go_float(value.as_f64()?);
    let (key, above) = keys.split_last()?;
    let (key, above) = (key.as_deref()?, above.last().and_then(Option::as_deref).unwrap_or_default());
    let is_tag = key == "imageTag" || (key == "tag" && above.to_lowercase().ends_with("image"));
    let is_id = key == "id" || ["Id", "ID", "_id"].iter().any(|ending| key.ends_with(ending));
    let change = format!("so a template prints it as {}", code(&printed));
    let is_mask = key.to_lowercase().ends_with("umask");
    if (is_tag && printed != text) || (is_mask && printed != text.trim_start_matches('0') && printed != "0") {
        Some((Severity::Warning, change))
    } else if is_tag && text.contains('.') {
        Some((Severity::Hint, "but a tag is text: one that ends in 0 would lose that digit".into()))
    } else {
        (is_id && printed.contains("e+")).then_some((Severity::Hint, change))
    }
}
