//! An object that is being built up for a trial. Whatever a path leads through is made as it is needed.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};
use yamlens_schema::{Field, Format, Scalar, Verdict};

use super::{Samples, TABLE};

#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub object: Json,
    field: Field,
    pub samples: &'a Samples,
}

impl<'a> Draft<'a> {
    pub(super) fn new(object: Json, field: Field, samples: &'a Samples) -> Self {
        Self { object, field, samples }
    }

    /// The value at a path of the table, and its field. A `*` stands for the first child. `None` if no field is there.
    pub(super) fn reach(&mut self, path: &str) -> Option<(&mut Json, Field)> {
        let (mut value, mut field) = (&mut self.object, self.field.clone());
        for step in path.split('/').filter(|step| *step != ".") {
            match value {
                Json::Array(items) => {
                    let index = step.parse().unwrap_or(0);
                    field = field.item(index)?;
                    while items.len() <= index {
                        items.push(items.last().map_or_else(|| sample("", &field, self.samples), varied));
                    }
                    value = &mut items[index];
                }
                Json::Object(entries) => {
                    let key =
                        if step == "*" { entries.keys().next().map_or("a", String::as_str) } else { step }.to_owned();
                    field = field.child(&key).known()?;
                    if !entries.contains_key(&key) {
                        entries.retain(|other, _| !are_rivals(&key, other));
                    }
                    value = entries.entry(&key).or_insert_with(|| sample(&key, &field, self.samples));
                }
                _ => return None,
            }
        }
        Some((value, field))
    }

    /// A copy in which the value at a path is changed.
    pub(super) fn edited(&self, path: &str, edit: impl FnOnce(&mut Json, &Field)) -> Option<Self> {
        let mut copy = self.clone();
        let (value, field) = copy.reach(path)?;
        edit(value, &field);
        Some(copy)
    }

    pub(super) fn with(&self, path: &str, new: impl Into<Json>) -> Option<Self> {
        self.edited(path, |value, _| *value = new.into())
    }

    pub(super) fn with_sample(&self, path: &str) -> Option<Self> {
        self.edited(path, |_, _| ())
    }

    pub(super) fn without(&self, path: &str) -> Option<Self> {
        let (holder, key) = path.rsplit_once('/')?;
        self.edited(holder, |value, _| match value {
            Json::Array(items) => items.truncate(key.parse().unwrap_or(0)),
            Json::Object(entries) => _ = entries.remove(key),
            _ => {}
        })
    }

    pub(super) fn field_at(&self, path: &str) -> Option<Field> {
        Some(self.clone().reach(path)?.1)
    }
}

/// A sound value for a field of this name.
pub(super) fn sample(name: &str, field: &Field, samples: &Samples) -> Json {
    if let Some(given) = samples.fields.get(name).and_then(|given| given.iter().find(|value| fits(value, field))) {
        return given.clone();
    }
    let accepts = field.accepts();
    match field.suggested_values().first() {
        Some(listed) => (*listed).clone(),
        None if accepts.mapping => {
            let required = field.properties().into_iter().filter(|property| property.required);
            required.map(|property| (property.name, sample(property.name, &property.field, samples))).collect()
        }
        None if accepts.sequence => field.item(0).iter().map(|item| sample("", item, samples)).collect(),
        None if accepts.format == Format::Bytes => json!("YQ=="),
        None if accepts.integer => json!(1),
        None if accepts.boolean => json!(true),
        None => json!("a"),
    }
}

fn fits(value: &Json, field: &Field) -> bool {
    let accepts = field.accepts();
    let fits_in = |value, inner: Option<Field>| inner.is_some_and(|inner| fits(value, &inner));
    match value {
        Json::Object(entries) => {
            accepts.mapping && entries.iter().all(|(key, value)| fits_in(value, field.child(key).known()))
        }
        Json::Array(items) => accepts.sequence && items.iter().all(|item| fits_in(item, field.item(0))),
        Json::String(text) => accepts.string && !matches!(field.check(Scalar::String(text)), Verdict::Breaks(_)),
        Json::Number(_) => accepts.integer,
        Json::Bool(_) => accepts.boolean,
        Json::Null => accepts.null,
    }
}

/// Another item like this one, whose name and numbers differ.
pub(super) fn varied(item: &Json) -> Json {
    let mut other = item.clone();
    for (key, value) in other.as_object_mut().into_iter().flatten() {
        match value {
            Json::Number(number) => *value = json!(number.as_i64().unwrap_or(0) + 1),
            Json::String(text) if key == "name" => text.push('b'),
            _ => {}
        }
    }
    other
}

/// Whether the table has two keys exclude each other, in any block.
fn are_rivals(one: &str, other: &str) -> bool {
    static GROUPS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
        let unwrapped = TABLE.replace("\n    ", " ");
        let lists = unwrapped.lines().filter_map(|line| Some(line.split_once(" at-most-one ")?.1));
        lists.map(|list| list.split(' ').take_while(|word| *word != "if").map(String::from).collect()).collect()
    });
    GROUPS.iter().any(|group| group.iter().any(|key| key == one) && group.iter().any(|key| key == other))
}
