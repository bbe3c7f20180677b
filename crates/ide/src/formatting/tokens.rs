//! The tokens of a text, each with its place in the text and in the library's layout of it.
//!
//! An error is the offset in the text at which the library could not be followed.

use yaml_parser::{SyntaxKind, SyntaxNode};
use yamlens_model::Span;

pub(super) struct Token {
    pub kind: SyntaxKind,
    /// The text of a block scalar runs from its first word to the end of its last line.
    pub span: Span,
    /// It is empty for a `?` or a last comma, which the library leaves out.
    pub in_layout: Span,
    /// It is the first token of an entry or an item of a block collection.
    pub opens_entry: bool,
    /// The index of the token that opens the innermost entry or item around it, apart from its own.
    pub owner: Option<usize>,
    /// The index of the outermost bracket that is open before it.
    pub bracket: Option<usize>,
    /// It is the last token of a block scalar with this header.
    pub ends_block: Option<BlockHeader>,
}

#[derive(Clone, Copy)]
pub(super) struct BlockHeader {
    /// The 2 of `|2`.
    pub indent: Option<usize>,
    /// It has a `+`.
    pub keeps_blank_lines: bool,
}

pub(super) fn of_text(text: &str) -> Result<Vec<Token>, usize> {
    // The parser's offsets begin after a byte order mark.
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let root = yaml_parser::parse(text).map_err(|error| start + error.offset())?;
    let mut collector = Collector { text, start, tokens: Vec::new() };
    collector.add(&root, None, None)?;
    Ok(collector.tokens)
}

struct Collector<'a> {
    text: &'a str,
    start: usize,
    tokens: Vec<Token>,
}

impl Collector<'_> {
    fn add(&mut self, node: &SyntaxNode, owner: Option<usize>, bracket: Option<usize>) -> Result<(), usize> {
        let first = self.tokens.len();
        let is_entry = matches!(node.kind(), SyntaxKind::BLOCK_MAP_ENTRY | SyntaxKind::BLOCK_SEQ_ENTRY);
        let is_flow = matches!(node.kind(), SyntaxKind::FLOW_MAP | SyntaxKind::FLOW_SEQ);
        let inner_owner = if is_entry { Some(first) } else { owner };
        let inner_bracket = if is_flow { bracket.or(Some(first)) } else { bracket };
        for child in node.children_with_tokens() {
            if let Some(inner) = child.as_node() {
                self.add(inner, inner_owner, inner_bracket)?;
            } else if let Some(token) = child.as_token() {
                let start = self.start + usize::from(token.text_range().start());
                // After some texts, such as a lone `?`, the parser drops or repeats a part, and its offsets are off.
                if !self.text.get(start..).is_some_and(|rest| rest.starts_with(token.text())) {
                    return Err(self.tokens.last().map_or(0, |last| last.span.start));
                }
                let span = without_blanks(start, token.text(), token.kind());
                if !span.is_empty() {
                    self.tokens.push(Token {
                        kind: token.kind(),
                        span,
                        in_layout: 0..0,
                        opens_entry: false,
                        owner: inner_owner,
                        bracket: inner_bracket,
                        ends_block: None,
                    });
                }
            }
        }
        if is_entry {
            (self.tokens[first].opens_entry, self.tokens[first].owner) = (true, owner);
        } else if is_flow {
            self.tokens[first].bracket = bracket;
        } else if node.kind() == SyntaxKind::BLOCK_SCALAR {
            self.end_block(node, first)?;
        }
        Ok(())
    }

    fn end_block(&mut self, node: &SyntaxNode, first: usize) -> Result<(), usize> {
        let mut children = node.children_with_tokens();
        let digit = children.find(|child| child.kind() == SyntaxKind::INDENT_INDICATOR);
        let header = BlockHeader {
            indent: digit.and_then(|digit| digit.to_string().parse().ok()),
            keeps_blank_lines: self.tokens[first..].iter().any(|token| token.kind == SyntaxKind::PLUS),
        };
        let last = self.tokens.last_mut().expect("a block scalar has a header");
        // Its text may be nothing but spaces.
        if header.indent.is_some() && last.kind != SyntaxKind::BLOCK_SCALAR_TEXT {
            return Err(last.span.start);
        }
        last.ends_block = Some(header);
        Ok(())
    }
}

fn without_blanks(start: usize, text: &str, kind: SyntaxKind) -> Span {
    let end = start + text.len();
    match kind {
        SyntaxKind::WHITESPACE => start..start,
        SyntaxKind::COMMENT => start..start + text.trim_end_matches([' ', '\t']).len(),
        SyntaxKind::BLOCK_SCALAR_TEXT => end - text.trim_start_matches([' ', '\r', '\n']).len()..end,
        _ => start..end,
    }
}

/// Sets [`Token::in_layout`]. Apart from white space, the layout may differ only in its kinds of quotes.
pub(super) fn find_in_layout(tokens: &mut [Token], text: &str, layout: &str) -> Result<(), usize> {
    let next_word = |offset: usize| layout.len() - layout[offset..].trim_start().len();
    let is_quote = |c: char| c == '"' || c == '\'';
    let mut offset = 0;
    for token in tokens {
        let (written, start) = (&text[token.span.clone()], next_word(offset));
        let is_left_out = !layout[start..].starts_with(written);
        token.in_layout = match token.kind {
            SyntaxKind::COMMA if is_left_out => offset..offset,
            SyntaxKind::QUESTION_MARK if is_left_out => start..start,
            _ => {
                let mut end = start;
                for wanted in written.chars().filter(|c| !c.is_whitespace()) {
                    end = next_word(end);
                    match layout[end..].chars().next() {
                        Some(found) if found == wanted || (is_quote(found) && is_quote(wanted)) => {
                            end += found.len_utf8();
                        }
                        _ => return Err(token.span.start),
                    }
                }
                start..end
            }
        };
        offset = token.in_layout.end;
    }
    Ok(())
}

/// The bytes between the start of a line and an offset.
pub(super) fn column(text: &str, offset: usize) -> usize {
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    text[line_start..offset].trim_start_matches('\u{feff}').len()
}
