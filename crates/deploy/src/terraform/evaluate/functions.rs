//! The functions through which YAML commonly passes. The result of any other is unknown.

use std::collections::BTreeMap;
use std::sync::Arc;

use hcl_edit::expr::FuncCall;
use yamlens_model::value::FileRange;

use super::encoding::{self, Notation};
use super::{Evaluator, Scope};
use crate::terraform::text::{Encoding, Form, Interpolation, Text};
use crate::terraform::value::{Kind, Value};

const MAX_INDENT: usize = 1024;

/// A copied item takes memory as well as time, since it has a route of its own.
const STEPS_PER_COPY: usize = 16;

/// These hand on their arguments, or parts of them, without looking at any text.
#[rustfmt::skip]
const CARRIERS: [&str; 14] = [
    "sensitive", "nonsensitive", "base64encode", "base64gzip", "trimspace", "chomp", "tolist", "tomap", "concat", "compact",
    "flatten", "merge", "try", "coalesce",
];

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &FuncCall, range: FileRange, scope: &Scope<'_>) -> Value {
        let name = call.name.name.as_str();
        let evaluate_all = |evaluator: &mut Self| call.args.iter().map(|it| evaluator.evaluate(it, scope)).collect();
        let arguments: Vec<Value> =
            if matches!(name, "try" | "can") { self.optionally(evaluate_all) } else { evaluate_all(self) };
        if !self.spend(arguments.iter().map(size).sum(), || range.clone()) {
            return Value::default();
        }
        let is_followed = !call.args.expand_final() && call.name.namespace.is_empty();
        let result = match (name, arguments.as_slice()) {
            _ if !is_followed => None,
            ("yamldecode", [text]) => return self.decode(text, &range),
            ("templatefile", [path, names]) => {
                self.trace(path);
                if path.alternatives().iter().any(|path| path.known_text().is_none()) {
                    self.trace(names);
                }
                return self.for_each_file(path, |evaluator, file| evaluator.fill_file(file, names, &range));
            }
            ("lookup", [object, key, fallback @ ..]) => return self.look_up(object, key, fallback),
            ("yamlencode", [value]) => {
                let argument = call.args.get(0).map(|argument| scope.range(argument).span).unwrap_or_default();
                let mut text = encoding::encode(value, Notation::Yaml);
                self.spend(text.content.len() / 8, || range.clone());
                let encoding = Encoding { call: range, argument, value: value.clone() };
                text.encodings.push((0..text.content.len(), Arc::new(encoding)));
                Some(text.into())
            }
            _ => self.result_of(name, &arguments, &range),
        };
        let result = result.unwrap_or_default();
        let has_choice = arguments.iter().any(|argument| matches!(argument.kind, Kind::Either(_)));
        let may_lose_values =
            result.is_unknown() || (has_choice && matches!(name, "merge" | "flatten" | "trimspace" | "chomp"));
        if may_lose_values || !CARRIERS.contains(&name) {
            arguments.iter().for_each(|argument| self.trace(argument));
        }
        result
    }

    fn result_of(&mut self, name: &str, arguments: &[Value], range: &FileRange) -> Option<Value> {
        match (name, arguments) {
            ("jsonencode", [value]) => {
                let text = encoding::encode(value, Notation::Json);
                self.spend(text.content.len() / 8, || range.clone());
                Some(text.into())
            }
            ("file", [path]) => Some(self.for_each_file(path, |evaluator, file| evaluator.read_file(file, range))),
            ("filebase64", [path]) => {
                let text = self.for_each_file(path, |evaluator, file| evaluator.read_file(file, range));
                Some(Kind::Base64(Arc::new(text)).into())
            }
            (
                "filemd5" | "filesha1" | "filesha256" | "filesha512" | "filebase64sha256" | "filebase64sha512",
                [path],
            ) => Some(self.for_each_file(path, |evaluator, file| {
                let text = Value::string(evaluator.edited_text(file).unwrap_or_default());
                evaluator.trace(&text);
                Value::default()
            })),
            ("fileset", [folder, pattern]) => self.list_files(folder, pattern),
            ("indent", [width, text]) => {
                let width = width.known_text()?.parse().ok().filter(|it| *it <= MAX_INDENT)?;
                let lines: usize =
                    text.alternatives().iter().filter_map(Value::printed).map(|it| it.content.lines().count()).sum();
                if !self.spend(lines * width / 8, || range.clone()) {
                    return None;
                }
                Some(each_text(text, |text| indented(text, width)))
            }
            ("join", [separator, list]) => {
                let work = list.elements()?.iter().map(|(_, item)| size(item) + size(separator)).sum();
                if !self.spend(work, || range.clone()) {
                    return None;
                }
                join(separator, list)
            }
            ("concat" | "flatten" | "merge", _) => {
                let mut count: usize = arguments.iter().map(size).sum();
                if let ("flatten", [Value { kind: Kind::List { items, .. }, .. }]) = (name, arguments) {
                    count += items.iter().map(size).sum::<usize>();
                }
                if !self.spend(count * STEPS_PER_COPY, || range.clone()) {
                    return None;
                }
                pure(name, arguments)
            }
            _ => pure(name, arguments),
        }
    }

    fn look_up(&mut self, object: &Value, key: &Value, fallback: &[Value]) -> Value {
        let found = self.index(object, key);
        match (&object.kind, key.known_text()) {
            (Kind::Object { entries, .. }, Some(key)) if entries.contains_key(&key) => found,
            _ => self.either([found, Value::default()].into_iter().chain(fallback.iter().cloned()).collect()),
        }
    }
}

/// Roughly how much work it is to copy a value.
fn size(value: &Value) -> usize {
    match &value.kind {
        Kind::Text(text) => text.content.len() / 8,
        Kind::List { items, .. } => items.len(),
        Kind::Object { entries, .. } => entries.len(),
        Kind::Either(values) => values.iter().map(size).sum(),
        _ => 0,
    }
}

