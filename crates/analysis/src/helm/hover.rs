//! Hovers at both ends: what an action prints, and where a value lands.

use std::fmt::Write;
use std::path::Path;

use yamlens_readers::Value;
use yamlens_syntax::Kind;

use super::landing::{Landing, Standing};
use super::printed::Printed;
use super::setting::{Content, Setting};
use super::subject::Subject;
use super::text::{HOLE, Way};
use super::uses::{Use, Uses};
use crate::Hover;
use crate::model::file::File;
use crate::model::wording::{code, described, whole_code};

const MOST_LISTED: usize = 8;

pub(crate) fn on_action(file: File<'_>, offset: usize) -> Option<Hover> {
    let subject = Subject::of(file);
    let action = subject.template.action_at(offset).filter(|action| action.prints())?;
    let printed = Printed::of(file);
    let landings: Vec<&Landing> = printed.landings.iter().filter(|landing| landing.site == action.span).collect();
    let mut markdown = match printed.outputs.get(&action.span.end).map(String::as_str) {
        None => "This action is in a named template or a branch that was not followed.".into(),
        Some(HOLE) => "What this prints is **unknown**.".into(),
        Some("") => "This prints **nothing**.".into(),
        Some(text) => format!("This prints {}.", code(&text.replace(HOLE, "…"))),
    };
    let sentences = |landing: &Landing| {
        let value = landing.value.and_then(|(key, _)| Some((subject.values().name(key), subject.values().get(key)?)));
        let value = value.map(|(name, setting)| {
            let file = setting.file.file_name().unwrap_or_default().to_string_lossy();
            format!("{} is {} in {}. ", whole_code(&name), content(setting), code(&file))
        });
        let reading = landing.reading.as_ref().map(|reading| match (landing.standing, reading) {
            (Standing::Whole, _) | (_, Value::Str) => format!("kubectl reads **{}**. ", described(reading)),
            _ => format!("kubectl reads the whole value as **{}**. ", described(reading)),
        });
        format!("{}{}It lands in {}.", value.unwrap_or_default(), reading.unwrap_or_default(), field(landing))
    };
    match landings.as_slice() {
        [only] => _ = write!(markdown, " {}", sentences(only)),
        several => markdown += &bulleted(several.iter().copied().map(sentences).collect()),
    }
    Some(Hover { span: action.span.clone(), markdown })
}

/// Adds to the usual hover on a value or its key.
pub(crate) fn on_value(file: File<'_>, chart: &Path, offset: usize, mut hover: Hover) -> Hover {
    let node = file.source.leaf_at(offset).and_then(|leaf| leaf.as_child()?.value.resolved());
    let Some((node, path)) = node.zip(file.path) else { return hover };
    let is_collection = matches!(node.kind(), Kind::Mapping | Kind::Sequence);
    let span = node.span();
    let is_meant = |setting: &Setting| {
        let same_kind = || matches!(setting.content, Content::Map(_) | Content::List(_)) == is_collection;
        setting.span == span && same_kind() && *setting.file == *path
    };
    let uses = Uses::of(file, chart, path).only_of(is_meant, file);
    let mut found: Vec<Use<'_>> = uses.all().collect();
    found.sort_by_key(|used| (used.landing.fault.is_none(), !used.is_sure()));
    let line = |used: &Use<'_>| {
        let number = 1 + used.template.text[..used.landing.site.start].matches('\n').count();
        let is_shown = used.way != Way::Unknown && !used.landing.text.is_empty();
        let text = if is_shown { format!("as {} ", code(&used.landing.text)) } else { String::new() };
        format!("{}, line {number}: {text}in {}", whole_code(&used.template_name()), field(used.landing))
    };
    if found.is_empty() {
        hover.markdown += "\n\nNo template was seen to print it.";
    } else {
        hover.markdown += &format!("\n\nIt lands here:{}", bulleted(found.iter().map(line).collect()));
    }
    hover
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
    if !landing.sure {
        text += ", in a branch that these values may not take";
    }
    text
}

fn content(setting: &Setting) -> String {
    match &setting.content {
        Content::Unknown => "unknown".into(),
        Content::Null => "null".into(),
        Content::Bool(truth) => described(&Value::Bool(*truth)),
        Content::Number(number) => described(&Value::Number(*number)),
        Content::Text(text) => format!("the string {}", code(text)),
        Content::List(_) => "a list".into(),
        Content::Map(_) => "a mapping".into(),
    }
}
