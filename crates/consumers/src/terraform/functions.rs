//! The functions through which YAML commonly passes. The result of any other is unknown.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use globset::GlobBuilder;
use hcl_edit::expr::FuncCall;
use yamlens_workspace::joined;

use super::encoding::{self, Notation};
use super::evaluator::{Evaluator, MAX_REFERENCES, Scope};
use super::outputs::Destination;
use super::text::{Encoding, Form, Home, Text};
use super::value::{Kind, Site, Value};

const MAX_INDENT: usize = 1024;

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &FuncCall, site: Site, scope: &Scope<'_>) -> Value {
        let arguments: Vec<Value> = call.args.iter().map(|argument| self.evaluate(argument, scope)).collect();
        let work = arguments.iter().map(size).sum();
        if call.args.expand_final() || !call.name.namespace.is_empty() || !self.spend(work, || site.clone()) {
            return Value::default();
        }
        match (call.name.name.as_str(), arguments.as_slice()) {
            ("yamldecode", [text]) => {
                self.outputs.add(text, &Destination::Decoded);
                Value::default()
            }
            ("yamlencode", [value]) => {
                let argument = call.args.get(0).map(|argument| scope.site(argument).span).unwrap_or_default();
                let mut text = encoding::encode(value, Notation::Yaml);
                self.spend(text.content.len() / 8, || site.clone());
                let encoding = Encoding { call: site, argument, value: value.clone() };
                text.encodings.push((0..text.content.len(), Arc::new(encoding)));
                text.into()
            }
            ("jsonencode", [value]) => {
                let text = encoding::encode(value, Notation::Json);
                self.spend(text.content.len() / 8, || site);
                text.into()
            }
            ("file", [path]) => self.for_each_path(path, |evaluator, path| evaluator.file(path, &site)),
            ("templatefile", [path, names]) => {
                self.for_each_path(path, |evaluator, path| evaluator.render(path, names, &site))
            }
            ("fileset", [folder, pattern]) => self.file_set(folder, pattern).unwrap_or_default(),
            ("indent", [width, text]) => {
                let width = width.known_text().and_then(|it| it.parse().ok()).filter(|it| *it <= MAX_INDENT);
                let lines = text
                    .alternatives()
                    .iter()
                    .filter_map(Value::printed)
                    .map(|it| it.content.lines().count())
                    .sum::<usize>();
                let width = width.filter(|width| self.spend(lines * width / 8, || site));
                width.map(|width| each_text(text, |text| indented(text, width))).unwrap_or_default()
            }
            ("join", [separator, list]) => {
                let work = list.elements().iter().flatten().map(|(_, item)| size(item) + size(separator)).sum();
                self.spend(work, || site).then(|| join(separator, list)).flatten().unwrap_or_default()
            }
            (name, arguments) => pure(name, arguments).unwrap_or_default(),
        }
    }

    fn for_each_path(&mut self, path: &Value, mut read: impl FnMut(&mut Self, Arc<Path>) -> Value) -> Value {
        let mut read = |path: &Value| Some(read(self, joined(self.module.folder, path.known_text()?).into()));
        Value::either(path.alternatives().iter().map(|path| read(path).unwrap_or_default()))
    }

    fn file(&mut self, path: Arc<Path>, call: &Site) -> Value {
        let text = self.module.data(&path).map_or_else(Text::unknown, |content| Text::made(&content));
        self.spend(text.content.len() / 8, || call.clone());
        Text { home: Some(Home { site: call.clone(), form: Form::File(path) }), ..text }.into()
    }

    fn render(&mut self, path: Arc<Path>, names: &Value, call: &Site) -> Value {
        let (template, home) = (self.module.template(&path), Home { site: call.clone(), form: Form::Template(path) });
        let Some(template) = template else {
            let value = Text { home: Some(home), ..Text::unknown() }.into();
            self.outputs.add(&value, &Destination::Unknown);
            return value;
        };
        if self.references == MAX_REFERENCES {
            self.outputs.unfollowed.push(call.clone());
            return Value::default();
        }
        let mut scope = Scope { is_template: true, ..Scope::of(&template) };
        if let Kind::Object { entries, .. } = &names.kind {
            scope.names.extend(entries.iter().map(|(name, value)| (name.clone(), names.part(value))));
        }
        self.references += 1;
        let value = self.template_file(&template.tree, home, &scope);
        self.references -= 1;
        value
    }

    /// Only a folder within the module is listed with all that is below it: any other may be a whole disk.
    fn file_set(&mut self, folder: &Value, pattern: &Value) -> Option<Value> {
        let (folder, pattern) = (joined(self.module.folder, folder.known_text()?), pattern.known_text()?);
        let pattern = pattern.trim_start_matches("./");
        let fixed = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
        let fixed = &pattern[..fixed.rfind('/').map_or(0, |slash| slash + 1)];
        let (start, is_deep) = (joined(&folder, fixed), pattern[fixed.len()..].contains('/') || pattern.contains("**"));
        if is_deep && !start.starts_with(self.module.folder) {
            return None;
        }
        let glob = GlobBuilder::new(pattern).literal_separator(true).build().ok()?.compile_matcher();
        let paths = self.module.lookup.list(&start, is_deep);
        let names = paths.iter().filter_map(|path| path.strip_prefix(&folder).ok()).filter(|name| glob.is_match(name));
        let names: Vec<Value> = names.map(|name| Value::string(&name.to_string_lossy().replace('\\', "/"))).collect();
        // The files may be put there later.
        (!names.is_empty()).then(|| Value::list(names, false))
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
        ("sensitive" | "nonsensitive" | "pathexpand", [value]) => value.clone(),
        ("base64encode" | "base64gzip", [text]) => {
            let is_packed = text.alternatives().iter().any(|it| matches!(it.kind, Kind::Packed(_)));
            (!is_packed).then(|| Kind::Packed(Arc::new(text.clone())).into())?
        }
        ("tostring", [value]) => each_text(value, Text::clone),
        ("trimspace", [text]) => each_text(text, |text| trimmed(text, str::trim_start, str::trim_end)),
        ("chomp", [text]) => each_text(text, |text| trimmed(text, |all| all, |all| all.trim_end_matches(['\n', '\r']))),
        ("format", [pattern, values @ ..]) => format(&pattern.known_text()?, values)?,
        ("toset", [list]) => {
            let items = list.elements()?.into_iter().map(|(_, item)| Some((item.known_text()?, item)));
            Value::list(items.collect::<Option<BTreeMap<_, _>>>()?.into_values(), false)
        }
        ("tolist" | "tomap", [collection]) => {
            let is_all_text = collection.elements()?.iter().all(|(_, item)| matches!(item.kind, Kind::Text(_)));
            is_all_text.then(|| collection.clone())?
        }
        ("concat", lists) => concat(lists, false),
        // Which items these two keep is not followed.
        ("compact", [list]) => concat(std::slice::from_ref(list), true),
        ("flatten", [list]) => concat(&list.elements()?.into_iter().map(|(_, item)| item).collect::<Vec<_>>(), true),
        ("merge", objects) => merge(objects),
        ("lookup", [object, key, fallback @ ..]) => match (&object.kind, key.known_text()) {
            (Kind::Object { entries, .. }, Some(key)) if entries.contains_key(&key) => object.get(&key),
            _ => Value::either([Value::default()].into_iter().chain(fallback.iter().cloned())),
        },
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
    Text { home: None, holes: Vec::new(), ..text.replacing(&breaks) }
}

