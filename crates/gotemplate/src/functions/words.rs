//! Functions that change the case of words, or shorten or wrap a text. Each needs text that is known in full.

use crate::value::Value;

pub(super) fn call(name: &str, options: &[Value<'_>], text: &str) -> Option<String> {
    let swapped = |c: char| if c.is_uppercase() { c.to_lowercase().to_string() } else { c.to_uppercase().to_string() };
    Some(match (name, options) {
        ("lower", []) => text.to_lowercase(),
        ("upper", []) => text.to_uppercase(),
        ("swapcase", []) => text.chars().map(swapped).collect(),
        ("nospace", []) => text.split_whitespace().collect(),
        ("initials", []) => text.split_whitespace().filter_map(|word| word.chars().next()).collect(),
        ("title", []) => at_word_starts(text, |c| !c.is_alphanumeric() && c != '_', str::to_uppercase),
        ("untitle", []) => at_word_starts(text, char::is_whitespace, str::to_lowercase),
        ("camelcase", []) => pascal_case(text),
        ("snakecase", []) => lower_case_words(text, '_'),
        ("kebabcase", []) => lower_case_words(text, '-'),
        ("abbrev", [width]) => abbreviated(text, 0, width.as_int()?)?,
        ("abbrevboth", [left, width]) => abbreviated(text, left.as_int()?, width.as_int()?)?,
        ("wrap", [width]) => wrapped(text, width.as_int()?, "\n", false)?,
        ("wrapWith", [width, line_break]) => wrapped(text, width.as_int()?, line_break.as_str()?, true)?,
        _ => return None,
    })
}

fn at_word_starts(text: &str, is_separator: fn(char) -> bool, change: fn(&str) -> String) -> String {
    let changed = |word: &str| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        change(first) + rest
    };
    text.split_inclusive(is_separator).map(changed).collect()
}

fn is_connector(c: char) -> bool {
    c == '-' || c == '_' || c.is_whitespace()
}

/// One connector between two words is dropped. A run of capitals that begins a word becomes a word.
fn pascal_case(text: &str) -> String {
    let body = text.trim_start_matches(is_connector);
    let mut result = text[..text.len() - body.len()].to_owned();
    let chars: Vec<char> = body.chars().collect();
    let mut is_in_capitals = false;
    for (index, &c) in chars.iter().enumerate() {
        let is_last_connector = is_connector(c) && chars.get(index + 1).is_some_and(|next| !is_connector(*next));
        if index == 0 || is_connector(chars[index - 1]) && !is_connector(c) {
            is_in_capitals = c.is_uppercase();
            result.extend(c.to_uppercase());
        } else if is_in_capitals && c.is_uppercase() {
            result.extend(c.to_lowercase());
        } else if !is_last_connector {
            is_in_capitals = false;
            result.push(c);
        }
    }
    result
}

/// `HTTPServer` becomes `http_server`, `http2xx` becomes `http_2xx`, and `Bld4Floor` becomes `bld4_floor`.
fn lower_case_words(text: &str, connector: char) -> String {
    let chars: Vec<char> = text.chars().collect();
    let mut result = String::new();
    let mut is_in_number_word = false;
    for (index, &c) in chars.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |before| chars[before]);
        let starts_word = if c.is_uppercase() {
            let ends_capitals = before.is_uppercase() && chars.get(index + 1).is_some_and(|next| next.is_lowercase());
            before.is_lowercase() || before.is_numeric() || ends_capitals
        } else if c.is_numeric() && !is_in_number_word && before.is_alphabetic() {
            chars[index..].iter().find(|next| !next.is_numeric()).is_some_and(|next| next.is_lowercase())
        } else {
            false
        };
        is_in_number_word = c.is_numeric() || (is_in_number_word && c.is_lowercase());
        if starts_word {
            result.push(connector);
        }
        result.extend(if is_connector(c) { connector } else { c }.to_lowercase());
    }
    result
}

/// Keeps `width` bytes around the offset `left`, with `...` for what is cut off.
fn abbreviated(text: &str, left: i64, width: i64) -> Option<String> {
    let length = text.len() as i64;
    if width < 4 || (left > 0 && width < 7) || length <= width {
        return Some(text.into());
    }
    let left = left.min(length - (width - 3));
    if left <= 4 {
        return Some(format!("{}...", text.get(..width as usize - 3)?));
    }
    Some(format!("...{}", abbreviated(text.get(left as usize..)?, 0, width - 3)?))
}

fn wrapped(text: &str, width: i64, line_break: &str, breaks_words: bool) -> Option<String> {
    let width = usize::try_from(width.max(1)).ok()?;
    let line_break = if line_break.is_empty() { "\n" } else { line_break };
    let (mut lines, mut rest) = (Vec::new(), text);
    while rest.len() > width {
        if let Some(after) = rest.strip_prefix(' ') {
            rest = after;
            continue;
        }
        let last_space = rest.as_bytes()[..=width].iter().rposition(|byte| *byte == b' ');
        let (line, after) = match last_space {
            Some(space) => (&rest[..space], &rest[space + 1..]),
            None if breaks_words => rest.split_at_checked(width)?,
            None => match rest.split_once(' ') {
                Some(parts) => parts,
                None => break,
            },
        };
        lines.push(line);
        rest = after;
    }
    lines.push(rest);
    (lines.len().saturating_mul(line_break.len()) < 64 * (text.len() + 1)).then(|| lines.join(line_break))
}
