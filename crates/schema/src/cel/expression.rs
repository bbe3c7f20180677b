//! Parses an expression, notes which fields it reads, and makes it count its cost as it runs.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::{mem, thread};

use kube_cel::cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators};
use kube_cel::cel::parser::Parser;
use rustc_hash::FxHashMap;

use super::functions::{COUNT_RESULT, COUNT_STEP};

const MAX_LENGTH: usize = 16 * 1024;

/// The interpreter recurses, on the caller's stack.
const MAX_DEPTH: usize = 48;

/// How many parsed expressions are kept. Each edit to a CRD can make a new one.
const MAX_CACHED: usize = 4096;

/// The parser takes a dozen large frames for each bracket.
const PARSER_STACK_BYTES: usize = 64 << 20;

/// These can make a result that is much larger than their operands, and so can be chained to fill the memory.
const GROWING_FUNCTIONS: [&str; 6] = [operators::ADD, "replace", "join", "format", "split", "findAll"];

/// These look at a collection's size or at one child, or take only booleans.
const SHALLOW_FUNCTIONS: [&str; 11] = [
    "size",
    "hasValue",
    "type",
    operators::INDEX,
    operators::OPT_INDEX,
    operators::OPT_SELECT,
    operators::CONDITIONAL,
    operators::LOGICAL_AND,
    operators::LOGICAL_OR,
    operators::LOGICAL_NOT,
    operators::NOT_STRICTLY_FALSE,
];

pub(super) struct Expression {
    pub tree: IdedExpr,
    pub reads: Reads,
}

/// The parts of `self` that an expression can see, by the names of fields at any depth.
#[derive(Default)]
pub(super) struct Reads {
    pub selected: BTreeSet<String>,
    /// The fields that it compares as a whole, with all that is in them.
    pub compared: BTreeSet<String>,
    /// It compares something that is not simply a field.
    pub compares_anything: bool,
}

impl Reads {
    pub(super) fn names(&self) -> Vec<String> {
        self.selected.iter().cloned().collect()
    }
}

type Cache = FxHashMap<String, Option<Arc<Expression>>>;

impl Expression {
    /// `None` if it cannot be read. Parsing is slow, and CRDs repeat their rules, so the result is kept.
    pub(super) fn parsed(text: &str) -> Option<Arc<Self>> {
        static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
        let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = cache().get(text) {
            return known.clone();
        }
        let parsed = thread::scope(|scope| {
            let parser = thread::Builder::new().stack_size(PARSER_STACK_BYTES);
            parser.spawn_scoped(scope, || Self::parse(text)).ok()?.join().ok()?.map(Arc::new)
        });
        let mut cache = cache();
        if cache.len() == MAX_CACHED {
            cache.clear();
        }
        cache.insert(text.to_owned(), parsed.clone());
        parsed
    }

    fn parse(text: &str) -> Option<Self> {
        if text.len() > MAX_LENGTH {
            return None;
        }
        let mut tree = Parser::new().enable_optional_syntax(true).parse(text).ok()?;
        let mut reads = Reads::default();
        prepare(&mut tree, &mut reads, 0)?;
        Some(Self { tree, reads })
    }
}

