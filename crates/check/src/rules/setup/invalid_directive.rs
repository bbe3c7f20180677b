use yamlens_consumers::directive::Directive;
use yamlens_model::{Finding, Overrides, Severity, unknown_name};

use super::Setup;
use crate::Trait;
use crate::rules::Check;
use crate::{RULES, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "invalid-directive",
    summary: "A `# yamlens:` comment has an unknown name in it, or stands where it has no effect.",
    why: "A misspelt reader or rule would otherwise leave the file less checked than you think.",
    example: ["app.yaml", "# yamlens: readers=psyc\nname: shop\n", "# yamlens: readers=psych\nname: shop\n"],
    traits: &[Trait::Setup],
    checks: &[Check::Setup(check)],
};

fn check(setup: &Setup<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for comment in setup.directives {
        let named_rules = comment.ignores.iter().flat_map(|ignore| &ignore.rules);
        let unknown_rules = named_rules
            .filter(|(name, _)| Rule::named(name).is_none())
            .map(|(name, span)| (span.clone(), unknown_name("rule", name, RULES.iter().map(|rule| rule.name))));
        let mistakes = comment.mistakes.iter().cloned().chain(unknown_rules);
        findings.extend(mistakes.map(|(span, message)| Finding::new(RULE.name, Severity::Error, span, message)));
        if has_own_settings(comment) && setup.document_under(comment).is_none() {
            let message = "this setting has no effect here: move it to the top of the file or of its document";
            findings.push(Finding::new(RULE.name, Severity::Warning, comment.span.clone(), message.into()));
        }
    }
    findings
}

/// A schema may be named for yaml-language-server, which takes it anywhere.
fn has_own_settings(comment: &Directive) -> bool {
    (Overrides { schema: None, ..comment.overrides.clone() }) != Overrides::default()
}