fn pure(name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("sensitive" | "nonsensitive" | "pathexpand" | "abspath", [value]) => value.clone(),
        ("base64encode" | "base64gzip", [text]) => {
            let is_encoded = text.alternatives().iter().any(|it| matches!(it.kind, Kind::Base64(_)));
            (!is_encoded).then(|| Kind::Base64(Arc::new(text.clone())).into())?
        }
        ("tostring", [value]) => each_text(value, Text::clone),
        ("trimspace", [text]) => each_text(text, |text| trimmed(text, str::trim_start, str::trim_end)),
        ("chomp", [text]) => each_text(text, |text| trimmed(text, |all| all, |all| all.trim_end_matches(['\n', '\r']))),
        ("format", [pattern, values @ ..]) => format(&pattern.known_text()?, values)?,
        ("toset", [list]) => {
            let items = list.elements()?.into_iter().map(|(_, item)| Some((item.known_text()?, item)));
            Value::list(items.collect::<Option<BTreeMap<_, _>>>()?.into_values())
        }
        ("tolist" | "tomap", [collection]) => {
            let is_all_text = collection.elements()?.iter().all(|(_, item)| matches!(item.kind, Kind::Text(_)));
            is_all_text.then(|| collection.clone())?
        }
        ("concat", lists) => concat(lists),
        // Which items these two keep is not followed.
        ("compact", [list]) => concat(std::slice::from_ref(list)).open_if(true),
        ("flatten", [list]) => {
            concat(&list.elements()?.into_iter().map(|(_, item)| item).collect::<Vec<_>>()).open_if(true)
        }
        ("merge", objects) => merge(objects),
        ("try" | "coalesce", [first, ..]) if first.known_text().is_some() && !first.is_blank() => first.clone(),
        ("try" | "coalesce", all) => Value::either(all.iter().cloned().chain([Value::default()])),
        _ => return None,
    })
}

/// Applies a function to each text that a value may be. The result is still taken for the same heredoc or file.
fn each_text(value: &Value, change: impl Fn(&Text) -> Text) -> Value {
    let changed = |value: Value| {
        let kind = value.printed().map_or(Kind::Unknown, |text| Kind::Text(Arc::new(change(&text))));
        Value { kind, ..value }
    };
    Value::either(value.alternatives().into_iter().map(changed))
}

fn indented(text: &Text, width: usize) -> Text {
    let line_break = format!("\n{}", " ".repeat(width));
    let breaks: Vec<_> = text.content.match_indices('\n').map(|(at, _)| (at..at + 1, line_break.as_str())).collect();
    // What is indented is only a part of some other text.
    Text { origin: None, interpolations: Vec::new(), ..text.replacing(&breaks) }
}

fn trimmed(text: &Text, trim_start: fn(&str) -> &str, trim_end: fn(&str) -> &str) -> Text {
    let (length, end) = (text.content.len(), trim_end(&text.content).len());
    let start = end - trim_start(&text.content[..end]).len();
    let is_cut = |interpolation: &Interpolation| interpolation.printed.start < start || end < interpolation.printed.end;
    let mut kept = Text {
        interpolations: text.interpolations.iter().filter(|interpolation| !is_cut(interpolation)).cloned().collect(),
        ..text.clone()
    };
    if let Some(Form::File { start: trimmed_off, .. }) = kept.origin.as_mut().map(|origin| &mut origin.form) {
        *trimmed_off += start;
    }
    kept.replacing(&[(0..start, ""), (end..length, "")])
}

fn append(text: &mut Text, value: &Value) {
    text.append(&value.printed().unwrap_or_else(|| Arc::new(Text::unknown())));
    text.has_default |= value.is_default;
}

fn join(separator: &Value, list: &Value) -> Option<Value> {
    let mut text = Text::default();
    for (index, (_, item)) in list.elements()?.iter().enumerate() {
        if index > 0 {
            append(&mut text, separator);
        }
        append(&mut text, item);
    }
    Some(text.into())
}

/// Only `%s` is known.
fn format(pattern: &str, values: &[Value]) -> Option<Value> {
    let parts: Vec<&str> = pattern.split("%s").collect();
    if parts.len() != values.len() + 1 || parts.iter().any(|part| part.contains('%')) {
        return None;
    }
    let mut text = Text::made(parts[0]);
    for (value, part) in values.iter().zip(&parts[1..]) {
        append(&mut text, value);
        text.content += part;
    }
    Some(text.into())
}

fn concat(lists: &[Value]) -> Value {
    let (mut all, mut is_open) = (Vec::new(), false);
    for list in lists {
        is_open |= list.elements().is_none();
        for alternative in list.alternatives() {
            match &alternative.kind {
                Kind::List { items, .. } => all.extend(items.iter().map(|item| alternative.part(item))),
                _ => all.push(alternative),
            }
        }
    }
    Value::list(all).open_if(is_open)
}

fn merge(objects: &[Value]) -> Value {
    let (mut all, mut is_open) = (BTreeMap::<String, Value>::new(), false);
    for object in objects.iter().filter(|object| !matches!(object.kind, Kind::Null)) {
        if object.elements().is_none() {
            // It may replace any entry.
            is_open = true;
            for value in all.values_mut().filter(|value| !value.alternatives().iter().any(Value::is_unknown)) {
                *value = Kind::Either(value.alternatives().into_iter().chain([Value::default()]).collect()).into();
            }
        }
        if let Kind::Object { entries, .. } = &object.kind {
            all.extend(entries.iter().map(|(key, value)| (key.clone(), object.part(value))));
        }
    }
    Value::object(all).open_if(is_open)
}
