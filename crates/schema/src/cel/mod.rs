//! The CEL rules of a custom resource's schema, from `x-kubernetes-validations`.
//!
//! [`Field::cel_rules`] gives the rules of one field, and [`CelRule::evaluate`] judges a value as the API server does
//! when the object is created. The `cel` crate parses and interprets, and `kube-cel` has Kubernetes' functions.

mod expression;
mod functions;
mod input;

use kube_cel::cel::{ExecutionError, Value};

use crate::constraints::CelRule;
use crate::model::Field;
use expression::Expression;
pub use input::{Content, Data};

/// A longer message is cut off.
const MAX_MESSAGE_LENGTH: usize = 400;

/// What a rule makes of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Evaluation {
    Holds,
    Breaks {
        /// The rule's own message, or else the rule.
        message: String,
        /// The names of the fields that the rule reads.
        names: Vec<String>,
    },
    /// It reads a value that is unknown, or one that the schema refuses for another reason.
    Skipped,
    Failed(CelFailure),
}

/// Why a rule could not be evaluated.
#[derive(Clone, Debug, PartialEq)]
pub enum CelFailure {
    /// It is malformed, or has syntax that the interpreter lacks.
    Unreadable,
    UnknownName(String),
    /// It reads a field that the value lacks.
    AbsentField(String),
    TooCostly,
    /// An operation refused its operands, or the result is no boolean.
    Other,
}

impl CelRule {
    /// Judges a value of `field`, with the schema's defaults filled in.
    pub fn evaluate(&self, value: &impl Data, field: &Field) -> Evaluation {
        let Some(expression) = Expression::parsed(&self.rule) else {
            return Evaluation::Failed(CelFailure::Unreadable);
        };
        match run(&expression, value, field) {
            Ok(None) => Evaluation::Skipped,
            Ok(Some(Value::Bool(true))) => Evaluation::Holds,
            Ok(Some(Value::Bool(false))) => {
                Evaluation::Breaks { message: self.message(value, field), names: expression.reads.names() }
            }
            Ok(Some(_)) => Evaluation::Failed(CelFailure::Other),
            Err(failure) => Evaluation::Failed(failure),
        }
    }

    fn message(&self, value: &impl Data, field: &Field) -> String {
        let expression = self.message_expression.as_deref().and_then(Expression::parsed);
        let message = match expression.map(|expression| run(&expression, value, field)) {
            Some(Ok(Some(Value::String(text)))) if !text.trim().is_empty() => text.to_string(),
            _ => self.message.clone().unwrap_or_else(|| format!("{} must hold", self.rule)),
        };
        let line = message.split_whitespace().collect::<Vec<_>>().join(" ");
        match line.char_indices().nth(MAX_MESSAGE_LENGTH) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line.trim_end_matches('.').to_owned(),
        }
    }
}

/// `None` if the expression reads something that is not known.
fn run(expression: &Expression, value: &impl Data, field: &Field) -> Result<Option<Value>, CelFailure> {
    let input = match input::read(value, field, &expression.reads) {
        Ok(input) => input,
        Err(input::Unread::Unknown) => return Ok(None),
        Err(input::Unread::TooLarge) => return Err(CelFailure::TooCostly),
    };
    match functions::execute(&expression.tree, input) {
        None => Err(CelFailure::TooCostly),
        Some(Ok(result)) => Ok(Some(result)),
        Some(Err(ExecutionError::UndeclaredReference(name))) => Err(CelFailure::UnknownName(name.to_string())),
        Some(Err(ExecutionError::NoSuchKey(name))) => Err(CelFailure::AbsentField(name.to_string())),
        Some(Err(_)) => Err(CelFailure::Other),
    }
}
