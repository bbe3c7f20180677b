//! `toToml` and `fromToml`.

use yamlens_gotemplate::{Children, Data, INT64, Runtime, Text, Value};
use yamlens_model::quoting::double_quoted;

use super::MAX_WRITTEN_LEVELS;

pub(super) fn to_toml<'a>(subject: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let mut text = String::new();
    if subject.is_map() {
        write_table(subject, &[], &mut text, runtime)?;
    } else {
        text = inline(subject, 0, runtime)?;
    }
    Some(Text::new(text))
}

fn write_table<'a>(table: &Value<'a>, path: &[String], text: &mut String, runtime: &mut Runtime<'a>) -> Option<()> {
    if path.len() == MAX_WRITTEN_LEVELS {
        return None;
    }
    let indent = "  ".repeat(path.len());
    let (plain, tables) = entries(table, runtime)?;
    for (name, value) in plain {
        *text += &format!("{indent}{} = {}\n", key(&name), inline(&value, 0, runtime)?);
    }
    for (name, value) in tables {
        let path = [path, &[key(&name)]].concat();
        runtime.spend_bytes(path.iter().map(String::len).sum())?;
        let (opening, closing) = if value.is_list() { ("[[", "]]") } else { ("[", "]") };
        let items = if value.is_list() { runtime.children(&value)? } else { vec![(name, value.clone())] };
        for (_, item) in items {
            if !text.is_empty() && (value.is_list() || path.len() == 1) {
                text.push('\n');
            }
            *text += &format!("{indent}{opening}{}{closing}\n", path.join("."));
            write_table(&item, &path, text, runtime)?;
        }
    }
    Some(())
}

/// The entries that are not nil: first the plain ones, and then the tables and lists of tables.
fn entries<'a>(table: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<(Children<'a>, Children<'a>)> {
    let entries = runtime.children(table)?.into_iter().filter(|(_, value)| !value.is_nil());
    Some(entries.partition(|(_, value)| {
        let items = if value.is_list() { runtime.children(value).unwrap_or_default() } else { Vec::new() };
        !value.is_map() && (items.is_empty() || !items.iter().all(|(_, item)| item.is_map()))
    }))
}

fn inline<'a>(value: &Value<'a>, depth: usize, runtime: &mut Runtime<'a>) -> Option<String> {
    let text = match &value.data {
        Data::Bool(_) | Data::Int(_) => value.printed().string,
        Data::Float(_) => {
            let text = value.printed().string;
            if text.contains(['.', 'e']) { text } else { text + ".0" }
        }
        Data::Text(_) => double_quoted(value.as_str()?),
        _ if depth == MAX_WRITTEN_LEVELS => return None,
        _ if value.is_list() => {
            let items = runtime.children(value)?.into_iter().map(|(_, item)| inline(&item, depth + 1, runtime));
            format!("[{}]", items.collect::<Option<Vec<_>>>()?.join(", "))
        }
        _ => {
            let (plain, tables) = entries(value, runtime)?;
            let entries = plain.iter().chain(&tables);
            let written =
                entries.map(|(name, it)| Some(format!("{} = {}", key(name), inline(it, depth + 1, runtime)?)));
            format!("{{{}}}", written.collect::<Option<Vec<_>>>()?.join(", "))
        }
    };
    runtime.spend_bytes(text.len())?;
    Some(text)
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if is_bare { name.into() } else { double_quoted(name) }
}

pub(super) fn from_toml<'a>(text: &str, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    Some(from_toml_value(toml::Value::Table(text.parse().ok()?), runtime))
}

fn from_toml_value<'a>(value: toml::Value, runtime: &mut Runtime<'a>) -> Value<'a> {
    match value {
        toml::Value::String(text) => Text::new(text).into(),
        toml::Value::Integer(number) => Value::from(Data::Int(number)).typed(INT64),
        toml::Value::Float(number) => Data::Float(number).into(),
        toml::Value::Boolean(truth) => Data::Bool(truth).into(),
        toml::Value::Datetime(_) => Value::UNKNOWN,
        toml::Value::Array(items) => {
            let items: Vec<_> = items.into_iter().map(|item| from_toml_value(item, runtime)).collect();
            runtime.new_list(items)
        }
        toml::Value::Table(entries) => {
            let entries = entries.into_iter().map(|(name, it)| (name.into(), from_toml_value(it, runtime))).collect();
            runtime.new_map(entries)
        }
    }
}
