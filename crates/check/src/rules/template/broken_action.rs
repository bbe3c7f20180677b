use yamlens_consumers::Context;
use yamlens_consumers::chart::helmignore::is_ignored;
use yamlens_consumers::chart::layout;
use yamlens_deploy::helm::OpenTemplate;
use yamlens_gotemplate::{Problem, Signature, Template};
use yamlens_model::file::File;
use yamlens_model::wording::{code, counted};
use yamlens_model::{Finding, Severity, Span};

use crate::Rule;
use crate::rules::Check;

pub(crate) const RULE: Rule = Rule {
    name: "broken-action",
    summary: "Helm cannot parse a template of a chart.",
    why: "Helm reads all of a chart's templates before it renders one. It stops at an action that is malformed, a block\n\
          without its `end`, and a variable that is not declared, even in a comment or a branch that is switched off.\n\
          A template for another program, such as Prometheus's `{{ $value }}`, has to be printed as a string.",
    example: [
        "templates/settings.yaml",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  zone: {{ .Values.time-zone | quote }}\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  zone: {{ index .Values \"time-zone\" | quote }}\n",
    ],
    traits: &[],
    checks: &[Check::File(check)],
};

/// An action with more parentheses than this may be one that Helm reads, and yamlens does not.
const MAX_PARENTHESES: usize = 32;

fn check(file: File<'_>, _context: &Context) -> Vec<Finding> {
    let chart = file.path.zip(layout::chart_of_template(file));
    if chart.is_none_or(|(path, chart)| is_ignored(path, chart, file.lookup)) {
        return Vec::new();
    }
    let template = &OpenTemplate::of(file).template;
    let report = |span: &Span, why: &str| {
        Finding::new(RULE.name, Severity::Error, span.clone(), format!("{why}: Helm cannot read the chart"))
    };
    // Helm stops at the first of these, and the others may only follow from it.
    if let Some((span, problem)) = template.problems.first() {
        return reason(*problem, span, template).map(|why| report(span, why)).into_iter().collect();
    }
    let undeclared = template.undeclared_variables().into_iter();
    undeclared
        .map(|(name, action)| report(&action.span, &format!("{} is not declared", code(&format!("${name}")))))
        .collect()
}

/// The words for a call with this many arguments, which is too few or too many.
pub(crate) fn wrong_count(function: &str, given: usize) -> String {
    let (wanted, is_variadic) =
        Signature::of(function).map_or((0, false), |it| (it.required_count(), it.is_variadic()));
    let (bound, wanted) = (if is_variadic { "at least " } else { "" }, counted(wanted, "argument"));
    let hint = if matches!(function, "include" | "tpl") && given == 1 { " (the dot is missing)" } else { "" };
    format!("{} takes {bound}{wanted}, but gets {given}{hint}", code(function))
}

fn reason(problem: Problem, span: &Span, template: &Template) -> Option<&'static str> {
    let text = &template.text[span.clone()];
    let is_dash_in_field = |word: &str| {
        word.trim_start_matches(['(', '$']).starts_with('.') && word.trim_end_matches(['-', '}']).contains('-')
    };
    match problem {
        Problem::UnreadableAction if text.matches('(').count() > MAX_PARENTHESES => None,
        Problem::UnreadableAction if text.split_whitespace().any(is_dash_in_field) => {
            Some("a key with a dash in it can only be read with `index`")
        }
        Problem::UnreadableAction => Some("this action is malformed"),
        Problem::ClosesNothing => Some("this action closes nothing"),
        Problem::NeverClosed => Some("no `end` closes this action"),
        Problem::NestedTooDeeply | Problem::TooMuchWork | Problem::TooManyBranches => None,
    }
}
