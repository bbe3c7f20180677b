//! Fixes that make a template print a scalar with quotes, or without.
//!
//! An extent is the part of the template that makes the whole scalar: one action, or a run of text and actions.

use yamlens_gotemplate::{Command, Template};
use yamlens_model::{Fix, Span};

pub(super) fn quote(extent: Span, template: &Template) -> Option<Fix> {
    // `template` is a keyword, whose output cannot be piped.
    let pipeable = commands(&extent, template).filter(|commands| commands[0].function() != Some("template"));
    if let Some([.., last]) = pipeable {
        return Some(Fix::replace("Add `| quote`", last.span.end..last.span.end, " | quote").safe_if(true));
    }
    let written = &template.text[extent.clone()];
    let is_literal = |(distance, _): &(usize, char)| template.action_at(extent.start + distance).is_none();
    let literal: String = written.char_indices().filter(is_literal).map(|(_, character)| character).collect();
    Some(Fix::wrap_in_quotes(extent.clone(), &literal).filter(|_| !written.contains('\n'))?.safe_if(true))
}

pub(super) fn unquote(extent: Span, template: &Template) -> Option<Fix> {
    let Some(commands) = commands(&extent, template) else { return remove_quote_marks(extent, template) };
    let is_quote = |command: &Command| matches!(command.function(), Some("quote" | "squote"));
    let call = match commands {
        [.., before, last] if is_quote(last) && last.argument_count() == 0 => before.span.end..last.span.end,
        [first, ..] if is_quote(first) && first.argument_count() == 1 => {
            let argument = template.text[first.span.clone()].strip_prefix(first.function()?)?.trim_start();
            first.span.start..first.span.end - argument.len()
        }
        _ => return None,
    };
    Some(Fix::replace("Remove `quote`", call, "").safe_if(true))
}

fn remove_quote_marks(extent: Span, template: &Template) -> Option<Fix> {
    let written = &template.text[extent.clone()];
    let inner = ['"', '\''].iter().find_map(|quote| written.strip_prefix(*quote)?.strip_suffix(*quote))?;
    // A trim marker would eat the space after the colon, or the line break.
    let has_trim_marker = inner.starts_with("{{-") || inner.ends_with("-}}");
    (!has_trim_marker).then(|| Fix::replace("Unquote this value", extent, inner).safe_if(true))
}

/// The commands of the action that is exactly this part of the template.
fn commands<'a>(extent: &Span, template: &'a Template) -> Option<&'a [Command]> {
    let action = template.action_at(extent.start).filter(|action| action.span == *extent)?;
    Some(&action.pipeline.as_ref()?.commands)
}
