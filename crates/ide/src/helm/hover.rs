//! Hovers at both ends: what an action prints, and where a value lands.

use std::fmt::Write;
use std::path::Path;

use rustc_hash::FxHashSet;
use yamlens_check::rules::template::SCALAR_RULES;
use yamlens_consumers::ChartPart;
use yamlens_consumers::chart::layout;
use yamlens_consumers::chart::layout::VALUES_FILE;
use yamlens_deploy::helm::{Cure, Followed, Landing, OpenTemplate, Position, Use, Uses};
use yamlens_gotemplate::{HOLE, Output};
use yamlens_model::Severity;
use yamlens_model::file::File;
use yamlens_model::value::{Content, Origin, Value};
use yamlens_model::wording::{code, described, listed, whole_code};
use yamlens_readers::Value as Reading;
use yamlens_syntax::Kind;

use super::all_actions;
use crate::Hover;
use crate::chart::defaults::ValuesFile;
use crate::chart::outline::{Subject, VALUES};
use crate::chart::{self, Key, ValuePath};
use crate::fields::Facts;
use crate::lines::line_in;
use crate::markdown;

const MAX_LISTED: usize = 5;

/// How many links to templates one sentence has.
const MAX_PLACES: usize = 3;

/// `usual` is the hover that the scalar at this offset would have in any file.
pub(crate) fn hover(file: File<'_>, part: ChartPart, offset: usize, usual: Option<Hover>) -> Option<Hover> {
    let chart = match part {
        ChartPart::Template => return in_template(file, offset).or(usual),
        ChartPart::Values => layout::chart_for_values(file),
        ChartPart::Description => file.folder().map(Into::into),
    };
    let mut hover = usual?;
    hover.markdown.extend(chart.and_then(|chart| where_value_lands(file, &chart, offset)));
    Some(hover)
}

fn in_template(file: File<'_>, offset: usize) -> Option<Hover> {
    let Some(mut hover) = on_action(file, offset) else { return on_mention(file, offset) };
    let name = mention_after(&hover.markdown, file, offset).filter(|name| !name.markdown.is_empty());
    hover.markdown.extend(name.map(|name| format!("\n\n{}", name.markdown)));
    Some(hover)
}

/// What the chart says of the value or the named template at an offset, in any action.
pub(crate) fn on_mention(file: File<'_>, offset: usize) -> Option<Hover> {
    mention_after("", file, offset)
}

/// `said` is what the hover has told already.
fn mention_after(said: &str, file: File<'_>, offset: usize) -> Option<Hover> {
    let chart = layout::chart_of_template(file)?;
    let outline = chart::own_outline(file);
    let mention = outline.mention_at(offset)?;
    let markdown = match &mention.subject {
        Subject::Field(path) => about_value(&outline.keys(*path), said, chart, file)?,
        Subject::Include(name) => about_named_template(name, chart, file)?,
        Subject::Define(_) | Subject::Variable { .. } => return None,
    };
    Some(Hover { span: mention.span.clone(), markdown })
}

/// `keys` lead from the top of the template's data.
fn about_value(keys: &[Key], said: &str, chart: &Path, file: File<'_>) -> Option<String> {
    let [top, above @ .., Key::Named(name)] = keys else { return None };
    let holder = Some(ValuePath { chart: chart.into(), keys: above.into() }).filter(|_| top.name() == Some(VALUES))?;
    let full_name: Option<String> = keys.iter().map(|key| Some(format!(".{}", key.name()?))).collect();
    let Some(facts) = holder.entries(file, |entry| entry == &**name).remove(&**name) else {
        return Some(format!("{} has no default in the chart.", whole_code(&full_name?)));
    };
    if full_name.is_some_and(|full_name| said.contains(&format!("{} is ", whole_code(&full_name)))) {
        return Some(Facts { expectation: None, default: None, ..facts }.documentation());
    }
    let place =
        ValuePath { keys: keys[1..].into(), ..holder }.in_all_charts(file.lookup).into_iter().find_map(|path| {
            let defaults = ValuesFile::of_chart(&path.chart, file.lookup);
            let line = defaults.line_at(defaults.entries_at(&path.keys).first()?.key.span().start);
            Some(format!(", from {}", line_link(VALUES_FILE, &defaults.path, line)))
        });
    Some(
        format!("{}{}: {}", code(name), place.unwrap_or_default(), facts.documentation())
            .trim_end_matches([':', ' '])
            .into(),
    )
}

fn about_named_template(name: &str, chart: &Path, file: File<'_>) -> Option<String> {
    let mut templates = chart::family(chart, file.lookup).into_iter().flat_map(|chart| chart::templates(&chart, file));
    templates.find_map(|(path, outline)| {
        let definition = outline.definitions.iter().find(|definition| definition.name == name)?;
        let place = link_to(&path, definition.name_span.start, file);
        let comment = definition.comment.as_deref().map(|text| format!("\n\n{}", markdown::prose(text)));
        Some(format!("{} is defined in {place}.{}", code(name), comment.unwrap_or_default()))
    })
}

