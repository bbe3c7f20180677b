//! Parses text that a template has printed, for `fromYaml` and for the manifests.
//!
//! The parser takes `{{ x }}` and `${X}` for placeholders, but here they are ordinary text. So their first two bytes
//! are swapped for a character of the same length, and swapped back in each scalar. The offsets stay the same.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_gotemplate::HOLE;
use yamlens_model::Span;
use yamlens_model::file::parse_once;
use yamlens_model::merge::is_merge_key;
use yamlens_model::value::{Content, KeyNames, Loader, Reason, Value};
use yamlens_readers::Reader;
use yamlens_syntax::{FaultKind, Kind, Node};
use yamlens_workspace::FileId;

/// Unicode has not assigned the characters that stand in.
const STAND_INS: [(&str, &str); 7] = [
    ("{{", "\u{378}"),
    ("{%", "\u{379}"),
    ("{#", "\u{380}"),
    ("<%", "\u{381}"),
    ("${", "\u{382}"),
    ("$(", "\u{383}"),
    ("%{", "\u{38b}"),
];
/// As long as [`HOLE`], and a part of whatever scalar it stands in.
const HOLE_STAND_IN: &str = "_\u{38d}\u{38d}\u{38d}";
const _: () = assert!(HOLE.len() == HOLE_STAND_IN.len());

/// Why a text is no YAML.
pub(super) struct SyntaxError {
    pub span: Span,
    pub problem: FaultKind,
}

pub(super) struct Document {
    /// The spans of its origins lie in the text. Use [`content`] and [`key`] on it.
    pub root: Arc<Value>,
    /// For the offset of each key that its mapping has had before, the earlier key.
    pub repeated_keys: FxHashMap<usize, EarlierKey>,
}

pub(super) struct EarlierKey {
    pub span: Span,
    pub loses_nothing: bool,
}

/// The first document, if there is one.
pub(super) fn parse(text: &str) -> Result<Option<Document>, SyntaxError> {
    let mut masked = text.replace(HOLE, HOLE_STAND_IN);
    for (opener, stand_in) in STAND_INS {
        if masked.contains(opener) {
            masked = masked.replace(opener, stand_in);
        }
    }
    let source = parse_once(&masked);
    if let Some((_, offset)) = source.refusal() {
        return Err(SyntaxError { span: offset..offset, problem: FaultKind::Invalid });
    }
    if let Some(fault) = source.harmful_faults().next() {
        return Err(SyntaxError { span: fault.span, problem: fault.problem });
    }
    let mut loader = Loader::new(FileId::new(Path::new("")), Reader::Kubectl, KeyNames::AsKubectl);
    Ok(source.roots().next().map(|root| {
        let mut repeated_keys = FxHashMap::default();
        add_repeated_keys(root, &mut repeated_keys);
        Document { root: loader.load(root), repeated_keys }
    }))
}

fn add_repeated_keys(node: Node<'_>, repeated: &mut FxHashMap<usize, EarlierKey>) {
    let mut seen = FxHashMap::default();
    for child in node.children() {
        if let Some(key) = child.key.filter(|key| !is_merge_key(*key))
            && let Some((span, lost)) = seen.insert(key.text(), (key.span(), child.value))
        {
            let is_scalar = |value: Node<'_>| matches!(value.kind(), Kind::Scalar(_));
            let loses_nothing = is_scalar(lost)
                && (lost.text().is_empty() || (is_scalar(child.value) && lost.text() == child.value.text()));
            repeated.insert(key.span().start, EarlierKey { span, loses_nothing });
        }
        add_repeated_keys(child.value, repeated);
    }
}

/// What a scalar holds. It is unknown if a hole is a part of it.
pub(super) fn content(scalar: &Value) -> Content {
    let text = match (&scalar.content, &scalar.spelling) {
        (Content::Text(text), _) => &**text,
        (Content::Unknown(Reason::Placeholder | Reason::Encrypted), Some(text)) => text,
        (content, _) => return content.clone(),
    };
    match (key(text), &scalar.content) {
        (None, _) => Content::Unknown(Reason::Runtime),
        (Some(Cow::Borrowed(_)), Content::Text(_)) => scalar.content.clone(),
        (Some(text), _) => Content::Text(text.into()),
    }
}

/// The text of a key, unless a hole is a part of it.
pub(super) fn key(masked: &str) -> Option<Cow<'_, str>> {
    if masked.is_ascii() {
        return Some(masked.into());
    }
    let unmask = |text: String, (opener, stand_in): &(&str, &str)| text.replace(stand_in, opener);
    (!masked.contains(HOLE_STAND_IN)).then(|| STAND_INS.iter().fold(masked.to_owned(), unmask).into())
}
