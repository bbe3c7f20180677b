//! Tells which objects a patch's `target`, or a replacement's `select`, is for.

use std::sync::Arc;

use regex_lite::Regex;
use yamlens_model::value::{FileRange, Reason, Value};
use yamlens_syntax::has_placeholder;

use super::fields::Fields;
use super::resources::{Resource, Resources};
use crate::edit::{self, written};
use crate::rendered::{KustomizeFailure, ObjectId};

pub(super) struct Selector {
    group: Pattern,
    version: Pattern,
    kind: Pattern,
    name: Pattern,
    namespace: Pattern,
    labels: Vec<Requirement>,
    annotations: Vec<Requirement>,
}

pub(super) enum SelectorError {
    Unknown(Reason),
    Invalid(FileRange, KustomizeFailure),
}

impl Selector {
    pub(super) fn of(target: &Value) -> Result<Self, SelectorError> {
        if let Some(reason) = edit::reason_within(target) {
            return Err(SelectorError::Unknown(reason));
        }
        let invalid = |field: &str, expected| {
            let value = target.field(field).map_or(target, |value| &**value);
            if has_placeholder(written(value)) {
                return SelectorError::Unknown(Reason::Placeholder);
            }
            let failure = KustomizeFailure::InvalidValue { written: written(value).into(), expected };
            SelectorError::Invalid(value.origin.range(), failure)
        };
        let pattern =
            |field| Pattern::of(target.text_field(field)).ok_or_else(|| invalid(field, "a regular expression"));
        let terms = |field| requirements(target.text_field(field)).ok_or_else(|| invalid(field, "a label selector"));
        Ok(Self {
            group: pattern("group")?,
            version: pattern("version")?,
            kind: pattern("kind")?,
            name: pattern("name")?,
            namespace: pattern("namespace")?,
            labels: terms("labelSelector")?,
            annotations: terms("annotationSelector")?,
        })
    }

    /// Those that may fit by their name, in order.
    pub(super) fn candidates<'a>(&self, resources: &'a Resources) -> Vec<(usize, &'a Resource)> {
        match &self.name {
            Pattern::Literal(name) => resources.named(name).collect(),
            _ => resources.iter().collect(),
        }
    }

    /// A patch finds an object by its first name and namespace, and by its present ones.
    pub(super) fn selects_for_patch(&self, resource: &Resource) -> bool {
        let ids = [resource.first_id(), &resource.id];
        self.fits_type(&resource.id)
            && ids.iter().any(|id| self.name.fits(&id.name))
            && ids.iter().any(|id| self.namespace.fits(id.effective_namespace()))
            && self.fits_metadata(resource)
    }

    /// A replacement finds it by any identity that it has had.
    pub(super) fn fits_any_id(&self, resource: &Resource) -> bool {
        resource.ids().any(|id| self.fits_type(id) && self.name.fits(&id.name) && self.namespace.fits(&id.namespace))
    }

    pub(super) fn fits_type(&self, id: &ObjectId) -> bool {
        self.kind.fits(&id.kind) && self.group.fits(id.group()) && self.version.fits(id.version())
    }

    pub(super) fn fits_metadata(&self, resource: &Resource) -> bool {
        self.labels.iter().all(|term| term.is_met(resource.value.at("metadata/labels")))
            && self.annotations.iter().all(|term| term.is_met(resource.value.at("metadata/annotations")))
    }

    pub(super) fn asks_for_metadata(&self) -> bool {
        !self.labels.is_empty() || !self.annotations.is_empty()
    }

    pub(super) fn asks_for_id(&self) -> bool {
        let patterns = [&self.group, &self.version, &self.kind, &self.name, &self.namespace];
        patterns.iter().any(|pattern| !matches!(pattern, Pattern::Any))
    }
}

/// A regular expression that must match a whole text.
pub(super) enum Pattern {
    Any,
    Literal(String),
    Regex(Regex),
}

impl Pattern {
    /// `None` if it is not valid.
    pub(super) fn of(text: &str) -> Option<Self> {
        if text.is_empty() {
            return Some(Self::Any);
        }
        if text.chars().all(|c| c.is_alphanumeric() || "-_:/".contains(c)) {
            return Some(Self::Literal(text.into()));
        }
        go_regex(&format!("^(?:{text})$")).map(Self::Regex)
    }

    pub(super) fn fits(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Literal(wanted) => wanted == text,
            Self::Regex(regex) => regex.is_match(text),
        }
    }
}

/// Go takes a brace that opens no count for itself, as in `${NAME}`.
pub(super) fn go_regex(pattern: &str) -> Option<Regex> {
    Regex::new(pattern).or_else(|_| Regex::new(&pattern.replace('{', "\\{").replace('}', "\\}"))).ok()
}

/// One term of a label selector, such as `tier!=web`, `!tier` or `tier in (web, api)`.
struct Requirement {
    key: String,
    test: Test,
    is_negated: bool,
}

enum Test {
    Exists,
    In(Vec<String>),
    Above(i64),
    Below(i64),
}

/// `None` if the selector is not valid.
fn requirements(selector: &str) -> Option<Vec<Requirement>> {
    if selector.trim().is_empty() {
        return Some(Vec::new());
    }
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    selector.split(is_separator).map(|term| Requirement::parse(term.trim())).collect()
}

impl Requirement {
    fn parse(term: &str) -> Option<Self> {
        let is_word = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let (is_absence, term) = term.strip_prefix('!').map_or((false, term), |rest| (true, rest.trim()));
        let (key, rest) = term.split_at(term.find(|c| !is_word(c) && c != '/').unwrap_or(term.len()));
        let rest = rest.trim();
        let operator = ["!=", "==", "=", "notin", "in", ">", "<", ""].into_iter().find(|it| rest.starts_with(it))?;
        let operand = rest[operator.len()..].trim();
        let test = match operator {
            "" if operand.is_empty() => Test::Exists,
            "!=" | "==" | "=" => Test::In(vec![operand.into()]),
            "in" | "notin" => {
                let listed = operand.strip_prefix('(')?.strip_suffix(')')?;
                Test::In(listed.split(',').map(|value| value.trim().into()).collect())
            }
            ">" => Test::Above(operand.parse().ok()?),
            "<" => Test::Below(operand.parse().ok()?),
            _ => return None,
        };
        let has_bad_value = matches!(&test, Test::In(values) if values.iter().any(|it| !it.chars().all(is_word)));
        if key.is_empty() || has_bad_value || (is_absence && !operator.is_empty()) {
            return None;
        }
        Some(Self { key: key.into(), test, is_negated: is_absence || matches!(operator, "!=" | "notin") })
    }

    fn is_met(&self, labels: Option<&Arc<Value>>) -> bool {
        let holds = labels.and_then(|labels| labels.get(&self.key)).is_some_and(|value| match &self.test {
            Test::Exists => true,
            Test::In(values) => values.iter().any(|listed| listed == written(value)),
            Test::Above(limit) => written(value).parse().is_ok_and(|number: i64| number > *limit),
            Test::Below(limit) => written(value).parse().is_ok_and(|number: i64| number < *limit),
        });
        holds != self.is_negated
    }
}
