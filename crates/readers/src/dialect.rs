//! What a parser does beyond scalars: how it merges mappings, and which syntax it rejects.

use crate::Reader;

/// Which entry counts when a `<<` brings in a key that the mapping has too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MergeOrder {
    /// The mapping's own, as the specification of merge keys says.
    OwnKeysWin,
    /// The one that is written later, so a `<<` overwrites the keys above it.
    LaterWins,
}

/// Syntax that some parsers take and others reject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Construct {
    /// On an empty line, or before a value or a key.
    Tab,
    TabBeforeComment,
    /// At the start of a block scalar's text.
    TabOpensBlock,
    /// `[http://x?y]`
    QuestionMarkInFlow,
    /// `[:8080]`
    ColonOpensFlowScalar,
    /// `"\/"`
    EscapedSlash,
    /// `"it\'s"`
    EscapedApostrophe,
    /// `&shop.env`
    UnusualAnchorName,
    /// One of YAML 1.1's further line breaks, before more text.
    UnicodeBreak,
    EmptyKey,
    /// `%YAML 1.2`
    Directive,
    /// `<<: word`
    MergedScalar,
}

/// What a parser makes of JSON objects that follow one another with no `---`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JsonStream {
    ReadsAll,
    ReadsFirst,
    Rejected,
}

impl Reader {
    pub fn merge_order(self) -> MergeOrder {
        match self {
            Self::Kubectl | Self::GoYamlV2 => MergeOrder::LaterWins,
            _ => MergeOrder::OwnKeysWin,
        }
    }

    pub fn json_stream(self) -> JsonStream {
        match self {
            Self::Kubectl => JsonStream::ReadsAll,
            Self::GoYamlV3 => JsonStream::ReadsFirst,
            _ => JsonStream::Rejected,
        }
    }

    /// Whether the real parser was seen to reject this. A parser that was not tried rejects nothing.
    pub fn rejects(self, construct: Construct) -> bool {
        use Construct::{EscapedApostrophe, MergedScalar, Tab, UnicodeBreak, UnusualAnchorName};
        let libyaml_rejects = matches!(construct, Tab | UnusualAnchorName | UnicodeBreak | MergedScalar);
        match self {
            Self::Kubectl => construct != EscapedApostrophe,
            Self::GoYamlV3 => libyaml_rejects,
            Self::PyYaml => libyaml_rejects || construct == EscapedApostrophe,
            _ => false,
        }
    }
}
