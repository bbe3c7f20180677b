//! Syntax faults, which leave the rest of a text parsed, and refusals, which leave none of it parsed.

use std::fmt;

use crate::{MAX_DEPTH, MAX_SIZE, Span};

/// A broken place in a text. The YAML around it is still parsed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub span: Span,
    pub problem: FaultKind,
    /// A placeholder stands here, so the text may be sound once it is filled in.
    pub near_placeholder: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    TabIndent,
    BadIndent,
    /// A blank line is wider than the first line of the block scalar below it.
    WideBlankLine,
    /// A heredoc or a string in a block scalar goes on at the margin.
    OutsideBlock,
    MissingColon,
    MissingSpace,
    NoBreakSpace,
    ColonInValue,
    StrayText,
    UnclosedQuote,
    UnclosedBracket,
    ControlCharacter,
    /// A bare key or value begins with a character that has a meaning of its own.
    ReservedStart,
    BadEscape,
    /// In the middle of a document, outside quotes.
    StrayByteOrderMark,
    Tolerated(Tolerated),
    Unportable(Unportable),
    /// The grammar rejects this, for a reason that the line scan cannot name.
    Invalid,
    /// Not a fault itself: lines that were left out because of one, or because of their length.
    Skipped,
}

impl FaultKind {
    /// Whether the tree may lack or misplace something because of it.
    pub fn harms_tree(self) -> bool {
        !matches!(self, Self::Tolerated(_) | Self::Unportable(_))
    }
}

/// What the specification forbids, but real parsers accept. It is read as they read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tolerated {
    UnderIndented,
    /// `[cat, -]`
    LoneDash,
    /// `"x"#comment`
    GluedComment,
    /// `*alias: value`
    GluedColon,
    /// `"it\'s"`
    EscapedApostrophe,
    /// After `---`, where joining files leaves one.
    LateByteOrderMark,
}

/// What the specification allows, but some real parsers reject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unportable {
    /// On an empty line, or before a value or a key.
    Tab,
    TabBeforeComment,
    /// At the start of a block scalar's text.
    TabOpensBlock,
    /// `[http://x?y]`
    QuestionMarkInFlow,
    /// `[:8080]`
    ColonOpensFlowScalar,
    /// `"\/"`, as JSON may have it.
    EscapedSlash,
    /// `&shop.env`
    AnchorName,
    /// One of YAML 1.1's further line breaks, before more text.
    UnicodeBreak,
    EmptyKey,
    Directive,
}

/// Why a text is not parsed at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Refusal {
    TooDeep,
    TooLarge,
    Nul,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooDeep => write!(f, "nesting is deeper than the limit of {MAX_DEPTH} levels"),
            Self::TooLarge => write!(f, "the text is larger than the limit of {} MiB", MAX_SIZE >> 20),
            Self::Nul => f.write_str("it holds a NUL character, so it is binary, or UTF-16 without a byte order mark"),
        }
    }
}
