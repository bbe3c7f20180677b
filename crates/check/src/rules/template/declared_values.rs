//! Type mismatches in the values of a declared release, where no scalar rule can see them.

use std::path::Path;

use yamlens_consumers::chart::declarations::Declaration;
use yamlens_consumers::chart::layout::SCHEMA_FILE;
use yamlens_consumers::chart::parameters::Parameter;
use yamlens_consumers::schemas::{self, Schema};
use yamlens_deploy::helm::{Cure, Use};
use yamlens_gotemplate::Output;
use yamlens_model::expectation::Expectation;
use yamlens_model::file::File;
use yamlens_model::fill_in::is_fill_in;
use yamlens_model::value::{Content, Value};
use yamlens_model::wording::{code, reads};
use yamlens_model::{Finding, Fix, Severity};
use yamlens_readers::Value as Reading;
use yamlens_schema::{Accepts, Field};

use super::scopes::link_to_use;
use crate::rules::scalar::type_mismatch;

pub(super) const SET_AS_TEXT: &str = "Argo keeps it as text with `forceString: true`, and helmfile under `setString`";

/// A parameter that a template hands on to a field for text.
pub(crate) fn at_parameter(parameter: &Parameter<'_>, uses: &[Use<'_>]) -> Option<Finding> {
    let value = parameter.value.as_ref().filter(|value| matches!(value, Reading::Bool(_) | Reading::Number(_)))?;
    let needs_text = |used: &&Use<'_>| used.landing.fault.as_ref().is_some_and(|fault| fault.cure == Some(Cure::Quote));
    let used = uses.iter().filter(|used| used.output == Output::Carried).find(needs_text)?;
    let (reading, template) = (reads("`--set`", &parameter.node.text(), value), code(&used.template_name()));
    let message =
        format!("{reading}, but {template} hands it to {}, which takes text. {SET_AS_TEXT}", used.landing.field);
    let mut finding = Finding::new(type_mismatch::RULE.name, Severity::Warning, parameter.node.span(), message);
    link_to_use(&mut finding, used);
    Some(finding)
}

/// The scalars of this file, among a release's `values`, whose types the chart's schema refuses.
pub(crate) fn against_schema(
    values: &Value,
    declaration: &Declaration<'_>,
    chart: &Path,
    file: File<'_>,
) -> Vec<Finding> {
    let mut check = SchemaCheck { declaration, file, findings: Vec::new() };
    if let Schema::Loaded(field) = schemas::load(SCHEMA_FILE, Some(chart), file) {
        check.visit(values, &field, "");
    }
    check.findings
}

struct SchemaCheck<'a> {
    declaration: &'a Declaration<'a>,
    file: File<'a>,
    findings: Vec<Finding>,
}

impl SchemaCheck<'_> {
    fn visit(&mut self, value: &Value, field: &Field, key: &str) {
        for (name, entry) in value.entries().into_iter().flatten() {
            field.property(name).into_iter().for_each(|field| self.visit(entry, &field, name));
        }
        for (index, item) in value.items().iter().enumerate() {
            field.item(index).into_iter().for_each(|field| self.visit(item, &field, key));
        }
        if Some(&*value.origin.file) == self.file.path && field.accepts() != Accepts::ANY {
            let finding = self.mismatch(value, Expectation::of_schema(field.accepts()), key);
            self.findings.extend(finding);
        }
    }

    fn mismatch(&self, value: &Value, expectation: Expectation, key: &str) -> Option<Finding> {
        let reading = match &value.content {
            Content::Bool(truth) => Reading::Bool(*truth),
            Content::Number(number) => Reading::Number(*number),
            Content::Text(text) if !is_fill_in(text) => Reading::Str,
            _ => return None,
        };
        let text = self.file.source.leaf_before(value.origin.span.start)?.text();
        if expectation.admits(&reading, &text) {
            return None;
        }
        let is_parameter = self.declaration.parameters().any(|parameter| parameter.node.span() == value.origin.span);
        let needs_text = expectation.admits(&Reading::Str, &text);
        let read = reads(if is_parameter { "`--set`" } else { "Helm" }, &text, &reading);
        let mut message = format!("{read}, but the chart's schema wants {} for {}", expectation.described(), code(key));
        if is_parameter && needs_text {
            message += &format!(". {SET_AS_TEXT}");
        }
        let fix = (needs_text && value.spelling.is_some()).then(|| Fix::quote(value.origin.span.clone(), &text));
        Some(
            Finding::new(type_mismatch::RULE.name, Severity::Warning, value.origin.span.clone(), message)
                .with_fixes(fix),
        )
    }
}
