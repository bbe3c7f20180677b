//! Hovers at both ends: what an action prints, and where a value lands.

use std::fmt::Write;
use std::path::Path;

use yamlens_check::rules::template::SCALAR_RULES;
use yamlens_consumers::ChartPart;
use yamlens_consumers::chart::layout;
use yamlens_consumers::chart::layout::VALUES_FILE;
use yamlens_deploy::helm::{Cure, Followed, Landing, OpenTemplate, Position, Use, Uses};
use yamlens_gotemplate::{HOLE, Output};
use yamlens_model::Severity;
use yamlens_model::file::File;
use yamlens_model::value::{Content, Value};
use yamlens_model::wording::{code, described, whole_code};
use yamlens_readers::Value as Reading;
use yamlens_syntax::Kind;

use super::all_actions;
use crate::Hover;
use crate::chart::defaults::ValuesFile;
use crate::chart::outline::{Subject, VALUES};
use crate::chart::{self, Key, ValuePath};
use crate::fields::Facts;
use crate::markdown;

const MAX_LISTED: usize = 8;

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

fn line_at(path: &Path, offset: usize, file: File<'_>) -> usize {
    1 + file.lookup.read(path).unwrap_or_default().bytes().take(offset).filter(|byte| *byte == b'\n').count()
}

fn link_to(path: &Path, offset: usize, file: File<'_>) -> String {
    line_link(&path.file_name().unwrap_or_default().to_string_lossy(), path, line_at(path, offset, file))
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
    let descriptions: Vec<String> = landings.map(|landing| from_value_to_field(landing, &followed, file)).collect();
    match descriptions.as_slice() {
        [only] => _ = write!(markdown, " {only}"),
        _ => markdown += &bulleted(descriptions),
    }
    Some(Hover { span: action.span.clone(), markdown })
}

/// A sentence each for the value, for what kubectl reads, and for the field.
fn from_value_to_field(landing: &Landing, followed: &Followed, file: File<'_>) -> String {
    let mut sentences = String::new();
    if let Some((name, value)) = followed.name_of(landing).zip(followed.value_of(landing)) {
        let file_name = value.origin.file.file_name().unwrap_or_default().to_string_lossy();
        let place = markdown::link(
            &code(&file_name),
            &value.origin.file,
            line_at(&value.origin.file, value.origin.span.start, file),
        );
        _ = write!(sentences, "{} is {} in {place}. ", whole_code(&name), content(value));
    }
    sentences.extend(reading(landing).map(|sentence| sentence + " "));
    format!("{sentences}It lands in {}.{}", field(landing), verdict(landing))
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
    Some(format!("\n\nIt lands here:{}", bulleted(found.iter().map(place_of_use).collect())))
}

/// "`templates/app.yaml`, line 12: as `80` in `data.port`".
fn place_of_use(used: &Use<'_>) -> String {
    let landing = used.landing;
    let line = 1 + used.template.text[..landing.site.span.start].matches('\n').count();
    let is_known = used.output != Output::Unknown && !landing.text.is_empty();
    let printed = if is_known { format!("as {} ", code(&landing.text)) } else { String::new() };
    let place = line_link(&used.template_name(), &used.template.path, line);
    let reading = reading(landing).filter(|_| is_known).map(|sentence| format!(" {sentence}")).unwrap_or_default();
    format!("{place}: {printed}in {}.{reading}{}", field(landing), verdict(landing))
}

fn bulleted(mut lines: Vec<String>) -> String {
    lines.dedup();
    let mut list: String = lines.iter().take(MAX_LISTED).map(|line| format!("\n- {line}")).collect();
    if lines.len() > MAX_LISTED {
        _ = write!(list, "\n- and {} more", lines.len() - MAX_LISTED);
    }
    if list.is_empty() { list } else { format!("\n{list}") }
}

/// "`data.port` (ConfigMap, v1), which takes a string".
fn field(landing: &Landing) -> String {
    let mut text = landing.field.clone();
    if landing.position == Position::Key {
        text.insert_str(0, "the key of ");
    }
    text.extend(landing.owner.iter().map(|owner| format!(" ({owner})")));
    text.extend(landing.expectation.map(|field| format!(", which takes {}", field.described())));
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
