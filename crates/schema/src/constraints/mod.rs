//! What a field asks of a value beyond its type.

mod cel_rule;
mod check;
mod merge;
mod pattern;

use serde_json::{Map, Value};

pub use cel_rule::CelRule;
pub use check::{Scalar, Verdict, Violation};
pub use pattern::Pattern;

/// What a field asks of a value beyond its type. But for `values`, each part applies to one type of value only.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Constraints {
    /// A scalar must be one of these, from `enum` or `const`. They say nothing of null, or of a collection.
    pub values: Option<Vec<Value>>,
    /// A string must match each of these.
    pub patterns: Vec<Pattern>,
    /// The name of a string's format, such as `duration`, `date-time` or `micro-time`.
    pub format: Option<String>,
    /// The characters in a string.
    pub length: Count,
    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
    pub multiple_of: Option<f64>,
    /// The items in a sequence.
    pub items: Count,
    pub unique_items: bool,
    /// The properties that together identify an item of a sequence.
    pub list_keys: Vec<String>,
    /// The keys in a mapping.
    pub keys: Count,
    /// The CEL rules that judge a new object.
    pub(crate) rules: Vec<CelRule>,
    /// In the catalogue: a much earlier release had the same `values` and `patterns`.
    pub is_stable: bool,
    /// Whether the schema asks more than this, as with `not` or a CEL rule.
    pub(crate) is_incomplete: bool,
}

/// One end of a range of numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub limit: f64,
    /// Whether the limit itself is outside the range.
    pub exclusive: bool,
}

/// How many of something there may be, with both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub min: usize,
    pub max: Option<usize>,
}

impl Count {
    pub fn contains(self, count: usize) -> bool {
        count >= self.min && self.max.is_none_or(|max| count <= max)
    }
}

impl Constraints {
    /// Reads the keywords of one schema object. One that is malformed asks nothing.
    pub(crate) fn read(keywords: &Map<String, Value>, pattern: &mut dyn FnMut(&str) -> Pattern) -> Self {
        let mut found = Self::default();
        for (keyword, value) in keywords {
            let count = || value.as_u64().and_then(|count| usize::try_from(count).ok());
            match keyword.as_str() {
                "const" => found.values = Some(vec![value.clone()]),
                "enum" if found.values.is_none() => {
                    found.values = value.as_array().filter(|values| !values.is_empty()).cloned();
                }
                "pattern" => found.patterns.extend(value.as_str().map(&mut *pattern)),
                "format" => found.format = value.as_str().filter(|name| is_format_of_strings(name)).map(str::to_owned),
                "minLength" => found.length.min = count().unwrap_or(0),
                "maxLength" => found.length.max = count(),
                "minimum" | "exclusiveMinimum" => {
                    found.minimum = bound(keywords, "minimum", "exclusiveMinimum", merge::higher_minimum);
                }
                "maximum" | "exclusiveMaximum" => {
                    found.maximum = bound(keywords, "maximum", "exclusiveMaximum", merge::lower_maximum);
                }
                "multipleOf" => found.multiple_of = value.as_f64().filter(|factor| *factor > 0.0),
                "minItems" => found.items.min = count().unwrap_or(0),
                "maxItems" => found.items.max = count(),
                "uniqueItems" => found.unique_items |= value == true,
                "x-kubernetes-list-type" => found.unique_items |= value == "set",
                "x-kubernetes-list-map-keys" => {
                    let names = value.as_array().into_iter().flatten().filter_map(Value::as_str);
                    found.list_keys = names.map(str::to_owned).collect();
                }
                "minProperties" => found.keys.min = count().unwrap_or(0),
                "maxProperties" => found.keys.max = count(),
                "not" | "$dynamicRef" | "$recursiveRef" => found.is_incomplete = true,
                "x-kubernetes-validations" => {
                    found.rules = CelRule::list(value);
                    found.rules.retain(|rule| !rule.is_about_changes());
                    found.is_incomplete |= !found.rules.is_empty();
                }
                "x-yamlens-stable" => found.is_stable = value == true,
                _ => {}
            }
        }
        found
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Draft 4 makes a bound exclusive with a flag beside it. Later drafts give the exclusive bound its own number.
fn bound(
    keywords: &Map<String, Value>,
    inclusive: &str,
    exclusive: &str,
    tighter: fn(Bound, Bound) -> Bound,
) -> Option<Bound> {
    let number = |keyword: &str| keywords.get(keyword).and_then(Value::as_f64);
    let is_flagged = keywords.get(exclusive).is_some_and(|flag| flag == true);
    let plain = number(inclusive).map(|limit| Bound { limit, exclusive: is_flagged });
    let strict = number(exclusive).map(|limit| Bound { limit, exclusive: true });
    plain.into_iter().chain(strict).reduce(tighter)
}

/// The other formats are those of numbers, ask nothing, or are told by the `Format` of its type.
fn is_format_of_strings(name: &str) -> bool {
    !matches!(name, "" | "int32" | "int64" | "float" | "double" | "byte" | "password" | "int-or-string")
}
