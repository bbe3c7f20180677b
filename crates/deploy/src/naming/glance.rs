//! Tells from a file's text, without parsing it, whether it can have references or targets.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use super::in_text::MARKER;
use super::kinds::{self, Kind, POD};
use super::makers::{ANNOTATED, MAKERS};
use super::path::WORKLOADS;
use super::table::{ROWS, Row, Shape, Start};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Glance {
    pub may_refer: bool,
    pub has_marker: bool,
    /// A bit for each of [`kinds::ALL`].
    makes: u64,
}

impl Glance {
    pub fn of(text: &str) -> Self {
        static KIND: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("kind:"));
        let mut own_kinds: Vec<&str> = Vec::new();
        for start in KIND.find_iter(text.as_bytes()) {
            if start == 0 || text[..start].ends_with(['\n', '\u{feff}']) {
                let rest = text[start + "kind:".len()..].trim_start_matches([' ', '"', '\'']);
                own_kinds.extend(rest.split(|c: char| !c.is_ascii_alphanumeric()).next());
            }
        }
        own_kinds.sort_unstable();
        own_kinds.dedup();
        let has = |kind: &str| own_kinds.binary_search(&kind).is_ok();
        let has_marker = memmem::find(text.as_bytes(), MARKER.as_bytes()).is_some();
        if own_kinds.is_empty() {
            return Self { has_marker, ..Self::default() };
        }
        // The kinds in a list are indented.
        if has("List") {
            return Self { may_refer: true, has_marker, makes: u64::MAX };
        }
        let has_pods = WORKLOADS.iter().any(|(_, kind, _)| has(kind));
        let has_start = |row: &&Row| match row.start {
            Start::Object(_, kinds) => kinds.iter().any(|kind| has(kind)),
            Start::Pod | Start::Container => has_pods,
        };
        let makers = MAKERS.iter().chain(ANNOTATED.iter().map(|(maker, _)| maker));
        let made = makers.filter(|maker| has(maker.kind)).map(|maker| maker.makes);
        let made = made.chain(kinds::ALL.iter().copied().filter(|kind| has(kind.name) || (*kind == POD && has_pods)));
        Self {
            may_refer: has_marker || ROWS.iter().filter(has_start).any(|row| has_sign(row, text)),
            has_marker,
            makes: made.fold(0, |bits, kind| bits | bit(kind)),
        }
    }

    pub fn may_make(self, kind: &Kind) -> bool {
        self.makes & bit(kind) != 0
    }

    /// Whether the file can have a reference or a target.
    pub fn is_involved(self) -> bool {
        self.may_refer || self.makes != 0
    }
}

fn bit(kind: &Kind) -> u64 {
    kinds::ALL.iter().position(|other| *other == kind).map_or(0, |position| 1 << position)
}

/// Whether a text has something that every reference of a row has.
fn has_sign(row: &Row, text: &str) -> bool {
    let after = |key: &'static str| text.split(key).skip(1).map(|rest| rest.lines().next().unwrap_or_default().trim());
    match row.shape {
        Shape::Annotation(key) => text.contains(key),
        Shape::Variables => text.contains("$("),
        Shape::SourcePath => text.contains('$'),
        Shape::Address => after("value:").any(|value| value.contains(':')),
        Shape::OwnPort => {
            text.contains("Probe") && after("port:").any(|it| !it.starts_with(|c: char| c.is_ascii_digit()))
        }
        _ => text.contains(row.path.rsplit(['/', '|']).next().unwrap_or_default().trim_end_matches("[]")),
    }
}
