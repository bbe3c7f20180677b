//! Runs an expression with Kubernetes' functions, and stops it when it has cost too much.

use std::cell::Cell;
use std::sync::{Arc, LazyLock};

use kube_cel::KubeCelExt;
use kube_cel::cel::common::ast::IdedExpr;
use kube_cel::cel::extractors::This;
use kube_cel::cel::{Context, ExecutionError, ResolveResult, Value};

use super::expression::{call, text_literal};
use crate::constraints::Pattern;

/// Stands around the condition of each loop. No rule can spell a name with `@`.
pub(super) const COUNT_STEP: &str = "@count_step";
/// Stands around each call that can make a large result.
pub(super) const COUNT_RESULT: &str = "@count_result";

/// One step of a loop may copy all of `self`, and so costs its size.
const MAX_COST: usize = 5_000_000;
const MIN_STEP_COST: usize = 250;
const MAX_RESULT_SIZE: usize = 10_000;

const TYPE_NAMES: [&str; 9] = ["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type"];

thread_local! {
    /// What the running expression may still spend. `None` once it has overspent.
    static BUDGET: Cell<Option<usize>> = const { Cell::new(None) };
    static STEP_COST: Cell<usize> = const { Cell::new(0) };
}

static FUNCTIONS: LazyLock<Context<'static>> = LazyLock::new(|| {
    let mut context = Context::default().with_all();
    context.add_function(COUNT_STEP, count_step);
    context.add_function(COUNT_RESULT, count_result);
    // The interpreter lacks these, or departs from Go's.
    context.add_function("size", size);
    context.add_function("matches", matches);
    context.add_function("type", type_of);
    for name in TYPE_NAMES {
        context.add_variable_from_value(name, name);
    }
    context
});

/// `None` if it costs too much.
pub(super) fn execute(tree: &IdedExpr, input: Value) -> Option<ResolveResult> {
    BUDGET.set(Some(MAX_COST));
    STEP_COST.set(weight(&input).max(MIN_STEP_COST));
    let mut scope = FUNCTIONS.new_inner_scope();
    scope.add_variable_from_value("self", input);
    let result = scope.resolve(tree);
    // `||` and `&&` can swallow the error that stopped a loop.
    BUDGET.get().map(|_| result)
}

/// What a function such as `duration` makes of a text.
pub(super) fn converted(function: &str, text: &str) -> Option<Value> {
    FUNCTIONS.resolve(&call(function, vec![text_literal(text)])).ok()
}

/// The number of values in it, with a long text counting as several.
fn weight(value: &Value) -> usize {
    match value {
        Value::List(items) => 1 + items.iter().map(weight).sum::<usize>(),
        Value::Map(entries) => 1 + entries.map.values().map(weight).sum::<usize>(),
        Value::String(text) => 1 + text.len() / 4,
        Value::Bytes(bytes) => 1 + bytes.len() / 4,
        _ => 1,
    }
}

fn spend(cost: usize, result: Value) -> ResolveResult {
    BUDGET.set(BUDGET.get().and_then(|budget| budget.checked_sub(cost)));
    match BUDGET.get() {
        Some(_) => Ok(result),
        None => Err(ExecutionError::function_error(COUNT_STEP, "the budget is spent")),
    }
}

fn count_step(condition: Value) -> ResolveResult {
    spend(STEP_COST.get(), condition)
}

fn count_result(result: Value) -> ResolveResult {
    let cost = weight(&result);
    spend(if cost > MAX_RESULT_SIZE { usize::MAX } else { cost }, result)
}

fn size(This(value): This<Value>) -> Result<i64, ExecutionError> {
    let size = match &value {
        Value::String(text) => text.chars().count(),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(items) => items.len(),
        Value::Map(entries) => entries.map.len(),
        _ => return Err(ExecutionError::NoSuchOverload),
    };
    Ok(size as i64)
}

/// In Go, as in a schema's `pattern`, `\w` and `\d` are ASCII.
fn matches(This(text): This<Arc<String>>, pattern: Arc<String>) -> Result<bool, ExecutionError> {
    Pattern::new(&pattern).matches(&text).ok_or(ExecutionError::NoSuchOverload)
}

fn type_of(value: Value) -> ResolveResult {
    let name = match value {
        Value::Int(_) => "int",
        Value::UInt(_) => "uint",
        Value::Float(_) => "double",
        Value::Bool(_) => "bool",
        Value::String(_) => "string",
        Value::Bytes(_) => "bytes",
        Value::List(_) => "list",
        Value::Map(_) => "map",
        Value::Null => "null_type",
        _ => return Err(ExecutionError::NoSuchOverload),
    };
    Ok(name.into())
}
