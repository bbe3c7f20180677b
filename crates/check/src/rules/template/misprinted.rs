use ropey::Rope;
use yamlens_deploy::helm::{BareText, Landing, ScalarFinding};
use yamlens_gotemplate::Template;
use yamlens_model::value::{Origin, Printing};
use yamlens_model::wording::{code, shortened};
use yamlens_model::{Finding, Fix, RelatedKind, Severity, Span};
use yamlens_workspace::Lookup;

use super::action_fixes;
use crate::Rule;
use crate::rules::syntax::syntax_error;

/// How far to look for a second top-level key.
const MAX_FIRST_LINES: usize = 20;

pub(super) const RULE: Rule = Rule {
    name: "misprinted",
    summary: "What a Helm action prints does not arrive as it was meant.",
    why: "An `indent` or `nindent` that is too small takes a block away from its key. A bare value loses its text if it\n\
          begins with `&`, `!` or `#`, and is cut at ` #`. In the middle of a bare word, `quote` leaves its quotes in\n\
          the value. Helm and Kubernetes may accept all of these. An empty value after a colon, such as an image's tag,\n\
          breaks the manifest unless it is given at install time. An action in a value is only run if the chart gives\n\
          that value to `tpl`. A `{{-` after `---` joins a document to its separator, which is only a hint\n\
          where the values print no such document.",
    example: [
        "templates/pod.yaml",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  flag: --region={{ .Values.region | default \"north\" | quote }}\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  flag: --region={{ .Values.region | default \"north\" }}\n",
    ],
    // It is reported on rendered text, by `judging` and `output_findings`.
    traits: &[],
    checks: &[],
};

pub(super) fn misplaced(key: &str, key_column: usize, column: usize, action: Span) -> Finding {
    let message = format!(
        "this is printed with an indentation of {column}, so it does not stand under {}: it needs {}",
        code(key),
        key_column + 2
    );
    Finding::new(RULE.name, Severity::Warning, action, message)
}

pub(super) fn inner_quotes(scalar: &str, action: Span, template: &Template) -> Finding {
    let message = format!("inside a longer value, these quotes become a part of the text: {}", code(scalar));
    let fix = action_fixes::unquote(action.clone(), template).map(|fix| fix.safe_if(false));
    Finding::new(RULE.name, Severity::Warning, action, message).with_fixes(fix)
}

/// A template whose first key is indented, though a later one is not.
pub(crate) fn indented_start(text: &Rope) -> Option<Finding> {
    let mut lines = text.lines().map(String::from).enumerate().filter(|(_, line)| {
        let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        !line.is_empty() && !line.starts_with('#') && line != "---"
    });
    let is_entry = |line: &str| line.split_once(':').is_some_and(|(key, _)| key.chars().all(char::is_alphabetic));
    let (number, first) = lines.next()?;
    let content = first.trim_start_matches(['\u{feff}', ' ']);
    let indent = first.trim_start_matches('\u{feff}').len() - content.len();
    if indent == 0 || !is_entry(content) || !lines.take(MAX_FIRST_LINES).any(|(_, line)| is_entry(&line)) {
        return None;
    }
    let start = text.line_to_byte(number) + first.len() - content.len();
    let message = "this line is indented further than the keys beside it, which is no YAML: Helm trims the start of a \
        document, but `helm lint` objects";
    let key = start..start + content.find(':')?;
    let fix = Fix::replace("Remove the indentation", start - indent..start, "");
    Some(Finding::new(RULE.name, Severity::Warning, key, message.into()).with_fixes([fix]))
}

pub(super) fn joined_to_separator(action: Span, is_printed_today: bool) -> Finding {
    let message = "the trim marker leaves this on the line of the `---`, which is no YAML: Helm mends that, but not \
        in every version if there is a post-renderer";
    let fix = Fix::replace("Remove the trim marker", action.start + 2..action.start + 3, "");
    let severity = if is_printed_today { Severity::Warning } else { Severity::Hint };
    Finding::new(RULE.name, severity, action, message.into()).with_fixes([fix])
}

/// The finding for a value that has one of Helm's actions in it, and is printed as `text` without `tpl`.
pub(crate) fn unrun_action(text: &str, origin: &Origin, printing: &Printing, lookup: &Lookup<'_>) -> Option<Finding> {
    let names_built_in = |action: &&str| [".Values.", ".Release.", ".Chart."].iter().any(|name| action.contains(name));
    let action = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0)).find(names_built_in)?;
    let file_text = lookup.read(&origin.file).ok()?;
    // An action that stands in a string of another is meant to be printed.
    let is_escaped =
        ["`{{", "\"{{\""].iter().any(|escape| file_text.get(origin.span.clone()).is_none_or(|it| it.contains(escape)));
    if is_escaped {
        return None;
    }
    let written = code(&shortened(&format!("{{{{{action}}}}}")));
    let message = format!("the chart prints this value without `tpl`, so {written} reaches the cluster as it stands");
    let finding =
        Finding::new(RULE.name, Severity::Warning, origin.key.clone().unwrap_or(origin.span.clone()), message);
    Some(finding.related_to(Some(printing.at.file.to_path_buf()), printing.at.span.clone(), RelatedKind::Printed))
}

pub(super) fn unset_ending() -> Finding {
    let message = "that leaves a colon at the end of a bare value: the manifest is broken unless this is given a value";
    Finding::new(RULE.name, Severity::Warning, 0..0, message.into())
}

/// Whether a fault is that of [`unset_ending`].
pub(super) fn is_unset_ending(landing: &Landing, fault: &ScalarFinding) -> bool {
    landing.text.is_empty() && RULE.reported(&fault.finding)
}

/// The finding for a bare string of which YAML drops all or a part.
pub(super) fn lost_text(bare: &BareText<'_>) -> Option<Finding> {
    let text = bare.text;
    let is_block_header = || text[1..].chars().all(|c| matches!(c, '+' | '-' | '1'..='9'));
    // An anchor or a block's header may be meant for the lines that the template has below it.
    let is_alone = bare.node.children().next().is_none() && !bare.node.written().trim_end().contains('\n');
    let outcome = match text.as_bytes() {
        _ if text.contains("{{") => return None,
        [b'"' | b'\'' | b'[' | b'{', ..] | [b'!', b'!', ..] => return None,
        [b'&' | b'!' | b'#' | b'|' | b'>', ..] if !is_alone => return None,
        [b'&', ..] => "takes its first word for an anchor",
        [b'!', ..] => "takes its first word for a tag",
        [b'#', ..] => "takes it for a comment",
        [b'|' | b'>', ..] if is_block_header() => "takes it for the start of an empty block",
        [b'|' | b'>', ..] => {
            let message = format!("a bare {} is a broken start of a block: Helm cannot read the manifest", code(text));
            return Some(Finding::new(syntax_error::RULE.name, Severity::Error, 0..0, message));
        }
        _ if text.contains(" #") => "takes all from the `#` on for a comment",
        _ => return None,
    };
    Some(Finding::new(RULE.name, Severity::Warning, 0..0, format!("YAML {outcome}, and that text is lost")))
}
