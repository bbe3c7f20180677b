//! Judges the keys of a mapping together, which tells the alternatives of a `oneOf` or an `anyOf` apart.

use super::field::Field;
use super::questions::{check_shape, join_verdicts};
use super::schema::{Operator, Schema};
use super::shape::{NodeId, Shape, Step};
use crate::constraints::{Scalar, Verdict};

/// Nested alternatives multiply the ways to complete a mapping.
const MAX_COMPLETIONS: usize = 16;

/// What a field makes of the keys of a mapping.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeySet<'a> {
    /// Nothing is certainly wrong with them.
    Fits,
    /// Each list has the keys that one alternative still needs, the shortest first. No other takes those that are there.
    Lacks(Vec<Vec<&'a str>>),
    /// Every alternative refuses one of the entries.
    Refused,
}

impl Field {
    /// `entries` has every key of a mapping, each with its value if that is a known scalar.
    pub fn key_set(&self, entries: &[(&str, Option<Scalar<'_>>)]) -> KeySet<'_> {
        let ask = |schema, shape| in_shape(schema, shape, entries);
        let join = |operator, each: Vec<_>| {
            let join = if operator == Operator::All { KeySet::and } else { KeySet::or };
            each.into_iter().reduce(join).unwrap_or(KeySet::Fits)
        };
        self.fold(&|accepts| accepts.mapping, &ask, &join).unwrap_or(KeySet::Fits)
    }
}

fn in_shape<'a>(schema: &Schema, shape: &'a Shape, entries: &[(&str, Option<Scalar<'_>>)]) -> KeySet<'a> {
    for (key, scalar) in entries {
        let child = schema.step_in_shape(shape, Step::Key(key));
        if child == NodeId::FORBIDDEN || scalar.is_some_and(|scalar| refuses(schema, child, scalar)) {
            return KeySet::Refused;
        }
    }
    let required = shape.required.iter().map(|name| &**name);
    let lacking: Vec<&str> = required.filter(|name| entries.iter().all(|(key, _)| key != name)).collect();
    if lacking.is_empty() { KeySet::Fits } else { KeySet::Lacks(vec![lacking]) }
}

fn refuses(schema: &Schema, node: NodeId, scalar: Scalar<'_>) -> bool {
    let ask = |schema: &Schema, shape: &Shape| check_shape(schema, shape, scalar);
    let verdict = schema.fold(node, &|accepts| scalar.fits(accepts), &ask, &join_verdicts);
    matches!(verdict, None | Some(Verdict::Breaks(_)))
}

impl<'a> KeySet<'a> {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Refused, _) | (_, Self::Refused) => Self::Refused,
            (Self::Fits, only) | (only, Self::Fits) => only,
            (Self::Lacks(left), Self::Lacks(right)) => Self::lacking(
                left.iter().flat_map(|one| right.iter().map(|other| [&one[..], other].concat())).collect(),
            ),
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fits, _) | (_, Self::Fits) => Self::Fits,
            (Self::Refused, only) | (only, Self::Refused) => only,
            (Self::Lacks(left), Self::Lacks(right)) => Self::lacking([left, right].concat()),
        }
    }

    fn lacking(mut completions: Vec<Vec<&'a str>>) -> Self {
        for keys in &mut completions {
            keys.sort_unstable();
            keys.dedup();
        }
        completions.sort_by(|left, right| (left.len(), left).cmp(&(right.len(), right)));
        completions.dedup();
        completions.truncate(MAX_COMPLETIONS);
        Self::Lacks(completions)
    }
}
