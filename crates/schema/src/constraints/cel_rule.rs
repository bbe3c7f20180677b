//! A CEL rule as a schema states it. The module `cel` evaluates it.

use serde_json::Value as Json;

/// One item of `x-kubernetes-validations`.
#[derive(Clone, Debug, PartialEq)]
pub struct CelRule {
    pub(crate) rule: String,
    pub(crate) message: Option<String>,
    pub(crate) message_expression: Option<String>,
    field_path: Option<String>,
}

impl CelRule {
    /// Reads the value of `x-kubernetes-validations`.
    pub(crate) fn list(validations: &Json) -> Vec<Self> {
        let read = |item: &Json| {
            let text = |key: &str| item[key].as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
            Some(Self {
                rule: text("rule")?,
                message: text("message"),
                message_expression: text("messageExpression"),
                field_path: text("fieldPath"),
            })
        };
        validations.as_array().into_iter().flatten().filter_map(read).collect()
    }

    /// Whether it judges a change to an object, and not what a manifest says.
    pub(crate) fn is_about_changes(&self) -> bool {
        self.rule.contains("oldSelf")
    }

    /// The keys from the judged value down to the one that the rule blames: `.a['b.c']` is `a` and `b.c`.
    pub fn blamed_keys(&self) -> Vec<&str> {
        let mut keys = Vec::new();
        let mut rest = self.field_path.as_deref().unwrap_or_default();
        loop {
            let (key, after) = if let Some(quoted) = rest.strip_prefix("['") {
                quoted.split_once("']").unwrap_or((quoted, ""))
            } else if let Some(plain) = rest.strip_prefix('.') {
                plain.split_at(plain.find(['.', '[']).unwrap_or(plain.len()))
            } else {
                return keys;
            };
            keys.push(key);
            rest = after;
        }
    }
}
