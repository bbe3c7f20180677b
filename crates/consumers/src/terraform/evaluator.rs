//! Works out a module's expressions, and notes the texts that it meets on the way.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use hcl_edit::Span as _;
use hcl_edit::expr::{BinaryOp, BinaryOperator, Conditional, Expression, ForExpr, Object, ObjectKey};
use hcl_edit::expr::{Traversal, TraversalOperator, UnaryOperator};
use hcl_edit::structure::{Block, Body};
use rustc_hash::FxHashMap;

use super::module::{Module, Parsed};
use super::outputs::{Outputs, yaml_file};
use super::value::{Kind, Site, Value};

/// How many locals and templates may stand on one another.
pub const MAX_REFERENCES: usize = 32;

/// These keep a module that multiplies its values from taking the stack, or more than a moment.
const MAX_DEPTH: usize = 128;
const MAX_STEPS: usize = 2_000_000;

/// The file that an expression is written in, and the names that a `for` or a template's arguments give it.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub path: &'a Arc<Path>,
    pub text: &'a str,
    /// The last of a name counts.
    pub names: Vec<(String, Value)>,
    /// A template file sees its arguments, and nothing of the module.
    pub is_template: bool,
}

impl<'a> Scope<'a> {
    pub(super) fn of<Tree>(file: &'a Parsed<Tree>) -> Self {
        Self { path: &file.path, text: &file.text, names: Vec::new(), is_template: false }
    }

    pub(super) fn site(&self, written: &impl hcl_edit::Span) -> Site {
        Site { file: self.path.clone(), span: written.span().unwrap_or_default() }
    }

    /// The scope in one round of a `for`.
    pub(super) fn with(&self, key_name: Option<&str>, value_name: &str, (key, value): (Value, Value)) -> Self {
        let mut inner = self.clone();
        inner.names.extend(key_name.map(|name| (name.into(), key)));
        inner.names.push((value_name.into(), value));
        inner
    }
}

/// `local.NAME` or `var.NAME`.
enum Definition<'a> {
    Local(&'a Parsed<Body>, &'a Expression),
    Variable(&'a Parsed<Body>, &'a Body),
    UnderWay,
    Done(Value),
}

