//! How Helm reads a `--set name=value`.

use yamlens_readers::Value;
use yamlens_syntax::{Kind, Node};

pub struct Parameter<'a> {
    /// The way to the value. An item of a list has no key.
    pub keys: Vec<Option<String>>,
    pub node: Node<'a>,
    /// `None` for a list, and for what another tool fills in.
    pub value: Option<Value>,
}

impl<'a> Parameter<'a> {
    /// From an item with `name` and `value`.
    pub fn of(item: Node<'a>, is_text: bool) -> Option<Self> {
        let node = item.get("value").filter(|value| matches!(value.kind(), Kind::Scalar(_)))?;
        let keys = keys_of(&item.get_text("name")?);
        let text = node.text();
        let is_known = !node.is_opaque() && !text.contains(['$', '{']);
        Some(Self { keys, node, value: is_known.then(|| if is_text { Value::Str } else { typed(&text) }) })
    }
}

/// Unlike YAML, `--set` knows no fractions, and takes digits after a zero for text.
fn typed(text: &str) -> Value {
    match (text.to_ascii_lowercase().as_str(), text.parse::<i64>()) {
        ("true", _) => Value::Bool(true),
        ("false", _) => Value::Bool(false),
        ("null", _) => Value::Null,
        (_, Ok(number)) if text == "0" || !text.starts_with('0') => Value::Number(number as f64),
        _ => Value::Str,
    }
}

/// Splits a name such as `env[0].value` or `labels.example\.com/team`.
fn keys_of(name: &str) -> Vec<Option<String>> {
    let mut keys = vec![Some(String::new())];
    let mut characters = name.chars();
    while let Some(character) = characters.next() {
        match (character, keys.last_mut()) {
            ('.', _) => keys.push(Some(String::new())),
            ('[', _) => keys.push(None),
            ('\\', Some(Some(key))) => key.extend(characters.next()),
            (_, Some(Some(key))) => key.push(character),
            _ => {}
        }
    }
    keys
}
