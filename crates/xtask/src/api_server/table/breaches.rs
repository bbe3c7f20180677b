//! The ways to break one line of the table.

use serde_json::{Value as Json, json};
use yamlens_model::validation::{ABSENT, Condition, Demand, Requirement};
use yamlens_schema::Field;

use super::draft::{Draft, sample, varied};

/// An object that meets a demand, and one like it that does not.
pub(super) struct Breach {
    pub before: Json,
    pub after: Json,
}

/// `block` is the path of the demand's block. At the first place of a line, all its breaches are tried under all its
/// conditions, and one beside each choice that may exempt from it. Elsewhere one shows whether the server looks there.
pub(super) fn of(demand: &Demand, block: &str, draft: &Draft<'_>, is_first_place: bool) -> Vec<Breach> {
    let path = format!("{block}/{}", demand.path).trim_end_matches("/.").to_owned();
    let mut contexts = Vec::from_iter(draft.with_sample(&path));
    for condition in &demand.conditions {
        contexts = contexts.iter().flat_map(|context| meeting(condition, block, context)).collect();
    }
    let in_context = |context: &Draft<'_>| breaches(&demand.requirement, block, &path, context).unwrap_or_default();
    let Some(first) = contexts.first() else { return Vec::new() };
    if !is_first_place {
        return in_context(first).into_iter().take(1).collect();
    }
    let mut all: Vec<Breach> = contexts.iter().flat_map(in_context).collect();
    let holders = path.match_indices('/').map(|(end, _)| &path[..end]).chain([&*path]);
    for holder in holders.collect::<Vec<_>>().into_iter().rev().take(3) {
        all.extend(with_each_choice(holder, first).iter().filter_map(|context| in_context(context).into_iter().next()));
    }
    all
}

fn meeting<'a>(condition: &Condition, block: &str, draft: &Draft<'a>) -> Vec<Draft<'a>> {
    let path = format!("{block}/{}", condition.path);
    let Some(field) = draft.field_at(&path) else { return Vec::new() };
    let mut met = Vec::new();
    if condition.lists(ABSENT) != condition.is_negated {
        met.extend(draft.without(&path));
    }
    if !condition.is_negated {
        let words = condition.values.split('|').filter(|word| *word != ABSENT);
        met.extend(words.filter_map(|word| draft.with(&path, serde_json::from_str(word).unwrap_or(json!(word)))));
    } else if field.suggested_values().is_empty() {
        met.extend(draft.with_sample(&path));
    } else {
        let others =
            field.suggested_values().into_iter().filter(|it| !condition.lists(it.as_str().unwrap_or_default()));
        met.extend(others.filter_map(|value| draft.with(&path, value.clone())));
    }
    met
}

/// A copy for each listed value and each `true` that a key of the mapping at `holder` takes.
fn with_each_choice<'a>(holder: &str, draft: &Draft<'a>) -> Vec<Draft<'a>> {
    let field = draft.field_at(holder);
    let mut drafts = Vec::new();
    for property in field.iter().flat_map(Field::properties) {
        let is_switch = property.field.accepts().boolean && !property.field.accepts().string;
        let choices = if is_switch { vec![&Json::Bool(true)] } else { property.field.suggested_values() };
        let path = format!("{holder}/{}", property.name);
        drafts.extend(choices.into_iter().filter_map(|choice| draft.with(&path, choice.clone())));
    }
    drafts
}