/// "`values.yaml`, line 12", as a link.
fn line_link(name: &str, path: &Path, line: usize) -> String {
    markdown::link(&format!("{}, line {line}", whole_code(name)), path, line)
}

fn link_to(path: &Path, offset: usize, file: File<'_>) -> String {
    line_link(&path.file_name().unwrap_or_default().to_string_lossy(), path, line_in(path, offset, file.lookup))
}

fn on_action(file: File<'_>, offset: usize) -> Option<Hover> {
    let open = OpenTemplate::of(file);
    let action = open.template.action_at(offset).filter(|action| action.prints())?;
    let followed = all_actions(file);
    let mut markdown = match followed.outputs.get(&action.span.end).map(String::as_str) {
        None => "This action is in a named template or a branch that was not followed.".into(),
        Some(HOLE) => "What this prints is **unknown**.".into(),
        Some("") => "This prints **nothing**.".into(),
        Some(text) => format!("This prints {}.", code(&text.replace(HOLE, "…"))),
    };
    let mut landings: Vec<&Landing> = followed.landings.iter().filter(|it| it.site.span == action.span).collect();
    landings.sort_by_key(|landing| landing.fault.is_none());
    if let [only] = landings[..] {
        markdown.extend(reading(only).map(|sentence| format!(" {sentence}")));
        _ = write!(markdown, " It lands in {}.{}", field(only), verdict(only));
    } else {
        let describe = |landing: &&Landing| match verdict(landing) {
            verdict if verdict.is_empty() => format!("In {}.", field(landing)),
            verdict => format!("In {}. {}{verdict}", field(landing), reading(landing).unwrap_or_default()),
        };
        markdown += &bulleted(landings.iter().map(describe).collect());
    }
    // Of many values, only those that do harm are worth a sentence.
    let has_one_value = landings.iter().all(|landing| landing.input == landings[0].input);
    let told = landings.iter().filter(|landing| has_one_value || landing.fault.is_some());
    let sources = distinct(told.filter_map(|landing| source_of(landing, &followed, file)).collect());
    if !sources.is_empty() {
        _ = write!(markdown, "\n\n{}", sources[..sources.len().min(MAX_LISTED)].join(" "));
    }
    Some(Hover { span: action.span.clone(), markdown })
}

/// "`.Values.port` is the number 80 in `values.yaml`."
fn source_of(landing: &Landing, followed: &Followed, file: File<'_>) -> Option<String> {
    let (name, value) = followed.name_of(landing).zip(followed.value_of(landing))?;
    let Origin { file: path, span, .. } = &value.origin;
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let place = markdown::link(&code(&file_name), path, line_in(path, span.start, file.lookup));
    Some(format!("{} is {} in {place}.", whole_code(&name), content(value)))
}

/// "kubectl reads **the number 6**."
fn reading(landing: &Landing) -> Option<String> {
    let reading = landing.reading.as_ref()?;
    let is_about_piece = landing.position == Position::Whole || *reading == Reading::Str;
    let subject = if is_about_piece { "" } else { "the whole value as " };
    Some(format!("kubectl reads {subject}**{}**.", described(reading)))
}

/// The sentences that tell a broken landing from a sound one, after a space.
fn verdict(landing: &Landing) -> String {
    let Some(fault) = landing.fault.as_ref().filter(|fault| fault.finding.severity() > Severity::Hint) else {
        return String::new();
    };
    let is_certain = landing.is_sure && fault.finding.severity() == Severity::Error;
    let cure = match fault.cure {
        Some(Cure::Quote) => " It has to arrive in quotes.",
        Some(Cure::Unquote) => " It has to arrive without quotes.",
        None => "",
    };
    format!(" **That {}.**{cure}", if is_certain { "is an error" } else { "may be a mistake" })
}

