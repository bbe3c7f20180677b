//! Compares the keys and values of a file with those of its fixed copy.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use yamlens_consumers::fit::{Fit, fit};
use yamlens_consumers::{Context, Scalar, Walker};
use yamlens_model::Span;
use yamlens_model::expectation::Meaning;
use yamlens_model::file::File;
use yamlens_model::trial::{Objections, Side, Trial};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Kind, Node, NodeId, SegmentView};

use crate::engine;

/// Objects to the fixes that change a value or misplace one. It returns those whose field refuses the result.
pub(super) fn object(trial: Trial<'_>, objections: &mut Objections) -> Vec<usize> {
    let kept = &untouched_segments(trial, Side::Before) & &untouched_segments(trial, Side::After);
    let (before, after) = (Leaves::of(trial, Side::Before, &kept), Leaves::of(trial, Side::After, &kept));
    objections.is_unexplained |= before.untouched != after.untouched;

    let mut refused = Vec::new();
    let fixes: FxHashSet<usize> = trial.changes.iter().map(|change| change.fix).collect();
    for fix in fixes {
        let (old, new) = (before.touched_by(fix), after.touched_by(fix));
        if new.iter().any(|leaf| leaf.fit == Fit::Breaks) {
            refused.push(fix);
        }
        let keeps_meaning = match (old, new) {
            _ if old.len() == new.len() => old.iter().zip(new).all(|(old, new)| new.means_the_same_as(old)),
            // Text that was taken for syntax becomes one string.
            ([first, .., last], [only]) => {
                let written = trial.before.source.rope().get_byte_slice(first.span.start..last.span.end);
                only.reading == Some(Value::Str) && written.is_some_and(|written| written == only.text.as_str())
            }
            _ => false,
        };
        let is_settled = |leaf: &Touched| leaf.fit == Fit::Holds && !leaf.is_shared && !leaf.is_repeated_key;
        if !keeps_meaning || !new.iter().all(is_settled) {
            objections.against.insert(fix);
        }
    }
    refused
}

/// A segment's id and its surroundings. Where both texts have it, it has the same leaves in the same positions.
type SegmentIdentity = (u64, u64);

fn identity(segment: SegmentView<'_>) -> SegmentIdentity {
    (segment.id(), segment.surroundings())
}

fn untouched_segments(trial: Trial<'_>, side: Side) -> FxHashSet<SegmentIdentity> {
    let segments = trial.file(side).source.segments();
    segments.filter(|segment| trial.changes_at(&segment.span(), side).is_empty()).map(identity).collect()
}

/// The scalars and aliases of one text, with those of the embedded files that a fix reaches into.
#[derive(Default)]
struct Leaves {
    /// A hash of each one's text and position, or the id of a segment that both texts have.
    untouched: Vec<u64>,
    touched: FxHashMap<usize, Vec<Touched>>,
}

/// A scalar or an alias that a fix edits.
#[derive(Clone)]
struct Touched {
    span: Span,
    position: Position,
    text: String,
    /// `None` if a template or an application's tag decides what it is.
    reading: Option<Value>,
    /// It holds a template's action or a patch, so a hop has to judge it.
    is_left_to_hop: bool,
    is_file_mode: bool,
    fit: Fit,
    /// An alias or a caller repeats it elsewhere, where the change could mean something else.
    is_shared: bool,
    is_repeated_key: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    depth: usize,
    is_key: bool,
}

impl Position {
    fn of(leaf: Node<'_>) -> Self {
        Self { depth: leaf.ancestors().count(), is_key: leaf.is_key() }
    }
}

impl Touched {
    /// Whether it holds the text that was written, or a number or boolean that some reader takes that text for.
    fn means_the_same_as(&self, old: &Self) -> bool {
        let is_same_mode = self.is_file_mode && self.text.trim_start_matches('0') == old.text.trim_start_matches('0');
        let is_read_from_old = |value: &Value| {
            let readings = [Reader::Yaml12, Reader::Yaml11].map(|reader| reader.read(&old.text));
            readings.iter().chain(&old.reading).any(|reading| reading.same_as(value))
        };
        self.position == old.position
            && match &self.reading {
                None => self.is_left_to_hop,
                Some(Value::Str) => self.text == old.text || is_same_mode,
                Some(value) => is_same_mode || is_read_from_old(value),
            }
    }
}

impl Leaves {
    fn of(trial: Trial<'_>, side: Side, kept: &FxHashSet<SegmentIdentity>) -> Self {
        let mut leaves = Self::default();
        leaves.add_file(trial.file(side), &|offset| offset, (trial, side), kept);
        leaves
    }

