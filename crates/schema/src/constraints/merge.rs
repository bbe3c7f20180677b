//! Joins the constraints of several schemas that apply to one value.

use serde_json::Value;

use super::{Bound, Constraints, Count};

impl Constraints {
    /// What a value satisfies if it satisfies both.
    pub(crate) fn and(mut self, other: Self) -> Self {
        extend_without_repeats(&mut self.patterns, other.patterns);
        extend_without_repeats(&mut self.rules, other.rules);
        Self {
            values: tighter(self.values, other.values, |mut values, others| {
                values.retain(|value| others.iter().any(|other| are_equal(value, other)));
                values
            }),
            patterns: self.patterns,
            format: self.format.or(other.format),
            length: self.length.and(other.length),
            minimum: tighter(self.minimum, other.minimum, higher_minimum),
            maximum: tighter(self.maximum, other.maximum, lower_maximum),
            multiple_of: self.multiple_of.or(other.multiple_of),
            items: self.items.and(other.items),
            unique_items: self.unique_items || other.unique_items,
            list_keys: if self.list_keys.is_empty() { other.list_keys } else { self.list_keys },
            keys: self.keys.and(other.keys),
            rules: self.rules,
            is_stable: self.is_stable || other.is_stable,
            is_incomplete: self.is_incomplete || other.is_incomplete,
        }
    }

    /// What a value satisfies if it satisfies either.
    pub(crate) fn or(mut self, other: Self) -> Self {
        self.patterns.retain(|pattern| other.patterns.contains(pattern));
        self.rules.retain(|rule| other.rules.contains(rule));
        Self {
            values: self.values.zip(other.values).map(|(mut values, others)| {
                extend_without_repeats(&mut values, others);
                values
            }),
            patterns: self.patterns,
            format: self.format.filter(|format| other.format.as_ref() == Some(format)),
            length: self.length.or(other.length),
            minimum: looser(self.minimum, other.minimum, higher_minimum),
            maximum: looser(self.maximum, other.maximum, lower_maximum),
            multiple_of: self.multiple_of.filter(|factor| other.multiple_of == Some(*factor)),
            items: self.items.or(other.items),
            unique_items: self.unique_items && other.unique_items,
            list_keys: if self.list_keys == other.list_keys { self.list_keys } else { Vec::new() },
            keys: self.keys.or(other.keys),
            rules: self.rules,
            is_stable: self.is_stable && other.is_stable,
            is_incomplete: self.is_incomplete || other.is_incomplete,
        }
    }
}

impl Count {
    fn and(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: tighter(self.max, other.max, usize::min) }
    }

    fn or(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.zip(other.max).map(|(left, right)| left.max(right)) }
    }
}

pub(super) fn higher_minimum(left: Bound, right: Bound) -> Bound {
    if left.limit > right.limit || (left.limit == right.limit && left.exclusive) { left } else { right }
}

pub(super) fn lower_maximum(left: Bound, right: Bound) -> Bound {
    if left.limit < right.limit || (left.limit == right.limit && left.exclusive) { left } else { right }
}

/// A limit that is absent allows everything, so the other one is the tighter.
fn tighter<T>(left: Option<T>, right: Option<T>, choose: fn(T, T) -> T) -> Option<T> {
    left.into_iter().chain(right).reduce(choose)
}

fn looser(left: Option<Bound>, right: Option<Bound>, tighter: fn(Bound, Bound) -> Bound) -> Option<Bound> {
    let (left, right) = left.zip(right)?;
    Some(if tighter(left, right) == left { right } else { left })
}

/// JSON Schema holds `1` and `1.0` to be one value.
fn are_equal(left: &Value, right: &Value) -> bool {
    left == right || (left.is_number() && left.as_f64() == right.as_f64())
}

pub(super) fn extend_without_repeats<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
