//! Works out HCL's expressions, other than templates and calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use hcl_edit::expr::{BinaryOp, BinaryOperator, Conditional, Expression, ForExpr, Object, ObjectKey};
use hcl_edit::expr::{Traversal, TraversalOperator, UnaryOp, UnaryOperator};

use super::{Evaluator, Scope};
use crate::terraform::destination::{uses_of, yaml_file};
use crate::terraform::value::{Kind, Value};

/// This keeps nested expressions from taking the stack.
const MAX_DEPTH: usize = 128;

impl Evaluator<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expression, scope: &Scope<'_>) -> Value {
        if self.depth == MAX_DEPTH {
            self.found.unfollowed.push(scope.range(expression));
            return Value::default();
        }
        if !self.spend(1, || scope.range(expression)) {
            return Value::default();
        }
        self.depth += 1;
        let mut value = self.value_of(expression, scope);
        self.depth -= 1;
        value.written_at.get_or_insert_with(|| scope.range(expression));
        value
    }

    fn value_of(&mut self, expression: &Expression, scope: &Scope<'_>) -> Value {
        match expression {
            Expression::Null(_) => Kind::Null.into(),
            Expression::Bool(truth) => Kind::Bool(*truth.value()).into(),
            Expression::Number(_) => scope.text.get(scope.range(expression).span).map(number).unwrap_or_default(),
            Expression::String(content) => Value::string(content),
            Expression::StringTemplate(template) => self.quoted_template(template, scope),
            Expression::HeredocTemplate(heredoc) => self.heredoc(heredoc, scope.range(expression), scope),
            Expression::Array(items) => Value::list(items.iter().map(|item| self.evaluate(item, scope))),
            Expression::Object(object) => self.object(object, scope),
            Expression::Parenthesis(inner) => self.evaluate(inner.inner(), scope),
            Expression::Variable(name) => named(name.as_str(), scope).unwrap_or_default(),
            Expression::Traversal(traversal) => self.traversal(traversal, scope),
            Expression::Conditional(conditional) => self.conditional(conditional, scope),
            Expression::FuncCall(call) => self.call(call, scope.range(expression), scope),
            Expression::ForExpr(written) => self.for_expression(written, scope),
            Expression::BinaryOp(operation) => self.binary(operation, scope),
            Expression::UnaryOp(operation) => self.unary(operation, scope),
        }
    }

    /// One of these. If they are too many to follow, they are traced.
    pub(super) fn either(&mut self, values: Vec<Value>) -> Value {
        let choice = Value::either(values.iter().cloned());
        if choice.is_unknown() {
            values.iter().for_each(|value| self.trace(value));
        }
        choice
    }

    fn object(&mut self, object: &Object, scope: &Scope<'_>) -> Value {
        let (mut entries, mut is_open) = (BTreeMap::new(), false);
        for (key, value) in object.iter() {
            let key = match key {
                ObjectKey::Ident(name) => Value::string(name.as_str()),
                ObjectKey::Expression(key) => self.evaluate(key, scope),
            };
            let value = self.evaluate(value.expr(), scope);
            is_open |= !self.insert(&mut entries, &key, value);
        }
        self.note_destinations(&entries);
        Value::object(entries).open_if(is_open)
    }

    /// Returns whether the key is known. One that is not may still end in a file's name.
    fn insert(&mut self, entries: &mut BTreeMap<String, Value>, key: &Value, value: Value) -> bool {
        if let Some(key) = key.known_text() {
            entries.insert(key, value);
            return true;
        }
        self.trace(key);
        self.trace(&value);
        if let Some(file) = key.printed().and_then(|key| yaml_file(&key.content)) {
            self.found.texts.extend(uses_of(&value, &file));
        }
        false
    }

    fn traversal(&mut self, traversal: &Traversal, scope: &Scope<'_>) -> Value {
        let mut steps = traversal.operators.iter().map(|step| step.value()).peekable();
        let root = traversal.expr.as_variable().filter(|name| !scope.is_template && named(name, scope).is_none());
        let mut value = match (root.map(|name| name.as_str()), steps.peek()) {
            (Some(root), Some(TraversalOperator::GetAttr(name))) => {
                steps.next();
                self.module_value(root, name.as_str(), traversal, scope)
            }
            _ => self.evaluate(&traversal.expr, scope),
        };
        for step in steps {
            let key = match step {
                TraversalOperator::GetAttr(name) => Value::string(name.as_str()),
                TraversalOperator::LegacyIndex(index) => Value::string(&index.value().to_string()),
                TraversalOperator::Index(index) => self.evaluate(index, scope),
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => Value::default(),
            };
            value = self.index(&value, &key);
        }
        value
    }

    /// The value of `root.name`, with which a traversal begins.
    fn module_value(&mut self, root: &str, name: &str, traversal: &Traversal, scope: &Scope<'_>) -> Value {
        let mut address = format!("{root}.{name}");
        match root {
            // Paths count from the module's folder, as they do when Terraform runs there.
            "path" => Value::string("."),
            "local" | "var" => {
                self.found.dependents.entry(address.clone()).or_default().extend(self.item);
                self.named_value(&address, scope.range(traversal))
            }
            _ => {
                let argument = traversal.operators.iter().skip(1).find_map(|step| match step.value() {
                    TraversalOperator::GetAttr(argument) => Some(argument.as_str()),
                    _ => None,
                });
                address.extend(argument.map(|argument| format!(".{argument}")));
                self.found.resource_references.insert(address);
                Value::default()
            }
        }
    }

    /// The entry or item that a key or a number names.
    pub(super) fn index(&mut self, collection: &Value, key: &Value) -> Value {
        let known_key = key.known_text();
        self.trace(&known_key.as_deref().map_or_else(|| key.clone(), Value::string));
        let is_open_list = |value: &Value| matches!(value.kind, Kind::List { is_open: true, .. });
        // Any of its values may be the one that is taken.
        if self.tracer.is_some()
            && (known_key.is_none() || key.is_default || collection.alternatives().iter().any(is_open_list))
        {
            self.trace(collection);
        }
        let Some(known_key) = known_key else { return Value::default() };
        let found = collection.alternatives().iter().map(|alternative| alternative.get(&known_key)).collect();
        self.either(found).resting_on_default(key.is_default)
    }

    fn conditional(&mut self, conditional: &Conditional, scope: &Scope<'_>) -> Value {
        let condition = self.evaluate(&conditional.cond_expr, scope);
        self.trace(&condition);
        match condition.certain_truth() {
            Some(true) => self.evaluate(&conditional.true_expr, scope),
            Some(false) => self.evaluate(&conditional.false_expr, scope),
            None => {
                let branches = [&conditional.true_expr, &conditional.false_expr];
                let values = self.optionally(|evaluator| branches.map(|branch| evaluator.evaluate(branch, scope)));
                self.either(values.into())
            }
        }
    }

    fn unary(&mut self, operation: &UnaryOp, scope: &Scope<'_>) -> Value {
        let operand = self.evaluate(&operation.expr, scope);
        self.trace(&operand);
        match (operation.operator.value(), operand.truth()) {
            (UnaryOperator::Not, Some(truth)) => Value::from(Kind::Bool(!truth)).resting_on_default(operand.is_default),
            _ => Value::default(),
        }
    }

    fn binary(&mut self, operation: &BinaryOp, scope: &Scope<'_>) -> Value {
        let [left, right] = [&operation.lhs_expr, &operation.rhs_expr].map(|operand| self.evaluate(operand, scope));
        let truth = match operation.operator.value() {
            BinaryOperator::Eq => are_equal(&left, &right),
            BinaryOperator::NotEq => are_equal(&left, &right).map(|are_equal| !are_equal),
            BinaryOperator::And => left.truth().zip(right.truth()).map(|(left, right)| left && right),
            BinaryOperator::Or => left.truth().zip(right.truth()).map(|(left, right)| left || right),
            _ => None,
        };
        let result = Value::from(truth.map_or(Kind::Unknown, Kind::Bool))
            .resting_on_default(left.is_default || right.is_default);
        if result.certain_truth().is_none() {
            self.trace(&left);
            self.trace(&right);
        }
        result
    }

    fn for_expression(&mut self, written: &ForExpr, scope: &Scope<'_>) -> Value {
        let intro = &written.intro;
        let collection = self.evaluate(&intro.collection_expr, scope);
        self.trace_keys(&collection);
        let (mut items, mut entries) = (Vec::new(), BTreeMap::new());
        let mut is_open = collection.elements().is_none();
        for round in rounds(&collection) {
            if !self.spend(scope.names.len(), || scope.range(&intro.collection_expr)) {
                return Value::default();
            }
            let inner = scope.with(intro.key_var.as_ref().map(|name| name.as_str()), intro.value_var.as_str(), round);
            let condition = written.cond.as_ref().map_or(Kind::Bool(true).into(), |it| self.evaluate(&it.expr, &inner));
            self.trace(&condition);
            let value = match condition.certain_truth() {
                Some(false) => continue,
                Some(true) => self.evaluate(&written.value_expr, &inner),
                None => {
                    is_open = true;
                    self.optionally(|evaluator| evaluator.evaluate(&written.value_expr, &inner))
                }
            };
            if written.grouping {
                self.trace(&value);
            }
            match written.key_expr.as_ref().map(|key| self.evaluate(key, &inner)) {
                Some(key) => {
                    self.trace(&key);
                    is_open |= !self.insert(&mut entries, &key, value);
                }
                None => items.push(value),
            }
        }
        self.note_destinations(&entries);
        let result = match written.key_expr {
            None => Value::list(items),
            Some(_) if written.grouping => Value::default(),
            Some(_) => Value::object(entries),
        };
        result.open_if(is_open).resting_on_default(collection.is_default)
    }
}

