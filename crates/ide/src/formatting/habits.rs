//! Sets the library's options to what most of a file does, where YAML has two common styles.

use pretty_yaml::config::{DashSpacing, FormatOptions, LanguageOptions, LayoutOptions};
use yaml_parser::SyntaxKind;

use super::tokens::{Token, column};

/// No line is long enough to be wrapped.
const PRINT_WIDTH: usize = 1 << 30;

#[derive(Default)]
struct Tally {
    yes: usize,
    no: usize,
}

impl Tally {
    fn count(&mut self, is_yes: bool) {
        if is_yes {
            self.yes += 1;
        } else {
            self.no += 1;
        }
    }
}

pub(super) fn options(tokens: &[Token], text: &str, indent: usize) -> FormatOptions {
    let [mut indented_lists, mut wide_dashes, mut padded_braces, mut padded_brackets] = <[Tally; 4]>::default();
    for (token, next) in tokens.iter().zip(tokens.iter().skip(1)) {
        let gap = &text[token.span.end..next.span.start];
        let is_closed = matches!(next.kind, SyntaxKind::R_BRACE | SyntaxKind::R_BRACKET);
        let goes_on = !gap.contains('\n') && next.kind != SyntaxKind::COMMENT && !is_closed;
        match token.kind {
            SyntaxKind::L_BRACE if goes_on => padded_braces.count(!gap.is_empty()),
            SyntaxKind::L_BRACKET if goes_on => padded_brackets.count(!gap.is_empty()),
            SyntaxKind::MINUS if token.opens_entry => {
                if goes_on {
                    wide_dashes.count(gap.len() > 1 && gap.len() + 1 == indent);
                }
                let key = token.owner.map(|owner| &tokens[owner]).filter(|owner| owner.kind != SyntaxKind::MINUS);
                if let Some(key) = key {
                    indented_lists.count(column(text, token.span.start) > column(text, key.span.start));
                }
            }
            _ => {}
        }
    }
    FormatOptions {
        layout: LayoutOptions { print_width: PRINT_WIDTH, indent_width: indent, ..LayoutOptions::default() },
        language: LanguageOptions {
            indent_block_sequence_in_map: indented_lists.yes >= indented_lists.no,
            dash_spacing: if wide_dashes.yes > wide_dashes.no { DashSpacing::Indent } else { DashSpacing::OneSpace },
            brace_spacing: padded_braces.yes >= padded_braces.no,
            bracket_spacing: padded_brackets.yes > padded_brackets.no,
            trailing_comma: false,
            // Files that were formatted with yaml-language-server have this one.
            ignore_comment_directive: "prettier-ignore".into(),
            ..LanguageOptions::default()
        },
    }
}
