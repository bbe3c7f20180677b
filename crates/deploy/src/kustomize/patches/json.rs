//! The operations of a JSON patch (RFC 6902).

use std::sync::Arc;

use yamlens_model::value::{Content, FileRange, Reason, Value};
use yamlens_syntax::has_placeholder;

use crate::edit::{self, written};
use crate::kustomize::output::rewritten;
use crate::rendered::{KustomizeFailure, ObjectId, WantedBy};

pub(super) struct Operation<'a> {
    pub action: Action<'a>,
    pub path: &'a Value,
}

pub(super) enum Action<'a> {
    Add(Arc<Value>),
    Replace(Arc<Value>),
    Test(Arc<Value>),
    Remove,
    Move { from: &'a Value },
    Copy { from: &'a Value },
}

pub(super) enum OperationError {
    Unknown(Reason),
    Invalid(FileRange, KustomizeFailure),
}

/// Why a path cannot be followed.
enum DeadEnd {
    /// The object lacks the step with this index.
    Missing(usize),
    Unknown(Reason),
}

impl<'a> Operation<'a> {
    pub(super) fn of(item: &'a Value) -> Result<Self, OperationError> {
        let field = |name| match item.at(name) {
            Some(value) => edit::reason(value).map_or(Ok(&**value), |reason| Err(OperationError::Unknown(reason))),
            None => Err(match edit::reason(item) {
                Some(reason) => OperationError::Unknown(reason),
                None => OperationError::Invalid(item.origin.range(), KustomizeFailure::MissingField(name)),
            }),
        };
        let invalid = |value: &Value, expected| {
            if has_placeholder(written(value)) {
                return OperationError::Unknown(Reason::Placeholder);
            }
            let failure = KustomizeFailure::InvalidValue { written: written(value).into(), expected };
            OperationError::Invalid(value.origin.range(), failure)
        };
        let pointer = |name| {
            let pointer = field(name)?;
            let is_sound = pointer.text().is_some_and(|text| text.is_empty() || text.contains('/'));
            if is_sound { Ok(pointer) } else { Err(invalid(pointer, "a path that starts with `/`")) }
        };
        let value = || item.get("value").map_or_else(|| Value::new(Content::Null, item.origin.clone()), rewritten);
        let name = field("op")?;
        let action = match written(name) {
            "add" => Action::Add(value()),
            "replace" => Action::Replace(value()),
            "test" => Action::Test(value()),
            "remove" => Action::Remove,
            "move" => Action::Move { from: pointer("from")? },
            "copy" => Action::Copy { from: pointer("from")? },
            _ => return Err(invalid(name, "`add`, `remove`, `replace`, `move`, `copy` or `test`")),
        };
        Ok(Self { action, path: pointer("path")? })
    }

    /// An operation that fails leaves the object as it was.
    pub(super) fn apply(&self, object: &mut Arc<Value>, id: &ObjectId) -> Result<(), (FileRange, KustomizeFailure)> {
        let steps = steps(self.path);
        let mut changed = object.clone();
        let (pointer, result) = match &self.action {
            Action::Add(value) => (self.path, put(&mut changed, &steps, self.placed(value.clone()), Mode::Insert)),
            Action::Replace(value) => (self.path, put(&mut changed, &steps, self.placed(value.clone()), Mode::Replace)),
            Action::Remove => (self.path, take(&mut changed, &steps).map(drop)),
            Action::Move { from } | Action::Copy { from } => {
                let value = match self.action {
                    Action::Move { .. } => take(&mut changed, &self::steps(from)),
                    _ => get(object, &self::steps(from)),
                };
                match value {
                    Ok(value) => (self.path, put(&mut changed, &steps, self.placed(value), Mode::Insert)),
                    Err(DeadEnd::Unknown(reason)) => {
                        (self.path, put(&mut changed, &steps, edit::unknown(reason, &from.origin), Mode::Insert))
                    }
                    Err(dead_end) => (*from, Err(dead_end)),
                }
            }
            Action::Test(expected) => match get(object, &steps) {
                Ok(found) if differ(&found, expected) => {
                    let failure = KustomizeFailure::FailedTest { object: id.clone(), path: written(self.path).into() };
                    return Err((self.path.origin.range(), failure));
                }
                other => (self.path, other.map(drop)),
            },
        };
        match result {
            Ok(()) => *object = changed,
            Err(DeadEnd::Unknown(_)) => {}
            Err(DeadEnd::Missing(step)) => {
                let path = written(pointer).split('/').take(step + 2).collect::<Vec<_>>().join("/");
                let failure = KustomizeFailure::NoPath { wanted_by: WantedBy::Patch, object: id.clone(), path };
                return Err((pointer.origin.range(), failure));
            }
        }
        Ok(())
    }

    /// The key of a value that an operation puts in is written in its path.
    pub(super) fn placed(&self, mut value: Arc<Value>) -> Arc<Value> {
        if value.origin.file == self.path.origin.file {
            Arc::make_mut(&mut value).origin.key = Some(self.path.origin.span.clone());
        }
        value
    }
}

/// Kustomize ignores what comes before the first `/`.
pub(super) fn steps(pointer: &Value) -> Vec<String> {
    written(pointer).split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect()
}

fn differ(a: &Value, b: &Value) -> bool {
    edit::reason_within(a).or(edit::reason_within(b)).is_none() && a.to_json() != b.to_json()
}

/// A negative index counts from the end.
fn position(step: &str, length: usize) -> Option<usize> {
    let index: isize = step.parse().ok()?;
    let index = if index < 0 { length.checked_add_signed(index)? } else { index.unsigned_abs() };
    (index < length).then_some(index)
}

/// The content of the list or mapping that has the last step.
fn holder<'a>(object: &'a mut Arc<Value>, steps: &[String]) -> Result<&'a mut Content, DeadEnd> {
    let mut value = object;
    for (number, step) in steps.iter().enumerate() {
        let content = &mut Arc::make_mut(value).content;
        let is_last = number + 1 == steps.len();
        if is_last && matches!(content, Content::List(_) | Content::Map(_)) {
            return Ok(content);
        }
        let child = match content {
            Content::Unknown(reason) => return Err(DeadEnd::Unknown(*reason)),
            Content::Map(entries) => entries.get_mut(step.as_str()),
            Content::List(items) => position(step, items.len()).map(|index| &mut items[index]),
            _ => None,
        };
        value = child.filter(|child| !edit::is_null(child)).ok_or(DeadEnd::Missing(number))?;
    }
    Err(DeadEnd::Missing(0))
}

