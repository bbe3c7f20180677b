use yamlens_consumers::chart::{layout, values};
use yamlens_consumers::schemas::Schema;
use yamlens_consumers::{ChartPart, Context, Scalar, Walker};
use yamlens_model::file::File;
use yamlens_model::{Caveat, Finding, Severity};
use yamlens_readers::Value;
use yamlens_schema::Accepts;
use yamlens_syntax::Node;

use crate::Rule;
use crate::rules::Check;
use crate::rules::scalar::reporting::Reporting;

pub(super) const RULE: Rule = Rule {
    name: "helm-versions",
    summary: "A values file works with some versions of Helm only.",
    why: "Helm 4 merges the documents of a values file, but Helm 3 reads only the first. From 4.2 on, Helm drops a null in\n\
          a chart's defaults. Earlier versions keep it, and refuse the chart if `values.schema.json` allows no null there.",
    example: [
        "values.yaml",
        "# yamlens: consumer=helm-values\nreplicas: 1\n---\nregion: north\n",
        "# yamlens: consumer=helm-values\nreplicas: 1\nregion: north\n",
    ],
    traits: &[],
    checks: &[Check::File(check_documents), Check::File(check_nulls)],
};

/// Makes a warning of an error that rests on a value which only Helm 4 reads.
pub(crate) fn eased_if(is_in_later_document: bool, mut finding: Finding) -> Finding {
    if is_in_later_document && finding.severity() == Severity::Error {
        finding.add_caveat(Caveat::OnlyHelm4);
    }
    finding
}

fn check_documents(file: File<'_>, context: &Context) -> Vec<Finding> {
    if context.profile().chart_part != Some(ChartPart::Values) {
        return Vec::new();
    }
    let message = "Helm 3 reads only the first document of a values file, so it does not see this one";
    let first_key = values::later_documents(file.source).next().and_then(|root| root.children().next()?.key);
    first_key.map(|key| Finding::new(RULE.name, Severity::Warning, key.span(), message.into())).into_iter().collect()
}

fn check_nulls(file: File<'_>, context: &Context) -> Vec<Finding> {
    let has_schema = matches!(context.schema, Some((_, Schema::Loaded(_))));
    if !has_schema || context.profile().chart_part != Some(ChartPart::Values) {
        return Vec::new();
    }
    let is_installed_alone = |chart: &&std::path::Path| layout::parent_chart(chart, file.lookup).is_none();
    if !layout::chart_of_values(file).filter(is_installed_alone).is_some_and(|it| layout::holds_defaults(file, it)) {
        return Vec::new();
    }
    let leaves = file.source.segments().flat_map(|segment| segment.leaves());
    let may_be_null = |leaf: &Node<'_>| matches!(leaf.written(), "" | "~" | "null" | "Null" | "NULL");
    leaves.filter(may_be_null).filter_map(|leaf| check_null(leaf, file, context)).collect()
}

fn check_null<'a>(leaf: Node<'a>, file: File<'a>, context: &'a Context) -> Option<Finding> {
    let key = leaf.as_child().filter(|child| child.value == leaf)?.key?;
    // A required value is left empty on purpose: no version of Helm takes the chart until it is given.
    let holder = Walker::new(file, context).go_to(leaf.parent()?).schema;
    if holder.is_some_and(|holder| holder.required().contains(&&*key.text())) {
        return None;
    }
    let mut walker = Walker::new(file, context);
    let place = walker.go_to(leaf);
    place.schema.as_ref().map(|field| field.accepts()).filter(|it| !it.null && *it != Accepts::ANY)?;
    let scalar = Scalar::new(leaf, false, &place, &walker).filter(|scalar| scalar.reading().1 == Value::Null)?;
    let message = format!("the schema allows no null in {}: Helm before 4.2 rejects this", scalar.path.shown());
    Some(scalar.report(&RULE, Severity::Warning, message))
}
