//! Names the usual mistakes in text that the grammar rejects.

use crate::{FaultKind, Span, scalar};

pub(crate) fn stray_mark(written: &str) -> Option<(Span, FaultKind)> {
    let (at, mark) = written.match_indices('\u{feff}').next()?;
    Some((at..at + mark.len(), FaultKind::StrayByteOrderMark))
}

/// `written` runs from the start of a value, or of one of its lines, to the end of a line.
pub(crate) fn in_value(written: &str) -> Option<(Span, FaultKind)> {
    let line = written.split(['\n', '\r']).next()?.split(" #").next()?.trim_end();
    if opens_badly(line) {
        return Some((0..line.len(), FaultKind::ReservedStart));
    }
    if written.contains('"') {
        return Some((scalar::bad_escape(written)?, FaultKind::BadEscape));
    }
    if !line.starts_with('[') || line.contains('\'') {
        return None;
    }
    line.match_indices(['[', ',']).find_map(|(at, _)| {
        let rest = line[at + 1..].trim_start();
        let (start, item) = (line.len() - rest.len(), rest.split([',', ']']).next()?.trim_end());
        opens_badly(item).then_some((start..start + item.len(), FaultKind::ReservedStart))
    })
}

fn opens_badly(text: &str) -> bool {
    match text.as_bytes() {
        [b'-' | b'?' | b':'] | [b'-' | b'?' | b':', b' ', ..] | [b'*'] => true,
        [b'|' | b'>', header @ ..] => header.len() > 2 || !header.iter().all(|byte| b"+-123456789".contains(byte)),
        [b'*', ..] => text.contains(' '),
        _ => text.starts_with(['@', '`', '%', ',']),
    }
}
