use std::path::Path as FilePath;

use yamlens_consumers::{Braces, Context};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_syntax::{Kind, Node, SegmentView, Style};

use super::lines::{Line, is_multiline};
use super::shell::is_among;
use crate::Rule;
use crate::rules::{Check, Entry};

pub(crate) const RULE: Rule = Rule {
    name: "unquoted-braces",
    summary: "A value begins with `{{`, and nothing fills it in before YAML is read.",
    why: "To YAML, `{` opens a mapping. Ansible, Argo, dbt, Task, Prometheus and External Secrets fill in their `{{ … }}` after the file is\n\
          parsed, and Kustomize never does, so the value has to be quoted. Elsewhere the file is taken for a template.\n\
          [`templated`](configuration.md) settles it either way.",
    example: [
        "playbook.yml",
        "- hosts: all\n  vars:\n    greeting: {{ word }} there\n",
        "- hosts: all\n  vars:\n    greeting: \"{{ word }} there\"\n",
    ],
    traits: &[],
    checks: &[Check::Entry(check_key), Check::Entry(check_value), Check::File(check_lines)],
};

/// Folders whose files some tool renders.
const TEMPLATE_FOLDERS: &str = "templates template skeleton scaffold scaffolding boilerplate boilerplates files";

/// Files at the top of a project whose manifests are all rendered.
const TEMPLATE_PROJECTS: [&str; 6] =
    [".kluctl.yaml", ".kluctl.yml", "boilerplate.yml", "cookiecutter.json", "copier.yml", "copier.yaml"];

/// What the expressions of other engines begin with.
const FOREIGN: [&str; 11] = [
    ".Values",
    ".Release",
    ".Chart",
    ".Capabilities",
    ".Files",
    "$.",
    "include ",
    "template ",
    "tpl ",
    "cookiecutter.",
    "toYaml ",
];

const PROMETHEUS: &str = "$labels $value $externalLabels $externalURL .Labels .Value .ExternalLabels";
const ALERTMANAGER: &str = ".CommonLabels .CommonAnnotations .GroupLabels .Alerts";
const ARGO_WORKFLOWS: &str = "inputs outputs workflow steps tasks item pod retries lastRetry cronworkflow";
const GITHUB: &str = "github secrets env vars matrix steps needs inputs runner job strategy";

fn check_key(entry: &Entry<'_>) -> Option<Finding> {
    check(entry.child.key?, entry)
}

fn check_value(entry: &Entry<'_>) -> Option<Finding> {
    check(entry.child.value, entry)
}

fn check(scalar: Node<'_>, entry: &Entry<'_>) -> Option<Finding> {
    if !scalar.is_opaque() || scalar.kind() != Kind::Scalar(Style::Plain) || !scalar.written().starts_with("{{") {
        return None;
    }
    let (context, written) = (entry.walker.context, scalar.written());
    if context.templated {
        return None;
    }
    let expression = written[2..].split("}}").next()?.trim();
    let reason = reason(expression, entry)?;
    let is_blank =
        !context.is_never_templated && context.profile().braces == Braces::NeverFilled && is_blank_to_fill(expression);
    let severity = if is_blank { Severity::Hint } else { Severity::Error };
    let message = format!("{reason}, so `{{{{` opens a mapping here: quote the value");
    let start = scalar.span().start;
    let fix = match context.profile().braces {
        Braces::NeedDollar => Some(Fix::replace("Write `${{`", start..start, "$")),
        _ => (!is_multiline(written) && !is_blank).then(|| Fix::quote(scalar.span(), written)),
    };
    Some(Finding::new(RULE.name, severity, scalar.span(), message).with_fixes(fix))
}

/// Why the braces are still there when YAML is read, if they are.
fn reason(expression: &str, entry: &Entry<'_>) -> Option<String> {
    let (context, file) = (entry.walker.context, entry.walker.file);
    if context.is_never_templated {
        return Some("a setting says that this file is no template".into());
    }
    if let Some(tool) = owner_of_syntax(expression, entry.walker.path()) {
        return Some(format!("{tool} fills this in only after YAML is read"));
    }
    let reason = match context.profile().braces {
        Braces::JinjaAfterYaml if is_jinja(expression) && is_loaded_by_ansible(entry) => {
            "Ansible fills this in only after YAML is read"
        }
        Braces::FilledAfterYaml if !is_foreign(expression) => {
            &format!("{} fills this in only after YAML is read", context.profile().label)
        }
        Braces::NeedDollar if expression.contains('.') && is_among(first_name(expression), GITHUB) => {
            "an expression begins with `${{`"
        }
        Braces::NeverFilled if !expression.starts_with("cookiecutter.") => "Kustomize reads this file as it is",
        _ => return None,
    };
    (file.nesting == 0 && !is_in_template_project(file)).then(|| reason.into())
}

