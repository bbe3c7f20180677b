//! Hovers at both ends: what an action prints, and where a value lands.

use std::fmt::Write;
use std::path::Path;

use yamlens_gotemplate::{HOLE, Output};
use yamlens_readers::Value;
use yamlens_syntax::Kind;

use super::all_actions;
use crate::Hover;
use crate::consumers::ChartPart;
use crate::consumers::chart::layout;
use crate::flow::helm::{Followed, Landing, OpenTemplate, Standing, Use, Uses};
use crate::model::file::File;
use crate::model::value_tree::{Content, ValueNode};
use crate::model::wording::{code, described, whole_code};
use crate::rules::template::SCALAR_RULES;

const MOST_LISTED: usize = 8;

/// `usual` is the hover that the scalar at this offset would have in any file.
pub(crate) fn hover(file: File<'_>, part: ChartPart, offset: usize, usual: Option<Hover>) -> Option<Hover> {
    let chart = match part {
        ChartPart::Template => return on_action(file, offset).or(usual),
        ChartPart::Values => layout::chart_for_values(file),
        ChartPart::Description => file.folder().map(Into::into),
    };
    let mut hover = usual?;
    hover.markdown.extend(chart.and_then(|chart| where_value_lands(file, &chart, offset)));
    Some(hover)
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
    let landings = followed.landings.iter().filter(|landing| landing.site.span == action.span);
    let descriptions: Vec<String> = landings.map(|landing| from_value_to_field(landing, &followed)).collect();
    match descriptions.as_slice() {
        [only] => _ = write!(markdown, " {only}"),
        _ => markdown += &bulleted(descriptions),
    }
    Some(Hover { span: action.span.clone(), markdown })
}

/// A sentence each for the value, for what kubectl reads, and for the field.
fn from_value_to_field(landing: &Landing, followed: &Followed) -> String {
    let mut sentences = String::new();
    if let Some((name, value)) = followed.name_of(landing).zip(followed.value_of(landing)) {
        let file_name = value.file.file_name().unwrap_or_default().to_string_lossy();
        _ = write!(sentences, "{} is {} in {}. ", whole_code(&name), content(value), code(&file_name));
    }
    if let Some(reading) = &landing.reading {
        let is_about_piece = landing.standing == Standing::Whole || *reading == Value::Str;
        let subject = if is_about_piece { "" } else { "the whole value as " };
        _ = write!(sentences, "kubectl reads {subject}**{}**. ", described(reading));
    }
    format!("{sentences}It lands in {}.", field(landing))
}

/// The paragraph that is added to the hover on a value or its key.
fn where_value_lands(file: File<'_>, chart: &Path, offset: usize) -> Option<String> {
    let node = file.source.leaf_at(offset)?.as_child()?.value.resolved()?;
    let (path, span) = (file.path?, node.span());
    let is_collection = matches!(node.kind(), Kind::Mapping | Kind::Sequence);
    let is_hovered = |value: &ValueNode| {
        value.span == span
            && matches!(value.content, Content::Map(_) | Content::List(_)) == is_collection
            && *value.file == *path
    };
    let uses = Uses::of(file, chart, SCALAR_RULES)?.refreshed(is_hovered, file);
    let mut found: Vec<Use<'_>> = uses.within(is_hovered).collect();
    if found.is_empty() {
        return Some("\n\nNo template was seen to print it.".into());
    }
    found.sort_by_key(|used| (used.landing.fault.is_none(), !used.is_sure()));
    Some(format!("\n\nIt lands here:{}", bulleted(found.iter().map(place_of_use).collect())))
}

/// "`templates/app.yaml`, line 12: as `80` in `data.port`".
fn place_of_use(used: &Use<'_>) -> String {
    let landing = used.landing;
    let line = 1 + used.template.text[..landing.site.span.start].matches('\n').count();
    let is_known = used.output != Output::Unknown && !landing.text.is_empty();
    let printed = if is_known { format!("as {} ", code(&landing.text)) } else { String::new() };
    format!("{}, line {line}: {printed}in {}", whole_code(&used.template_name()), field(landing))
}

fn bulleted(mut lines: Vec<String>) -> String {
    lines.dedup();
    let mut list: String = lines.iter().take(MOST_LISTED).map(|line| format!("\n- {line}")).collect();
    if lines.len() > MOST_LISTED {
        _ = write!(list, "\n- and {} more", lines.len() - MOST_LISTED);
    }
    if list.is_empty() { list } else { format!("\n{list}") }
}

/// "`data.port` (ConfigMap, v1), which takes a string".
fn field(landing: &Landing) -> String {
    let mut text = landing.field.clone();
    if landing.standing == Standing::Key {
        text.insert_str(0, "the key of ");
    }
    text.extend(landing.owner.iter().map(|owner| format!(" ({owner})")));
    text.extend(landing.expectation.map(|field| format!(", which takes {}", field.described())));
    if !landing.is_sure {
        text += ", in a branch that these values may not take";
    }
    text
}

fn content(value: &ValueNode) -> String {
    match &value.content {
        Content::Unknown => "unknown".into(),
        Content::Null => "null".into(),
        Content::Bool(truth) => described(&Value::Bool(*truth)),
        Content::Number(number) => described(&Value::Number(*number)),
        Content::Text(text) => format!("the string {}", code(text)),
        Content::List(_) => "a list".into(),
        Content::Map(_) => "a mapping".into(),
    }
}
