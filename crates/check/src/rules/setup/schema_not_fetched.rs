use rustc_hash::FxHashSet;
use yamlens_consumers::own_types::OwnTypes;
use yamlens_consumers::schemas::SchemaRequest;
use yamlens_model::wording::whole_code;
use yamlens_model::{Finding, Severity};

use super::Setup;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "schema-not-fetched",
    summary: "A schema, or a part of one, is behind a URL that has not been fetched.",
    why: "Checking never uses the network, so the file is checked without those types. `yamlens schemas fetch` downloads\n\
          them, or `[schemas]` in `yamlens.toml` maps the URL to a local file. This is not reported where yamlens has\n\
          the document's types anyway.",
    example: ["app.yaml", "# yaml-language-server: $schema=https://example.com/app.json\nname: shop\n", "name: shop\n"],
    traits: &[Trait::Setup],
    checks: &[Check::Setup(check)],
};

fn check(setup: &Setup<'_>) -> Vec<Finding> {
    let file = setup.file;
    let mut findings = Vec::new();
    let mut reported = FxHashSet::default();
    for naming in setup.schema_namings() {
        let Some(request) = SchemaRequest::new(&naming.location, file.folder(), file) else { continue };
        let compiled = file.lookup.get(&request);
        let missing_urls = compiled.missing_urls();
        // A broken schema has a finding of its own.
        let Some(&url) = missing_urls.first() else { continue };
        if naming.problem().is_some() {
            continue;
        }
        let root = file.source.segment(naming.segment).root();
        let has_types = root.is_some_and(|root| matches!(OwnTypes::of(root, &naming.context, file), OwnTypes::From(_)));
        if has_types || !reported.insert(url.to_owned()) {
            continue;
        }
        let (shown, others) = (whole_code(url), missing_urls.len() - 1);
        let fact = match others {
            _ if request.url() == Some(url) => format!("the schema {shown} is not at hand"),
            0 => format!("the schema refers to {shown}, which is not at hand"),
            _ => format!("the schema refers to {shown} and {others} more, which are not at hand"),
        };
        let message = format!("{fact}; run `yamlens schemas fetch`");
        findings.push(Finding::new(RULE.name, Severity::Hint, naming.span, message));
    }
    findings
}
