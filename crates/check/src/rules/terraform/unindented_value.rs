use yamlens_deploy::terraform::UnindentedValue;
use yamlens_model::{Edit, Finding, Fix, Severity};

use crate::Rule;

pub(crate) const RULE: Rule = Rule {
    name: "unindented-value",
    summary: "A Terraform heredoc or template prints a value of several lines without `indent`.",
    why: "Only the first line gets the indentation that stands before `${…}`. The others leave their block, so the text is not\n\
          YAML, which is an error, or its keys land on another level, which is a warning. `indent` keeps the lines in a block,\n\
          and `jsonencode` puts them on one.",
    example: [
        "main.tf",
        "locals {\n  script = \"cd /srv\\nmake\"\n  config = <<-YAML\n    run: |\n      ${local.script}\n  YAML\n}\n",
        "locals {\n  script = \"cd /srv\\nmake\"\n  config = <<-YAML\n    run: |\n      ${indent(2, local.script)}\n  YAML\n}\n",
    ],
    // The engine calls `report` for each text that a module makes.
    traits: &[],
    checks: &[],
};

/// The finding, in the offsets of the file that holds the interpolation. `expression` is the text inside the interpolation.
pub(crate) fn report(value: &UnindentedValue, expression: &str) -> Finding {
    let (severity, outcome) = if value.breaks_syntax {
        (Severity::Error, "what comes out is not YAML")
    } else {
        (Severity::Warning, "the later ones leave their place in the YAML")
    };
    let message = format!("this prints several lines, but only the first is indented here, so {outcome}");
    let span = value.interpolation.expression.clone();
    let fix = match (value.column, width_in(expression)) {
        (Some(column), Some(width)) => {
            let width = span.start + width.start..span.start + width.end;
            Some(Fix::replace(format!("Indent by {column}"), width, column.to_string()))
        }
        (Some(column), None) => Some(wrap(format!("Indent by {column}"), &format!("indent({column}, "), value)),
        (None, _) if !value.is_whole_value => None,
        (None, _) if expression.starts_with("yamlencode(") => {
            Some(Fix::replace("Use `jsonencode`", span.start..span.start + "yaml".len(), "json"))
        }
        (None, _) => Some(wrap("Use `jsonencode`".into(), "jsonencode(", value)),
    };
    Finding::new(RULE.name, severity, value.interpolation.range.span.clone(), message).with_fixes(fix)
}

/// Where the number stands in `indent(2, …)`.
fn width_in(expression: &str) -> Option<yamlens_model::Span> {
    let (width, _) = expression.strip_prefix("indent(")?.split_once(',')?;
    width.parse::<usize>().ok().map(|_| "indent(".len().."indent(".len() + width.len())
}

fn wrap(title: String, opening: &str, value: &UnindentedValue) -> Fix {
    let span = &value.interpolation.expression;
    let edits = [(span.start, opening), (span.end, ")")].map(|(at, text)| Edit { span: at..at, text: text.into() });
    Fix::new(title, edits.into())
}