/// The paragraph that is added to the hover on a value or its key.
fn where_value_lands(file: File<'_>, chart: &Path, offset: usize) -> Option<String> {
    let node = file.source.leaf_at(offset)?.as_child()?.value.resolved()?;
    let (path, span) = (file.path?, node.span());
    let is_collection = matches!(node.kind(), Kind::Mapping | Kind::Sequence);
    let is_hovered = |value: &Value| {
        value.origin.span == span
            && matches!(value.content, Content::Map(_) | Content::List(_)) == is_collection
            && *value.origin.file == *path
    };
    let uses = Uses::of(file, chart, SCALAR_RULES)?.refreshed(is_hovered, file);
    let mut found: Vec<Use<'_>> = uses.within(is_hovered).collect();
    if found.is_empty() {
        return Some("\n\nNo template was seen to print it.".into());
    }
    found.sort_by_key(|used| (used.landing.fault.is_none(), !used.is_sure()));
    if !found.iter().any(|used| is_hovered(used.value)) {
        // Each value below this one has its own hover, which tells its fields.
        let mut seen = FxHashSet::default();
        found.retain(|used| seen.insert(&used.template.path));
        return Some(format!("\n\nWhat it holds is printed in {}.", places(&found)));
    }
    found.retain(|used| is_hovered(used.value));
    let mut seen = FxHashSet::default();
    found.retain(|used| seen.insert((&used.template.path, line_of(used))));

    let mut groups: Vec<(String, Vec<Use<'_>>)> = Vec::new();
    for used in found {
        let arrival = arrival(&used, &node.text());
        match groups.iter_mut().find(|(known, _)| *known == arrival) {
            Some((_, uses)) => uses.push(used),
            None => groups.push((arrival, vec![used])),
        }
    }
    let lines = groups.iter().map(|(arrival, uses)| format!("{arrival} See {}.", places(uses)));
    Some(match &lines.collect::<Vec<_>>()[..] {
        [only] => format!("\n\nIt lands in {only}"),
        several => format!("\n\nIt lands in:{}", bulleted(several.into())),
    })
}

/// "`data.port`, which takes a string." What the value has become is added where that is news.
fn arrival(used: &Use<'_>, text: &str) -> String {
    let landing = used.landing;
    let mut arrival = field_name(landing) + &takes(landing);
    let is_known = used.output != Output::Unknown && !landing.text.is_empty();
    if is_known && landing.text.trim_matches(['"', '\'']) != text {
        _ = write!(arrival, ", as {}", code(&landing.text));
    }
    arrival += ".";
    let is_same_type = |reading: &Reading| match used.value.content {
        Content::Text(_) => *reading == Reading::Str,
        _ => described(reading) == content(used.value),
    };
    let is_whole = landing.position == Position::Whole || landing.extent.as_ref() == Some(&landing.site.span);
    let changes_type = is_whole && !landing.reading.as_ref().is_some_and(is_same_type);
    if is_known && (changes_type || landing.fault.is_some()) {
        arrival.extend(reading(landing).map(|sentence| format!(" {sentence}")));
    }
    arrival + &verdict(landing)
}

fn line_of(used: &Use<'_>) -> usize {
    1 + used.template.text[..used.landing.site.span.start].matches('\n').count()
}

/// "`app.yaml:12` and `job.yaml:7` (conditional)", as links. A conditional one is in a branch that may not be taken.
fn places(uses: &[Use<'_>]) -> String {
    let is_any_sure = uses.iter().any(|used| used.is_sure());
    let place = |used: &Use<'_>| {
        let (name, line) = (used.template_name(), line_of(used));
        let label = whole_code(&format!("{}:{line}", name.strip_prefix("templates/").unwrap_or(&name)));
        let note = if is_any_sure && !used.is_sure() { " (conditional)" } else { "" };
        markdown::link(&label, &used.template.path, line) + note
    };
    let mut places: Vec<String> = uses.iter().take(MAX_PLACES).map(place).collect();
    if uses.len() > MAX_PLACES {
        places.push(format!("{} more", uses.len() - MAX_PLACES));
    }
    let note = match uses {
        _ if is_any_sure => "",
        [_] => " (conditional)",
        _ => " (all conditional)",
    };
    listed(&places, "and") + note
}

fn distinct(mut texts: Vec<String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    texts.retain(|text| seen.insert(text.clone()));
    texts
}

fn bulleted(lines: Vec<String>) -> String {
    let lines = distinct(lines);
    let mut list: String = lines.iter().take(MAX_LISTED).map(|line| format!("\n- {line}")).collect();
    if lines.len() > MAX_LISTED {
        _ = write!(list, "\n- and {} more", lines.len() - MAX_LISTED);
    }
    if list.is_empty() { list } else { format!("\n{list}") }
}

fn field_name(landing: &Landing) -> String {
    format!("{}{}", if landing.position == Position::Key { "the key of " } else { "" }, landing.field)
}

fn takes(landing: &Landing) -> String {
    landing.expectation.map(|field| format!(", which takes {}", field.described())).unwrap_or_default()
}

/// "`data.port` (ConfigMap, v1), which takes a string".
fn field(landing: &Landing) -> String {
    let mut text = field_name(landing);
    text.extend(landing.owner.iter().map(|owner| format!(" ({owner})")));
    text += &takes(landing);
    if !landing.is_sure {
        text += ", in a branch that these values may not take";
    }
    text
}

fn content(value: &Value) -> String {
    match &value.content {
        Content::Unknown(_) => "unknown".into(),
        Content::Null => "null".into(),
        Content::Bool(truth) => described(&Reading::Bool(*truth)),
        Content::Number(number) => described(&Reading::Number(*number)),
        Content::Text(text) => format!("the string {}", code(text)),
        Content::List(_) => "a list".into(),
        Content::Map(_) => "a mapping".into(),
    }
}