/// The plainest comes first.
fn breaches(requirement: &Requirement, block: &str, path: &str, draft: &Draft<'_>) -> Option<Vec<Breach>> {
    let field = draft.field_at(path)?;
    let texts = || draft.samples.texts.iter().map(|text| spelt_out(text));
    let with_each = |values: Vec<Json>| values.into_iter().filter_map(|value| draft.with(path, value)).collect();
    let mut before = draft.clone();
    let after: Vec<Draft<'_>> = match requirement {
        Requirement::Is(language) => with_each(texts().filter(|text| !language.holds(text)).map(Json::from).collect()),
        Requirement::KeyIs(language) => {
            let value = before.reach(path)?.0.clone();
            let (holder, _) = path.rsplit_once('/')?;
            let with_key = |key: String| draft.edited(holder, |mapping, _| mapping[key] = value.clone());
            texts().filter(|text| !language.holds(text)).filter_map(with_key).collect()
        }
        Requirement::In(words) if field.accepts().boolean => {
            before = draft.with(path, words[0] == "true")?;
            with_each(vec![json!(words[0] != "true")])
        }
        Requirement::In(words) => {
            before = draft.with(path, words[0])?;
            let listed = field.suggested_values().into_iter().cloned();
            let others = [words[0].to_uppercase(), words[0].to_lowercase(), "v2".into()].map(Json::from);
            with_each(listed.chain(others).filter(|it| !words.contains(&it.as_str().unwrap_or_default())).collect())
        }
        Requirement::Between(min, max) => {
            before = draft.with(path, *min as i64)?;
            let outside = [min - 1.0, max + 1.0, min - 2.0].into_iter().filter(|number| number.is_finite());
            with_each(outside.map(|number| json!(number as i64)).collect())
        }
        Requirement::Forbidden => {
            before = draft.without(path)?;
            let zeros = [json!(0), json!({})].into_iter().filter(|zero| takes(&field, zero));
            draft.with_sample(path).into_iter().chain(with_each(zeros.collect())).collect()
        }
        Requirement::Needs(names) | Requirement::Has(names) => {
            let first = format!("{path}/{}", names[0]);
            // A key of an annotation has a slash.
            let is_one_key = matches!(requirement, Requirement::Needs(_));
            let bare = match is_one_key {
                true => draft.edited(path, |mapping, _| names.iter().for_each(|name| remove(mapping, name)))?,
                false => {
                    names.iter().try_fold(draft.clone(), |draft, name| draft.without(&format!("{path}/{name}")))?
                }
            };
            if !is_one_key || bare.object == draft.object {
                let with_one_key = || bare.edited(path, |mapping, _| mapping[names[0]] = json!("a"));
                before = bare.with_sample(&first).or_else(with_one_key)?;
            }
            let properties = field.properties();
            let others = properties.iter().filter(|property| !names.contains(&property.name));
            let with_others = others.filter_map(|other| bare.with_sample(&format!("{path}/{}", other.name)));
            let blanks = [json!(""), json!([]), Json::Null].into_iter();
            let blanks = blanks.filter(|blank| draft.field_at(&first).is_some_and(|field| takes(&field, blank)));
            let with_blanks = blanks.filter_map(|blank| bare.with(&first, blank));
            [bare.clone()].into_iter().chain(with_blanks).chain(with_others).chain(bare.without(path)).collect()
        }
        Requirement::AtMostOne(names) => return Some(pairs_of(names, path, draft)),
        Requirement::NotAbove(limit) => {
            before = draft.with(&format!("{block}/{limit}"), 2)?.with(path, 2)?;
            vec![before.with(path, 3)?]
        }
        Requirement::Unique(keys) => {
            let names: Vec<&str> = keys.iter().filter_map(|key| key.split('=').next()).collect();
            before = names.iter().try_fold(before, |draft, name| draft.with_sample(&format!("{path}/*/{name}")))?;
            let item = before.reach(&format!("{path}/*"))?.0.clone();
            let mut other = varied(&item);
            names.iter().filter(|name| **name != ".").for_each(|name| other[name] = item[name].clone());
            [other, item.clone()].into_iter().filter_map(|other| before.with(path, json!([item, other]))).collect()
        }
        Requirement::MaxItems(max) => vec![draft.with_sample(&format!("{path}/{max}"))?],
        Requirement::Among(_) => with_each(vec![json!("absent")]),
        Requirement::Selects(_) => {
            vec![draft.with(&format!("{path}/other"), "b")?, draft.with(&format!("{path}/*"), "b")?]
        }
    };
    Some(after.into_iter().map(|after| Breach { before: before.object.clone(), after: after.object }).collect())
}

/// The first of some keys that exclude each other, with each of the others.
fn pairs_of(names: &[&str], path: &str, draft: &Draft<'_>) -> Vec<Breach> {
    let Some(before) = draft.with_sample(&format!("{path}/{}", names[0])) else { return Vec::new() };
    let with_rival = |name: &&str| {
        let value = sample(name, &draft.field_at(&format!("{path}/{name}"))?, draft.samples);
        Some(Breach { before: before.object.clone(), after: before.edited(path, |it, _| it[name] = value)?.object })
    };
    names[1..].iter().filter_map(with_rival).collect()
}

fn remove(mapping: &mut Json, key: &str) {
    if let Json::Object(entries) = mapping {
        entries.remove(key);
    }
}

fn takes(field: &Field, value: &Json) -> bool {
    let accepts = field.accepts();
    match value {
        Json::String(_) => accepts.string,
        Json::Number(_) => accepts.integer,
        Json::Array(_) => accepts.sequence,
        Json::Object(_) => accepts.mapping,
        Json::Bool(_) | Json::Null => true,
    }
}

/// `<64>` in a sample stands for so many letters.
fn spelt_out(text: &str) -> String {
    let parts = || {
        let (start, rest) = text.split_once('<')?;
        let (count, end) = rest.split_once('>')?;
        Some([start, &"a".repeat(count.parse().ok()?), end].concat())
    };
    parts().unwrap_or_else(|| text.into())
}