/// A key that a mapping lacks reads as a null.
fn get(object: &Arc<Value>, steps: &[String]) -> Result<Arc<Value>, DeadEnd> {
    let Some(last) = steps.last() else { return Ok(object.clone()) };
    let null = || Value::new(Content::Null, object.origin.clone());
    let found = match holder(&mut object.clone(), steps)? {
        Content::Map(entries) => Some(entries.get(last.as_str()).cloned().unwrap_or_else(null)),
        Content::List(items) => position(last, items.len()).map(|index| items[index].clone()),
        _ => None,
    };
    found.ok_or(DeadEnd::Missing(steps.len() - 1))
}

fn take(object: &mut Arc<Value>, steps: &[String]) -> Result<Arc<Value>, DeadEnd> {
    let taken = match (holder(object, steps)?, steps.last()) {
        (Content::Map(entries), Some(last)) => entries.remove(last.as_str()),
        (Content::List(items), Some(last)) => position(last, items.len()).map(|index| items.remove(index)),
        _ => None,
    };
    taken.ok_or(DeadEnd::Missing(steps.len() - 1))
}

#[derive(PartialEq)]
enum Mode {
    Insert,
    /// In a mapping, Kustomize also replaces a key that is not there.
    Replace,
}

fn put(object: &mut Arc<Value>, steps: &[String], value: Arc<Value>, mode: Mode) -> Result<(), DeadEnd> {
    let Some(last) = steps.last() else {
        if mode == Mode::Insert || value.entries().is_none() {
            return Err(DeadEnd::Missing(0));
        }
        *object = value;
        return Ok(());
    };
    let missing = DeadEnd::Missing(steps.len() - 1);
    match holder(object, steps)? {
        Content::Map(entries) => {
            let new = entries.get(last.as_str()).map_or(value.clone(), |old| edit::replacing(value, old));
            entries.insert(last.as_str().into(), new);
        }
        Content::List(items) if mode == Mode::Replace => {
            let index = position(last, items.len()).ok_or(missing)?;
            items[index] = edit::replacing(value, &items[index]);
        }
        Content::List(items) if last == "-" => items.push(value),
        Content::List(items) => items.insert(position(last, items.len() + 1).ok_or(missing)?, value),
        _ => return Err(missing),
    }
    Ok(())
}
