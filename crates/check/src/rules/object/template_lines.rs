//! Tells whether a line of a template stands under the keys above it, whatever the template's actions print.

use ropey::Rope;
use yamlens_model::Span;
use yamlens_model::path::Step;
use yamlens_syntax::Node;

use super::layout::{is_block, key_of, whole_lines};

/// More text than this between a key and its child is not searched, and counts as doubtful.
const MAX_BYTES: usize = 256 << 10;

const MAX_FUNCTION_LINES: usize = 200;

const OPENERS: [&str; 6] = ["{{", "{%", "<%", "%{", "${", "$("];

/// Whether `steps` is the path of `node` in everything that the template can render.
pub(super) fn has_certain_path(steps: &[Step<'_>], node: Node<'_>, rope: &Rope) -> bool {
    let children = steps.iter().skip(1).map(|step| step.collection).chain([node]);
    let top_key = children.clone().next().and_then(key_of);
    if top_key.is_some_and(|key| is_in_ytt_function(key, rope)) {
        return false;
    }
    steps.iter().zip(children).all(|(step, child)| {
        let collection = step.collection;
        let start = key_of(collection).unwrap_or(collection).span().start;
        let end = key_of(child).unwrap_or(child).span().start;
        let keeps_child = || end - start <= MAX_BYTES && keeps_its_place(start, end, collection.column(), rope);
        // Behind an alias, the text between the two says nothing.
        child.parent() == Some(collection) && (!is_block(collection) || end <= start || keeps_child())
    })
}

/// The body of a `#@ def` is written among the top-level keys, but goes wherever the function is called.
fn is_in_ytt_function(key: Node<'_>, rope: &Rope) -> bool {
    let above = (0..rope.byte_to_line(key.span().start)).rev().take(MAX_FUNCTION_LINES).map(|it| rope.line(it));
    let mut statements = above.filter(|line| line.get_byte(0) == Some(b'#')).map(String::from);
    let nearest = statements.find(|line| line.starts_with("#@ def ") || line.starts_with("#@ end"));
    nearest.is_some_and(|line| line.starts_with("#@ def "))
}

/// Whether the lines of a span, and those that it touches, are free of actions.
pub(super) fn is_literal(span: Span, rope: &Rope) -> bool {
    !yamlens_syntax::has_placeholder(&rope.byte_slice(whole_lines(span, rope)).to_string())
}

/// Whether an action in a span prints something.
pub(super) fn prints_in(span: Span, rope: &Rope) -> bool {
    let text = rope.byte_slice(span).to_string();
    text.lines().any(|line| actions_in(line).any(|(_, _, role)| matches!(role, Role::Prints)))
}

/// Each action of a line: where it opens, its text and its role.
fn actions_in(line: &str) -> impl Iterator<Item = (usize, &str, Role)> {
    let opens = |at: &usize| OPENERS.iter().any(|opener| line.as_bytes()[*at..].starts_with(opener.as_bytes()));
    (0..line.len()).filter(opens).map(|at| {
        let action = line[at + 2..].split("}}").next().unwrap_or_default();
        (at, action, role_of(action, &line[at..at + 2]))
    })
}

/// Whether what stands at `end`, in `column`, belongs to the key at `start` in every output that has it.
fn keeps_its_place(start: usize, end: usize, column: usize, rope: &Rope) -> bool {
    let mut depth = 0;
    for line in rope.byte_slice(start..end).to_string().lines() {
        let margin = line.len() - line.trim_start().len();
        let mut begins_line = true;
        for (at, action, role) in actions_in(line) {
            begins_line &= at == margin || line[..at].trim_end().ends_with("}}");
            match role {
                Role::Opens => depth += 1,
                // The key is in one branch, and the child is outside it.
                Role::Turns | Role::Closes if depth == 0 => return false,
                Role::Closes => depth -= 1,
                Role::Prints if may_print_left_of(column, action, begins_line.then_some(margin)) => return false,
                Role::Turns | Role::Prints | Role::Silent => {}
            }
        }
    }
    true
}

enum Role {
    Opens,
    Turns,
    Closes,
    Prints,
    Silent,
}

fn role_of(action: &str, opener: &str) -> Role {
    let body = action.trim_start_matches(['-', '+', '~', ' ']);
    let word = body.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let assigns = body.starts_with('$') && matches!(body.split(' ').nth(1), Some(":=" | "="));
    match word {
        _ if opener.starts_with('$') => Role::Prints,
        "if" | "with" | "range" | "define" | "block" | "for" | "unless" => Role::Opens,
        "else" | "elif" | "elsif" => Role::Turns,
        "end" | "endif" | "endfor" | "endblock" => Role::Closes,
        "set" | "fail" => Role::Silent,
        _ if assigns || body.starts_with("/*") => Role::Silent,
        _ => Role::Prints,
    }
}

/// Whether an action may print a key that takes the lines below it away from their parent. `margin` is that of an
/// action that begins its line.
fn may_print_left_of(column: usize, action: &str, margin: Option<usize>) -> bool {
    let width_after = |function: &str| {
        let argument = action.rsplit_once(function)?.1.trim_start_matches([' ', '(']);
        argument.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    match (width_after("nindent"), margin) {
        (Some(width), _) => width < column,
        (None, None) => false,
        (None, Some(_)) if action.starts_with('-') => true,
        (None, Some(margin)) => margin + width_after("indent").unwrap_or(0) < column,
    }
}
