//! Flux's `${NAME}`, with its defaults and other operators.

use yamlens_model::Span;

use super::variables::Variables;

/// References that stand inside one another deeper than this are not filled in.
const MAX_NESTING: usize = 8;

pub struct Reference<'a> {
    pub span: Span,
    pub name: &'a str,
    pub operator: Operator<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator<'a> {
    None,
    /// Flux takes `:=`, `=`, `:-`, `:?` and `:+` all for this.
    Default(&'a str),
    /// It cuts the value, or changes it in another way that is not followed.
    Other,
    /// Flux cannot parse it, and gives up the whole build.
    Invalid,
}

/// Each outermost `${…}` in a text. Flux turns `$$` into a `$` that starts nothing.
pub fn references(text: &str) -> Vec<Reference<'_>> {
    let (mut references, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find('$').map(|distance| at + distance) {
        at = start + 1;
        if text[at..].starts_with('$') {
            at += 1;
        } else if text[at..].starts_with('{') {
            let reference = reference_at(text, start);
            at = reference.span.end;
            references.push(reference);
        }
    }
    references
}

fn reference_at(text: &str, start: usize) -> Reference<'_> {
    let inside = &text[start + "${".len()..];
    let is_length = inside.starts_with('#');
    let from_name = &inside[usize::from(is_length)..];
    let (name, rest) =
        from_name.split_at(from_name.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(from_name.len()));
    let ending = |length: usize| start..text.len() - rest.len() + length;
    if name.is_empty()
        || !(rest.starts_with('}') || (!is_length && rest.starts_with([':', '=', ',', '^', '/', '#', '%'])))
    {
        let end = rest.find(['}', '\n', '\r']).map_or(rest.len(), |at| at + usize::from(rest[at..].starts_with('}')));
        return Reference { span: ending(end), name, operator: Operator::Invalid };
    }
    // A brace further on in the object may close it.
    let Some(close) = closing_brace(rest) else {
        return Reference { span: ending(rest.len()), name, operator: Operator::Other };
    };
    let after_name = &rest[..close];
    let default = [":=", ":-", ":?", ":+", "="].iter().find_map(|operator| after_name.strip_prefix(operator));
    let operator = match default {
        Some(default) => Operator::Default(default),
        None if after_name.is_empty() && !is_length => Operator::None,
        None => Operator::Other,
    };
    Reference { span: ending(close + 1), name, operator }
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.match_indices(['{', '}']).map(|(at, _)| at).find(|at| {
        match &text[*at..=*at] {
            "{" => depth += i32::from(text[..*at].ends_with('$')),
            _ => depth -= 1,
        }
        depth < 0
    })
}

/// The text with its variables filled in. `None` if any of them is not known.
pub fn filled(text: &str, variables: &Variables) -> Option<String> {
    filled_within(text, variables, 0)
}

fn filled_within(text: &str, variables: &Variables, nesting: usize) -> Option<String> {
    (nesting < MAX_NESTING).then_some(())?;
    // Within a default, `$$` stays as it is.
    let literal = |run: &str| if nesting == 0 { run.replace("$$", "$") } else { run.into() };
    let (mut filled, mut copied) = (String::new(), 0);
    for Reference { span, name, operator } in references(text) {
        let value = match variables.values.get(name) {
            Some(variable) => Some(variable.text.as_deref()?),
            // This is the customary name for a quote, so no other source gives it another value.
            None if variables.has_unseen && name != "quote" => return None,
            None => None,
        };
        filled += &literal(&text[copied..span.start]);
        filled += &match (operator, value) {
            (Operator::Default(default), None | Some("")) => filled_within(default, variables, nesting + 1)?,
            (Operator::Default(_) | Operator::None, Some(value)) => value.into(),
            (Operator::None, None) | (Operator::Other | Operator::Invalid, _) => return None,
        };
        copied = span.end;
    }
    Some(filled + &literal(&text[copied..]))
}
