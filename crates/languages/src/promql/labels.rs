//! Tells which labels cannot be in the result of an expression, because an aggregation or a match drops them.

use promql_parser::parser::token::{T_BOTTOMK, T_COUNT_VALUES, T_LIMIT_RATIO, T_LIMITK, T_LOR, T_TOPK};
use promql_parser::parser::value::ValueType;
use promql_parser::parser::{BinaryExpr, Expr, LabelModifier, VectorMatchCardinality};

use super::{grammar, tokens};

/// Those of `labels` that no series in the result has. There are none if the expression has a mistake.
pub fn dropped_labels<'a>(expression: &str, labels: &[&'a str]) -> Vec<&'a str> {
    let tree = tokens::split(expression).ok().and_then(|tokens| grammar::tree(expression, &tokens));
    let Some(tree) = tree else { return Vec::new() };
    labels.iter().copied().filter(|label| !may_have(&tree, label)).collect()
}

fn may_have(expression: &Expr, label: &str) -> bool {
    let names_label = |argument: &Expr| matches!(argument, Expr::StringLiteral(literal) if literal.val == label);
    match expression {
        Expr::Aggregate(it) => match it.op.id() {
            // These pick whole series.
            T_TOPK | T_BOTTOMK | T_LIMITK | T_LIMIT_RATIO => may_have(&it.expr, label),
            T_COUNT_VALUES if it.param.as_deref().is_some_and(names_label) => true,
            _ => it.modifier.as_ref().is_some_and(|modifier| keeps(modifier, label)) && may_have(&it.expr, label),
        },
        Expr::Binary(it) => may_have_after_match(it, label),
        // `label_replace` and `label_join` name the label that they add.
        Expr::Call(it) => {
            it.func.name == "info"
                || it.args.args.iter().any(|argument| names_label(argument) || may_have(argument, label))
        }
        Expr::Paren(it) => may_have(&it.expr, label),
        Expr::Unary(it) => may_have(&it.expr, label),
        Expr::Subquery(it) => may_have(&it.expr, label),
        Expr::NumberLiteral(_) | Expr::StringLiteral(_) => false,
        Expr::VectorSelector(_) | Expr::MatrixSelector(_) | Expr::Extension(_) => true,
    }
}

fn may_have_after_match(binary: &BinaryExpr, label: &str) -> bool {
    let (left, right) = (|| may_have(&binary.lhs, label), || may_have(&binary.rhs, label));
    if binary.op.id() == T_LOR || binary.lhs.value_type() == ValueType::Scalar {
        return left() || right();
    }
    let Some(modifier) = &binary.modifier else { return left() };
    match &modifier.card {
        // `and` and `unless`
        VectorMatchCardinality::ManyToMany => left(),
        VectorMatchCardinality::ManyToOne(added) => added.labels.iter().any(|name| name == label) || left(),
        VectorMatchCardinality::OneToMany(added) => added.labels.iter().any(|name| name == label) || right(),
        VectorMatchCardinality::OneToOne => modifier.matching.as_ref().is_none_or(|it| keeps(it, label)) && left(),
    }
}

/// For `by`, `without`, `on` and `ignoring`.
fn keeps(modifier: &LabelModifier, label: &str) -> bool {
    let is_listed = modifier.labels().labels.iter().any(|name| name == label);
    is_listed == matches!(modifier, LabelModifier::Include(_))
}
