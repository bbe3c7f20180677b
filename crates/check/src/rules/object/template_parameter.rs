//! The part of `type-mismatch` that is about the parameters of an OpenShift Template.
//!
//! `${NAME}` always gives a string. `${{NAME}}` gives whatever the parameter's value is as JSON.

use serde_json::Value as Json;
use yamlens_consumers::openshift_template;
use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::wording::code;
use yamlens_model::{Advice, Finding, Fix, Severity};
use yamlens_schema::Format;
use yamlens_syntax::Kind;

use crate::rules::scalar::type_mismatch::RULE;
use crate::rules::{Reach, Visit};

pub(crate) fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    if visit.node.is_opaque() && matches!(visit.node.kind(), Kind::Scalar(_)) {
        findings.extend(wrong_form(visit));
    }
}

fn wrong_form(visit: &Visit<'_>) -> Option<Finding> {
    let (node, path) = (visit.node, visit.walker.path());
    let template = openshift_template::around(path)?;
    let text = node.text();
    let inside = text.strip_prefix("${")?.strip_suffix('}')?;
    let json_name = inside.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let name = json_name.unwrap_or(inside);
    visit.reach.set(Reach::Document);
    // A name that is no parameter is left for a shell or another tool.
    let mut parameters = template.get("parameters")?.children().map(|item| item.value);
    let parameter = parameters.find(|parameter| parameter.get_text("name").is_some_and(|own| own == name))?;
    let default = parameter.get_text("value").and_then(|value| serde_json::from_str::<Json>(&value).ok());
    let accepts = visit.place.ruling_field()?.accepts();
    let (gives, meant) = match (json_name, default) {
        (None, _) if !accepts.string => ("always gives a string", format!("${{{{{name}}}}}")),
        (None, Some(Json::Number(_))) if accepts.format == Format::IntOrString => {
            ("gives its digits as a string, which is taken for a name", format!("${{{{{name}}}}}"))
        }
        (Some(_), Some(Json::Number(_))) if !accepts.integer && accepts.string => {
            ("gives a number with the parameter's value", format!("${{{name}}}"))
        }
        (Some(_), Some(Json::Bool(_))) if !accepts.boolean && accepts.string => {
            ("gives a boolean with the parameter's value", format!("${{{name}}}"))
        }
        _ => return None,
    };
    let takes = match accepts.format {
        Format::IntOrString => "a number or a name".into(),
        _ => Expectation::new(accepts, Otherwise::Converted).described(),
    };
    let statement = format!("{} {gives}, but {} takes {takes}", code(&text), path.shown());
    let fix = Fix::replace(format!("Write {}", code(&meant)), node.span(), node.written().replacen(&*text, &meant, 1));
    let advice = Advice::Clause(format!("write {}", code(&meant)));
    Some(Finding::new(RULE.name, Severity::Warning, node.span(), statement).with_advice(advice).with_fixes([fix]))
}