/// The keys and values that a collection is known to have, or else one pair of unknown ones.
pub(super) fn rounds(collection: &Value) -> Vec<(Value, Value)> {
    if let Some(elements) = collection.elements() {
        return elements;
    }
    let closed = |value: Value| match &value.kind {
        Kind::Object { entries, .. } => value.part(&Kind::Object { entries: entries.clone(), is_open: false }.into()),
        Kind::List { items, .. } => value.part(&Kind::List { items: items.clone(), is_open: false }.into()),
        _ => value,
    };
    let known = collection.alternatives().into_iter().filter_map(|value| closed(value).elements()).flatten();
    let known: Vec<_> = known.collect();
    if known.is_empty() { vec![Default::default()] } else { known }
}

fn named(name: &str, scope: &Scope<'_>) -> Option<Value> {
    scope.names.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.clone())
}

/// Terraform prints a number without an exponent and without needless zeros. It has more digits than a float.
pub(super) fn number(written: &str) -> Value {
    let is_exact = written.bytes().filter(u8::is_ascii_digit).count() <= 15;
    let number = written.parse::<f64>().ok().filter(|number| is_exact && (*number == 0.0 || number.is_normal()));
    number.map(|number| Kind::Number(number.to_string()).into()).unwrap_or_default()
}

fn are_equal(left: &Value, right: &Value) -> Option<bool> {
    let known = |value: &Value| match value.kind {
        Kind::Null => Some((std::mem::discriminant(&value.kind), String::new())),
        _ => Some((std::mem::discriminant(&value.kind), value.known_text()?)),
    };
    match (&left.kind, &right.kind) {
        (Kind::List { .. } | Kind::Object { .. }, Kind::Null) => Some(false),
        _ => Some(known(left)? == known(right)?),
    }
}

/// A default as its declared type makes it. A blank one only asks the caller for a value, so it is unknown.
pub(super) fn as_declared(default: &Value, declared: &str) -> Value {
    let is_all_text = declared.trim_end_matches(')').ends_with("string") && !declared.contains(['{', '[']);
    let kind = match &default.kind {
        _ if default.is_blank() => Kind::Unknown,
        // A set has an order of its own, and an object type may add or drop attributes.
        Kind::List { items, .. } => Kind::List {
            items: items.iter().map(|item| as_declared(item, declared)).collect(),
            is_open: declared.contains("set("),
        },
        Kind::Object { entries, .. } => Kind::Object {
            entries: Arc::new(entries.iter().map(|(key, it)| (key.clone(), as_declared(it, declared))).collect()),
            is_open: declared.contains("object("),
        },
        Kind::Number(_) | Kind::Bool(_) if is_all_text => default.printed().map_or(Kind::Unknown, Kind::Text),
        Kind::Text(_) if declared == "number" => number(&default.known_text().unwrap_or_default()).kind,
        kind => kind.clone(),
    };
    Value { kind, ..default.clone() }
}
