use yamlens_deploy::helm::{BareText, Fault, Landing};
use yamlens_gotemplate::Template;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity, Span};

use super::action_fixes;
use crate::Rule;
use crate::rules::syntax::syntax_error;

pub(super) const RULE: Rule = Rule {
    name: "misprinted",
    summary: "What a Helm action prints does not arrive as it was meant.",
    why: "An `indent` or `nindent` that is too small takes a block away from its key. A bare value loses its text if it\n\
          begins with `&`, `!` or `#`, and is cut at ` #`. In the middle of a bare word, `quote` leaves its quotes in\n\
          the value. Helm and Kubernetes may accept all of these. An empty value after a colon, such as an image's tag,\n\
          breaks the manifest unless it is given at install time.",
    example: [
        "templates/pod.yaml",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  flag: --region={{ .Values.region | default \"north\" | quote }}\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  flag: --region={{ .Values.region | default \"north\" }}\n",
    ],
    // It is reported on rendered text, by `judging` and `flaws`.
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

pub(super) fn unset_ending() -> Finding {
    let message = "that leaves a colon at the end of a bare value: the manifest is broken unless this is given a value";
    Finding::new(RULE.name, Severity::Warning, 0..0, message.into())
}

/// Whether a fault is that of [`unset_ending`].
pub(super) fn is_unset_ending(landing: &Landing, fault: &Fault) -> bool {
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
