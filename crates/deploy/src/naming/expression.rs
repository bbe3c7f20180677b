//! The `matchExpressions` of a selector.

use std::sync::Arc;

use yamlens_model::value::Value;

use super::address::Address;
use super::name::Written;

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub key: Written,
    pub operator: Operator,
    pub values: Vec<Written>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

impl Expression {
    /// `None` if it is malformed or a part of it is not known. Leaving it out only makes a selector match more.
    pub(crate) fn of(item: &Arc<Value>) -> Option<Self> {
        let operator = match item.text_at("operator")? {
            "In" => Operator::In,
            "NotIn" => Operator::NotIn,
            "Exists" => Operator::Exists,
            "DoesNotExist" => Operator::DoesNotExist,
            _ => return None,
        };
        let key = Written::whole(item.at("key")?);
        let values: Vec<Written> = item.items_at("values").iter().map(Written::whole).collect();
        let is_known = values.iter().chain([&key]).all(|written| written.name.known().is_some());
        let lacks_values = values.is_empty() && matches!(operator, Operator::In | Operator::NotIn);
        (is_known && !lacks_values).then_some(Self { key, operator, values })
    }

    /// Whether it holds for a target's labels, as far as those are known.
    pub fn may_hold_for(&self, target: &Address) -> bool {
        if target.labels.is_none() {
            return true;
        }
        let label = target.label(self.key.name.known().unwrap_or_default());
        match (self.operator, label) {
            (Operator::In, Some(label)) => self.values.iter().any(|value| value.name.fits(label)),
            (Operator::NotIn, Some(label)) => self.values.iter().all(|value| value.name != *label),
            (Operator::Exists, Some(_)) | (Operator::NotIn | Operator::DoesNotExist, None) => true,
            (Operator::DoesNotExist, Some(_)) | (Operator::In | Operator::Exists, None) => false,
        }
    }
}