fn trimmed(text: &Text, trim_start: fn(&str) -> &str, trim_end: fn(&str) -> &str) -> Text {
    let (length, end) = (text.content.len(), trim_end(&text.content).len());
    let start = end - trim_start(&text.content[..end]).len();
    let is_cut = |hole: &super::text::Hole| hole.printed.start < start || end < hole.printed.end;
    let kept = Text { holes: text.holes.iter().filter(|hole| !is_cut(hole)).cloned().collect(), ..text.clone() };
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

fn concat(lists: &[Value], mut is_open: bool) -> Value {
    let mut all = Vec::new();
    for list in lists {
        is_open |= list.elements().is_none();
        for alternative in list.alternatives() {
            match &alternative.kind {
                Kind::List { items, .. } => all.extend(items.iter().map(|item| alternative.part(item))),
                _ => all.push(alternative),
            }
        }
    }
    Value::list(all, is_open)
}

fn merge(objects: &[Value]) -> Value {
    let (mut all, mut is_open) = (BTreeMap::<String, Value>::new(), false);
    for object in objects.iter().filter(|object| !matches!(object.kind, Kind::Null)) {
        if object.elements().is_none() {
            // It may replace any entry.
            is_open = true;
            all.values_mut().for_each(|value| *value = Value::either([value.clone(), Value::default()]));
        }
        if let Kind::Object { entries, .. } = &object.kind {
            all.extend(entries.iter().map(|(key, value)| (key.clone(), object.part(value))));
        }
    }
    Value::object(all, is_open)
}