/// The tool whose own expression this is, going by the object and by the names that the expression uses.
fn owner_of_syntax(expression: &str, path: Path<'_>) -> Option<&'static str> {
    if is_foreign(expression) {
        return None;
    }
    let uses = |names: &str| expression.split([' ', '(']).any(|word| is_among(first_name(word), names));
    if uses(PROMETHEUS) && (path.matches("**/rules/*/annotations/*") || path.matches("**/rules/*/labels/*")) {
        return Some("Prometheus");
    }
    if uses(ALERTMANAGER) && path.keys().any(|key| key == "receivers") {
        return Some("Alertmanager");
    }
    let object = path.0.first()?.collection;
    let api_version = object.get_within(16, "apiVersion")?.text();
    let is_in_template = path.keys().next() == Some("spec") && path.keys().any(|key| key == "template");
    let is_workflow_name = expression.starts_with('=') || is_among(first_name(expression), ARGO_WORKFLOWS);
    match api_version.split('/').next()? {
        "argoproj.io" if object.get_within(16, "kind")?.text() == "ApplicationSet" => {
            is_in_template.then_some("Argo CD")
        }
        "argoproj.io" => (is_workflow_name || first_name(expression) == "args").then_some("Argo"),
        "external-secrets.io" => {
            let reads_field = expression.split([' ', '(']).any(|word| word.starts_with('.'));
            (is_in_template && reads_field).then_some("External Secrets")
        }
        "kyverno.io" => is_among(first_name(expression), "request element images").then_some("Kyverno"),
        _ => None,
    }
}

/// `inputs` for `inputs.parameters.x`, and `.Labels` for `.Labels.job`.
fn first_name(expression: &str) -> &str {
    let end = expression.char_indices().skip(1).find(|(_, c)| !c.is_alphanumeric() && *c != '_');
    &expression[..end.map_or(expression.len(), |(at, _)| at)]
}

fn is_jinja(expression: &str) -> bool {
    !expression.starts_with(['.', '$', '-']) && !is_foreign(expression)
}

/// Whether the file holds plays, tasks or variables. Any other in an Ansible project may be the source of a `template`.
fn is_loaded_by_ansible(entry: &Entry<'_>) -> bool {
    let file = entry.walker.file;
    let is_list = entry.walker.steps.first().is_some_and(|step| step.key.is_none());
    let folders =
        file.folder().into_iter().flat_map(|folder| folder.iter().rev().take(2)).filter_map(|name| name.to_str());
    let mut names = folders.chain([file.name()]);
    is_list || names.any(|name| ["vars", "defaults", "inventor", "hosts"].iter().any(|word| name.contains(word)))
}

fn is_foreign(expression: &str) -> bool {
    FOREIGN.iter().any(|start| expression.starts_with(start)) || expression.contains(".Values.")
}

/// `{{IMAGE_TAG}}`, which a script replaces.
fn is_blank_to_fill(expression: &str) -> bool {
    expression.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

fn is_in_template_project(file: File<'_>) -> bool {
    let folders = || file.folder().into_iter().flat_map(FilePath::ancestors);
    let mut names = folders().filter_map(|folder| folder.file_name()?.to_str()).take(6);
    let has_marker = |folder: &FilePath| TEMPLATE_PROJECTS.iter().any(|name| file.lookup.exists(&folder.join(name)));
    let is_named_so = [".j2", ".jinja", ".tmpl", ".tpl", "template"].iter().any(|mark| file.name().contains(mark));
    is_named_so
        || names.any(|name| is_among(name, TEMPLATE_FOLDERS) || name.contains("{{"))
        || folders().take(6).any(has_marker)
}

/// The lines that hold nothing but a template's action, in a file that is said to be no template. The tree leaves them
/// out, so they are no entries.
fn check_lines(file: File<'_>, _first_context: &Context) -> Vec<Finding> {
    let source = file.source;
    let may_be_declared = file.settings.overrides.templated == Some(false)
        || source
            .noteworthy()
            .flat_map(SegmentView::directives)
            .any(|(_, comment)| comment.contains("templated=false"));
    let mut findings = Vec::new();
    let (mut document, mut is_never_templated) = (0..0, false);
    for segment in source.noteworthy().filter(|segment| may_be_declared && segment.is_templated()) {
        if let Some(index) = source.segment_at(segment.span().start).filter(|index| !document.contains(index)) {
            document = source.document_around(index);
            is_never_templated = Context::around(file, index).is_never_templated;
        }
        let openers = ["{{", "{%"].into_iter().flat_map(|opener| segment.text().match_indices(opener));
        if is_never_templated {
            for (at, _) in openers {
                let before = segment.text()[..at].trim_end_matches(' ');
                let start = segment.span().start + at;
                if (before.is_empty() || before.ends_with(['\n', '\r'])) && source.leaf_at(start).is_none() {
                    let message = "a setting says that this file is no template, so `{` opens a mapping here";
                    let line = Line::in_segment(segment, start).trimmed();
                    findings.push(Finding::new(RULE.name, Severity::Error, line.span(), message.into()));
                }
            }
        }
    }
    findings
}