    fn touched_by(&self, fix: usize) -> &[Touched] {
        self.touched.get(&fix).map_or(&[], Vec::as_slice)
    }

    /// `to_outer` turns an offset of `file` into one of the file that is fixed.
    fn add_file(
        &mut self,
        file: File<'_>,
        to_outer: &dyn Fn(usize) -> usize,
        (trial, side): (Trial<'_>, Side),
        kept: &FxHashSet<SegmentIdentity>,
    ) {
        engine::with_checked_segments(file, |segments| {
            let mut surroundings = Surroundings::of(file);
            for (index, segment) in file.source.segments().enumerate() {
                let Some(context) = segments.context(index).filter(|it| it.profile().is_yaml()) else { continue };
                if kept.contains(&identity(segment)) {
                    self.untouched.push(segment.id());
                    continue;
                }
                for leaf in segment.leaves() {
                    let own = leaf.span_with_tag();
                    let span = to_outer(own.start)..to_outer(own.end);
                    let changes = trial.changes_at(&span, side);
                    if changes.is_empty() || span.is_empty() {
                        self.untouched.push(FxBuildHasher.hash_one((Position::of(leaf), leaf.text())));
                    } else if let Some(embedded) = segments.embedded_in(leaf, file.source) {
                        let from_embedded = |offset: usize| to_outer(embedded.to_outer(leaf, offset));
                        self.add_file(embedded.file(file), &from_embedded, (trial, side), kept);
                    } else {
                        let touched = surroundings.describe(leaf, span, &context);
                        for same_fix in changes.chunk_by(|a, b| a.fix == b.fix) {
                            self.touched.entry(same_fix[0].fix).or_default().push(touched.clone());
                        }
                    }
                }
            }
        });
    }
}

/// What has to be known of a whole file to judge one of its scalars.
struct Surroundings<'a> {
    file: File<'a>,
    /// The nodes that an alias stands for.
    aliased: FxHashSet<NodeId>,
    /// How often each key stands in a mapping, for the mappings that were asked about.
    key_counts: FxHashMap<NodeId, FxHashMap<String, usize>>,
}

impl<'a> Surroundings<'a> {
    fn of(file: File<'a>) -> Self {
        let leaves =
            file.source.segments().filter(|segment| segment.text().contains('*')).flat_map(SegmentView::leaves);
        let aliased =
            leaves.filter(|leaf| leaf.kind() == Kind::Alias).filter_map(Node::resolved).map(Node::id).collect();
        Self { file, aliased, key_counts: FxHashMap::default() }
    }

    fn describe(&mut self, leaf: Node<'a>, span: Span, context: &Context) -> Touched {
        let position = Position::of(leaf);
        let mut walker = Walker::new(self.file, context);
        let place = walker.go_to(leaf);
        let node = leaf.resolved().unwrap_or(leaf);
        let scalar = Scalar::new(node, position.is_key, &place, &walker);
        // A template may print an alias that cannot be seen here.
        let is_repeated =
            |node: Node<'_>| self.aliased.contains(&node.id()) || (context.templated && node.anchor().is_some());
        let holds_patch = !self.file.usage().roles.is_empty() && engine::inline_patches::is_patch(leaf);
        Touched {
            span,
            position,
            text: node.text().into_owned(),
            reading: scalar.as_ref().filter(|_| !holds_patch).map(|scalar| scalar.reading().1),
            is_left_to_hop: holds_patch || (leaf.is_opaque() && context.profile().chart_part.is_some()),
            is_file_mode: walker.expectation(&place).is_some_and(|field| field.meaning == Meaning::FileMode),
            fit: scalar.as_ref().map_or(Fit::Holds, |scalar| fit(scalar, &place)),
            is_shared: leaf.ancestors().any(is_repeated) || context.consumer.is_passed_by_callers(walker.path()),
            is_repeated_key: position.is_key && !context.templated && self.is_repeated_key(leaf),
        }
    }

    fn is_repeated_key(&mut self, key: Node<'_>) -> bool {
        let Some(mapping) = key.parent() else { return false };
        let counts = self.key_counts.entry(mapping.id()).or_insert_with(|| {
            let mut counts: FxHashMap<String, usize> = FxHashMap::default();
            for key in mapping.children().filter_map(|child| child.key) {
                *counts.entry(key.text().into_owned()).or_default() += 1;
            }
            counts
        });
        counts.get(&*key.text()).is_some_and(|count| *count > 1)
    }
}
