//! Prints the user's own text: a diff, or standard input with its fixes.

use std::io::{self, IsTerminal};

use anyhow::Result;
use similar::TextDiff;
use yamlens_analysis::printable;

use super::Purpose;
use crate::cli::print;

pub(in crate::cli) fn diff(path: &str, old: &str, new: &str) -> Vec<u8> {
    let path = printable(path);
    TextDiff::from_lines(old, new).unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string().into()
}

/// Prints the text so that it cannot steer a terminal. Returns a note if that has spoilt a patch.
pub(in crate::cli) fn write_text(bytes: &[u8], purpose: Purpose) -> Result<Option<String>> {
    let text = String::from_utf8_lossy(bytes);
    if io::stdout().is_terminal() {
        let shown: String = text.lines().map(|line| format!("{}\n", printable(line))).collect();
        return print(shown.as_bytes()).map(|()| None);
    }
    // A pipe may end in a pager or a CI log. YAML forbids these characters, so the patch of a sound file stays exact.
    let is_forbidden = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}');
    if purpose != Purpose::Diff || !text.contains(is_forbidden) || is_output_a_file() {
        return print(bytes).map(|()| None);
    }
    let escaped = |c: char| if is_forbidden(c) { c.escape_default().to_string() } else { c.to_string() };
    print(text.chars().map(escaped).collect::<String>().as_bytes())?;
    Ok(Some("The diff shows control characters as escapes; send it to a file to get a patch that applies.".into()))
}

fn is_output_a_file() -> bool {
    #[cfg(unix)]
    let output = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let output = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    output.and_then(|output| std::fs::File::from(output).metadata()).is_ok_and(|metadata| metadata.is_file())
}