pub(super) struct Evaluator<'a> {
    pub module: Module<'a>,
    pub outputs: Outputs,
    definitions: FxHashMap<String, Definition<'a>>,
    /// The locals and templates that are under way.
    pub references: usize,
    depth: usize,
    steps: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn run(module: Module<'_>) -> Outputs {
        let files = module.code();
        let (outputs, definitions) = Default::default();
        let mut evaluator = Evaluator { module, outputs, definitions, references: 0, depth: 0, steps: 0 };
        let blocks = || files.iter().flat_map(|file| file.tree.blocks().map(move |block| (&**file, block)));
        blocks().for_each(|(file, block)| evaluator.define(file, block));
        for (file, block) in blocks() {
            module.lookup.stop_if_cancelled();
            evaluator.top_block(block, &Scope::of(file));
        }
        evaluator.outputs.settle();
        evaluator.outputs
    }

    fn define(&mut self, file: &'a Parsed<Body>, block: &'a Block) {
        // An override file gives a name again. Which parts it replaces is not followed.
        let mut define = |name: String, definition| {
            let is_repeated = self.definitions.contains_key(&name);
            self.definitions.insert(name, if is_repeated { Definition::Done(Value::default()) } else { definition });
        };
        match (block.ident.as_str(), block.labels.as_slice()) {
            ("locals", []) => block.body.attributes().for_each(|local| {
                define(format!("local.{}", local.key.as_str()), Definition::Local(file, &local.value));
            }),
            ("variable", [name]) => define(format!("var.{}", name.as_str()), Definition::Variable(file, &block.body)),
            _ => {}
        }
    }

    fn top_block(&mut self, block: &Block, scope: &Scope<'_>) {
        match (block.ident.as_str(), block.labels.first()) {
            ("locals", _) => block.body.attributes().for_each(|local| {
                self.defined(&format!("local.{}", local.key.as_str()), scope.site(&local.key));
            }),
            ("variable", Some(name)) => drop(self.defined(&format!("var.{}", name.as_str()), scope.site(name))),
            _ => {
                let each = block.body.get_attribute("for_each").map(|each| self.evaluate(&each.value, scope));
                for (key, value) in rounds(&each.unwrap_or_default()) {
                    // What is gone through by number can only be a set, whose keys are its values.
                    let key = if matches!(key.kind, Kind::Number(_)) { value.clone() } else { key };
                    let each = Value::object([("key".into(), key), ("value".into(), value)].into(), false);
                    self.body(&block.body, &scope.with(None, "each", (Value::default(), each)));
                }
            }
        }
    }

    fn body(&mut self, body: &Body, scope: &Scope<'_>) {
        let arguments = body.attributes().filter(|it| !matches!(it.key.as_str(), "description" | "for_each"));
        let entries = arguments.map(|it| (it.key.as_str().into(), self.evaluate(&it.value, scope))).collect();
        self.outputs.add_entries(&entries, self.module);
        body.blocks().for_each(|block| self.body(&block.body, scope));
    }

    /// Counts some work, and tells whether it may be done.
    pub(super) fn spend(&mut self, steps: usize, site: impl FnOnce() -> Site) -> bool {
        let had_room = self.steps <= MAX_STEPS;
        self.steps = self.steps.saturating_add(steps);
        if had_room && self.steps > MAX_STEPS {
            self.outputs.unfollowed.push(site());
        }
        self.steps <= MAX_STEPS
    }

    pub(super) fn evaluate(&mut self, expression: &Expression, scope: &Scope<'_>) -> Value {
        if self.depth == MAX_DEPTH {
            self.outputs.unfollowed.push(scope.site(expression));
            return Value::default();
        }
        if !self.spend(1, || scope.site(expression)) {
            return Value::default();
        }
        self.depth += 1;
        let mut value = self.value_of(expression, scope);
        self.depth -= 1;
        value.written_at.get_or_insert_with(|| scope.site(expression));
        value
    }

    fn value_of(&mut self, expression: &Expression, scope: &Scope<'_>) -> Value {
        match expression {
            Expression::Null(_) => Kind::Null.into(),
            Expression::Bool(truth) => Kind::Bool(*truth.value()).into(),
            Expression::Number(_) => scope.text.get(scope.site(expression).span).map(number).unwrap_or_default(),
            Expression::String(content) => Value::string(content),
            Expression::StringTemplate(template) => self.quoted_template(template, scope),
            Expression::HeredocTemplate(heredoc) => self.heredoc(heredoc, scope.site(expression), scope),
            Expression::Array(items) => Value::list(items.iter().map(|item| self.evaluate(item, scope)), false),
            Expression::Object(object) => self.object(object, scope),
            Expression::Parenthesis(inner) => self.evaluate(inner.inner(), scope),
            Expression::Variable(name) => named(name.as_str(), scope).unwrap_or_default(),
            Expression::Traversal(traversal) => self.traversal(traversal, scope),
            Expression::Conditional(conditional) => self.conditional(conditional, scope),
            Expression::FuncCall(call) => self.call(call, scope.site(expression), scope),
            Expression::ForExpr(repeated) => self.repeated(repeated, scope),
            Expression::BinaryOp(operation) => self.binary(operation, scope),
            Expression::UnaryOp(operation) => {
                let operand = self.evaluate(&operation.expr, scope);
                let truth = operand.truth().filter(|_| *operation.operator.value() == UnaryOperator::Not);
                truth
                    .map(|truth| Value::from(Kind::Bool(!truth)).resting_on_default(operand.is_default))
                    .unwrap_or_default()
            }
        }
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
        self.outputs.add_entries(&entries, self.module);
        Value::object(entries, is_open)
    }

    /// Returns whether the key is known. One that is not may still end in a file's name.
    fn insert(&mut self, entries: &mut BTreeMap<String, Value>, key: &Value, value: Value) -> bool {
        if let Some(key) = key.known_text() {
            entries.insert(key, value);
            return true;
        }
        key.printed().and_then(|key| yaml_file(&key.content)).inspect(|file| self.outputs.add(&value, file));
        false
    }

    fn traversal(&mut self, traversal: &Traversal, scope: &Scope<'_>) -> Value {
        let mut steps = traversal.operators.iter().map(|step| step.value()).peekable();
        let root = traversal.expr.as_variable().filter(|name| !scope.is_template && named(name, scope).is_none());
        let mut value = match (root.map(|name| name.as_str()), steps.peek()) {
            (Some(root), Some(TraversalOperator::GetAttr(name))) => {
                steps.next();
                // Paths count from the module's folder, as they do when Terraform runs there.
                let is_folder = root == "path";
                let name = format!("{root}.{}", name.as_str());
                if is_folder { Value::string(".") } else { self.defined(&name, scope.site(traversal)) }
            }
            _ => self.evaluate(&traversal.expr, scope),
        };
        for step in steps {
            value = match step {
                TraversalOperator::GetAttr(name) => value.get(name.as_str()),
                TraversalOperator::LegacyIndex(index) => value.get(&index.value().to_string()),
                TraversalOperator::Index(index) => {
                    let index = self.evaluate(index, scope);
                    index
                        .known_text()
                        .map(|key| value.get(&key).resting_on_default(index.is_default))
                        .unwrap_or_default()
                }
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => Value::default(),
            };
        }
        value
    }

    /// The value of a local or a variable, which is worked out once.
    fn defined(&mut self, name: &str, reference: Site) -> Value {
        let Some(slot) = self.definitions.get_mut(name) else { return Value::default() };
        if let Definition::Done(value) = slot {
            return value.clone();
        }
        if matches!(slot, Definition::UnderWay) || self.references == MAX_REFERENCES {
            self.outputs.unfollowed.push(reference);
            return Value::default();
        }
        let definition = std::mem::replace(slot, Definition::UnderWay);
        self.references += 1;
        let value = match definition {
            Definition::Local(file, expression) => self.evaluate(expression, &Scope::of(file)),
            Definition::Variable(file, body) => self.default_of(body, &Scope::of(file)),
            Definition::UnderWay | Definition::Done(_) => Value::default(),
        };
        self.references -= 1;
        let value = value.by_way_of(&[name.into()]);
        self.definitions.insert(name.into(), Definition::Done(value.clone()));
        value
    }

    fn default_of(&mut self, variable: &Body, scope: &Scope<'_>) -> Value {
        let default = variable.get_attribute("default").map(|default| self.evaluate(&default.value, scope));
        let declared = variable.get_attribute("type").and_then(|it| scope.text.get(it.value.span()?));
        as_declared(&default.unwrap_or_default(), declared.unwrap_or_default()).resting_on_default(true)
    }

    fn conditional(&mut self, conditional: &Conditional, scope: &Scope<'_>) -> Value {
        let condition = self.evaluate(&conditional.cond_expr, scope);
        let branch = |truth: bool| if truth { &conditional.true_expr } else { &conditional.false_expr };
        match condition.truth() {
            Some(truth) if !condition.is_default => self.evaluate(branch(truth), scope),
            _ => Value::either([true, false].map(|truth| self.evaluate(branch(truth), scope))),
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
        Value::from(truth.map_or(Kind::Unknown, Kind::Bool)).resting_on_default(left.is_default || right.is_default)
    }

    fn repeated(&mut self, repeated: &ForExpr, scope: &Scope<'_>) -> Value {
        let intro = &repeated.intro;
        let collection = self.evaluate(&intro.collection_expr, scope);
        let (mut items, mut entries) = (Vec::new(), BTreeMap::new());
        let mut is_open = collection.elements().is_none();
        for round in rounds(&collection) {
            if !self.spend(scope.names.len(), || scope.site(&intro.collection_expr)) {
                return Value::default();
            }
            let inner = scope.with(intro.key_var.as_ref().map(|name| name.as_str()), intro.value_var.as_str(), round);
            if let Some(condition) = &repeated.cond {
                let condition = self.evaluate(&condition.expr, &inner);
                match condition.truth().filter(|_| !condition.is_default) {
                    Some(false) => continue,
                    Some(true) => {}
                    None => is_open = true,
                }
            }
            let value = self.evaluate(&repeated.value_expr, &inner);
            match repeated.key_expr.as_ref().map(|key| self.evaluate(key, &inner)) {
                Some(key) => is_open |= !self.insert(&mut entries, &key, value),
                None => items.push(value),
            }
        }
        self.outputs.add_entries(&entries, self.module);
        match (&repeated.key_expr, repeated.grouping) {
            (None, _) => Value::list(items, is_open).resting_on_default(collection.is_default),
            (Some(_), false) => Value::object(entries, is_open).resting_on_default(collection.is_default),
            (Some(_), true) => Value::default(),
        }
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
fn number(written: &str) -> Value {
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
fn as_declared(default: &Value, declared: &str) -> Value {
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