/// `None` for what the interpreter would get wrong, or could not stop.
fn prepare(node: &mut IdedExpr, reads: &mut Reads, depth: usize) -> Option<()> {
    if depth == MAX_DEPTH {
        return None;
    }
    if let Expr::Call(call) = &node.expr {
        note_operands(call, reads);
    }
    if matches!(&node.expr, Expr::Select(select) if select.test && is_optional(&select.operand)) {
        return None;
    }
    for child in children(&mut node.expr)? {
        prepare(child, reads, depth + 1)?;
    }
    match &mut node.expr {
        Expr::Select(select) => {
            select.field = unescaped(&select.field);
            reads.selected.insert(select.field.clone());
            // The interpreter's own selection copies its result, and gives `false` on an optional value.
            if !select.test {
                let operand = mem::take(&mut *select.operand);
                *node = call(operators::INDEX, vec![operand, text_literal(&select.field)]);
            }
        }
        Expr::Call(called) if called.func_name == operators::OPT_SELECT => {
            let Expr::Literal(LiteralValue::String(field)) = &called.args.get(1)?.expr else { return None };
            let field = unescaped(field.inner());
            // Its optional selection fails on an absent field.
            called.func_name = operators::OPT_INDEX.into();
            called.args[1] = text_literal(&field);
            reads.selected.insert(field);
        }
        Expr::Call(called) if called.func_name == "range" => return None,
        Expr::Call(called) if GROWING_FUNCTIONS.contains(&called.func_name.as_str()) => {
            *node = call(COUNT_RESULT, vec![mem::take(node)]);
        }
        Expr::Comprehension(comprehension) => {
            comprehension.loop_cond = call(COUNT_STEP, vec![mem::take(&mut comprehension.loop_cond)]);
        }
        _ => {}
    }
    Some(())
}

fn children(expression: &mut Expr) -> Option<Vec<&mut IdedExpr>> {
    Some(match expression {
        Expr::Ident(_) | Expr::Literal(_) => Vec::new(),
        Expr::Select(select) => vec![&mut select.operand],
        Expr::Call(call) => call.target.as_deref_mut().into_iter().chain(&mut call.args).collect(),
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Comprehension(it) => {
            vec![&mut it.iter_range, &mut it.accu_init, &mut it.loop_cond, &mut it.loop_step, &mut it.result]
        }
        Expr::Map(map) => {
            let mut parts = Vec::new();
            for entry in &mut map.entries {
                let EntryExpr::MapEntry(entry) = &mut entry.expr else { return None };
                parts.extend([&mut entry.key, &mut entry.value]);
            }
            parts
        }
        Expr::Struct(_) | Expr::Unspecified => return None,
    })
}

/// Notes the operands whose whole content may decide a call's result.
fn note_operands(call: &CallExpr, reads: &mut Reads) {
    let operands = || call.target.as_deref().into_iter().chain(&call.args);
    let name = call.func_name.as_str();
    // What is compared with a literal is a scalar. A sum of lists only hands their items on.
    let is_with_literal = operands().any(|operand| matches!(operand.expr, Expr::Literal(_)));
    if SHALLOW_FUNCTIONS.contains(&name) || name == operators::ADD || is_with_literal {
        return;
    }
    for operand in operands() {
        match &operand.expr {
            Expr::Select(select) if select.test => {}
            Expr::Select(select) => _ = reads.compared.insert(unescaped(&select.field)),
            Expr::Call(inner) if inner.func_name == "size" => {}
            Expr::List(list) if list.elements.iter().all(|item| matches!(item.expr, Expr::Literal(_))) => {}
            _ => reads.compares_anything = true,
        }
    }
}

fn is_optional(node: &IdedExpr) -> bool {
    match &node.expr {
        Expr::Select(select) => is_optional(&select.operand),
        Expr::Call(call) if call.func_name == operators::INDEX => call.args.first().is_some_and(is_optional),
        Expr::Call(call) => [operators::OPT_SELECT, operators::OPT_INDEX].contains(&call.func_name.as_str()),
        _ => false,
    }
}

/// The field that a name in CEL stands for: `a__dash__b` is `a-b`, and `__namespace__` is `namespace`.
fn unescaped(name: &str) -> String {
    let parts = name.split("__").enumerate().map(|(position, part)| match (position % 2, part) {
        (1, "underscores") => "__",
        (1, "dot") => ".",
        (1, "dash") => "-",
        (1, "slash") => "/",
        _ => part,
    });
    parts.collect()
}

pub(super) fn call(function: &str, args: Vec<IdedExpr>) -> IdedExpr {
    IdedExpr { id: 0, expr: Expr::Call(CallExpr { func_name: function.into(), target: None, args }) }
}

pub(super) fn text_literal(text: &str) -> IdedExpr {
    IdedExpr { id: 0, expr: Expr::Literal(LiteralValue::String(text.into())) }
}
