//! What may be written inside a template's `{{ … }}`: fields, variables, named templates and functions.

use std::collections::BTreeMap;
use std::path::Path;

use yamlens_model::file::File;
use yamlens_model::quoting::double_quoted;
use yamlens_model::wording::printable;
use yamlens_model::{Edit, Span};
use yamlens_syntax::Source;

use super::{Completion, CompletionKind, Completions, probe};
use crate::chart::outline::{Outline, Subject, VALUES};
use crate::chart::{self, Key, ValuePath};
use crate::fields::Facts;
use crate::markdown;

/// Each line has a function's name and its parameters.
const FUNCTIONS: &str = include_str!("helm_functions.txt");

const KEYWORDS: [&str; 10] = ["if", "else", "end", "with", "range", "define", "block", "template", "break", "continue"];

/// The fields of Helm's built-in objects, by the path to each object.
const BUILT_IN: [(&str, &str); 8] = [
    ("", "Values Release Chart Capabilities Files Template Subcharts"),
    ("Release", "Name Namespace Service Revision IsInstall IsUpgrade"),
    (
        "Chart",
        "Name Version AppVersion APIVersion Annotations Dependencies Deprecated Description Home Icon Keywords KubeVersion Maintainers Sources Type",
    ),
    ("Capabilities", "APIVersions KubeVersion HelmVersion"),
    ("Capabilities.APIVersions", "Has"),
    ("Capabilities.KubeVersion", "Version Major Minor"),
    ("Files", "Get GetBytes Glob Lines AsConfig AsSecrets"),
    ("Template", "Name BasePath"),
];

/// An action in which the cursor stands. It need not be closed.
pub(super) struct OpenAction {
    /// The whole template.
    text: String,
    start: usize,
    cursor: usize,
    /// Where the string begins that the cursor is in, after its quote.
    string_start: Option<usize>,
}

impl OpenAction {
    pub(super) fn at(source: &Source, cursor: usize) -> Option<Self> {
        let text = source.rope().to_string();
        let start = text[..cursor].rfind("{{")?;
        let (mut string_start, mut is_escaped) = (None, false);
        for (at, character) in text[start..cursor].char_indices().map(|(at, character)| (start + at, character)) {
            match (string_start, character) {
                (_, '\n' | '\r') => (string_start, is_escaped) = (None, false),
                _ if std::mem::take(&mut is_escaped) => {}
                (None, '}') => return None,
                (None, '"') => string_start = Some(at + 1),
                (Some(_), '\\') => is_escaped = true,
                (Some(_), '"') => string_start = None,
                _ => {}
            }
        }
        // One that is left open on an earlier line, and never closed, does not reach this far.
        let rest = &text[cursor..];
        let is_closed = || rest.find("}}").is_some_and(|end| !rest[..end].contains("{{"));
        (!text[start..cursor].contains('\n') || is_closed()).then_some(Self { text, start, cursor, string_start })
    }

    pub(super) fn completions(&self, chart: &Path, file: File<'_>) -> Option<Completions> {
        let body = self.text[self.start + "{{".len()..self.cursor].trim_start_matches('-').trim_start();
        if body.starts_with("/*") {
            return None;
        }
        let span = self.word();
        let before = &self.text[self.start + "{{".len()..span.start];
        let last_word = before.trim_end().rsplit(|c: char| !is_name_part(c)).next().unwrap_or_default();
        let items = match before.chars().next_back() {
            _ if self.string_start.is_some() => self.in_string(&span, chart, file)?,
            Some('.') => self.fields(&span, chart, file)?,
            Some('$') => return Some(self.variables(&span)),
            Some(' ') if matches!(last_word, "include" | "template") => {
                named_templates(chart, file, |name| double_quoted(name) + self.lacking_argument(span.end))
            }
            Some('"' | ')') => return None,
            _ => functions(before.trim_start_matches('-').trim()),
        };
        Some(Completions::new(span.clone(), &self.text[span.start..self.cursor], items))
    }

    /// The name around the cursor, or the content of its string.
    fn word(&self) -> Span {
        let (before, after) = self.text.split_at(self.cursor);
        let Some(start) = self.string_start else {
            let end = self.text.len() - after.trim_start_matches(is_name_part).len();
            return before.trim_end_matches(is_name_part).len()..end;
        };
        let stop = after.find(['"', ' ', '}', '\n', '\r']).filter(|at| after[*at..].starts_with('"'));
        start..self.cursor + stop.unwrap_or(0)
    }

    /// The outline of the text up to the word, with the probe in its place.
    fn outline_to(&self, span: &Span) -> Outline {
        let quote = if self.string_start.is_some() { "\"" } else { "" };
        Outline::of(&format!("{}{}{quote} }}}}", &self.text[..span.start], probe::WORD))
    }

    /// The dot that a named template is usually given, unless something follows.
    fn lacking_argument(&self, end: usize) -> &'static str {
        let rest = self.text[end..].trim_start_matches(' ');
        if rest.is_empty() || rest.starts_with(['}', '|', ')', '-', '\n', '\r']) { " ." } else { "" }
    }

    fn in_string(&self, span: &Span, chart: &Path, file: File<'_>) -> Option<Vec<Completion>> {
        let is_closed = self.text[span.end..].starts_with('"');
        let content = |name: &str| {
            let quoted = double_quoted(name);
            quoted[1..quoted.len() - usize::from(is_closed)].to_owned()
        };
        let outline = self.outline_to(span);
        match &outline.mentions.iter().find(|mention| mention.span.start == span.start)?.subject {
            Subject::Include(_) => {
                let argument = if is_closed { "" } else { self.lacking_argument(span.end) };
                Some(named_templates(chart, file, |name| content(name) + argument))
            }
            Subject::Field(path) => {
                let mut items = fields_beside(&outline.keys(*path), chart, file);
                items.iter_mut().for_each(|item| item.text = content(&item.text));
                Some(items)
            }
            _ => None,
        }
    }

    fn fields(&self, span: &Span, chart: &Path, file: File<'_>) -> Option<Vec<Completion>> {
        let outline = self.outline_to(span);
        let mention = outline.mentions.iter().find(|mention| mention.span.start == span.start)?;
        let Subject::Field(path) = mention.subject else { return None };
        let before = &self.text[..span.start];
        let chain_start = before.trim_end_matches(|c: char| is_name_part(c) || c == '.' || c == '$').len();
        let holder = Some(&before[chain_start..before.len() - ".".len()]).filter(|it| !it.is_empty()).unwrap_or(".");
        let writable = |item: Completion| {
            if item.text.starts_with(|c: char| is_name_part(c) && !c.is_numeric())
                && item.text.chars().all(is_name_part)
            {
                return Some(item);
            }
            // A name such as `my-key` cannot follow a dot.
            let other_edit = Some(Edit { span: chain_start..span.start, text: format!("(index {holder} ") });
            let text = double_quoted(&item.text) + ")";
            (!before[..chain_start].ends_with(')')).then_some(Completion { text, other_edit, ..item })
        };
        Some(fields_beside(&outline.keys(path), chart, file).into_iter().filter_map(writable).collect())
    }

    fn variables(&self, span: &Span) -> Completions {
        let mut items: Vec<Completion> = Vec::new();
        for variable in Outline::of(&self.text[..self.start]).variables.iter().rev().take(super::MAX_ITEMS) {
            let name = format!("${}", variable.name);
            if items.iter().all(|item| item.label != name) {
                items.push(Completion::new(CompletionKind::Variable, &name, &name));
            }
        }
        Completions::new(span.start - "$".len()..span.end, &self.text[span.start..self.cursor], items)
    }
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The names that could stand in place of the last key of a path from the top.
fn fields_beside(keys: &[Key], chart: &Path, file: File<'_>) -> Vec<Completion> {
    let above = &keys[..keys.len().saturating_sub(1)];
    if above.first().and_then(Key::name) != Some(VALUES) {
        let path = above.iter().map(|key| key.name().unwrap_or("*")).collect::<Vec<_>>().join(".");
        let names = BUILT_IN.iter().filter(|(object, _)| *object == path).flat_map(|(_, names)| names.split(' '));
        return names.map(|name| Completion::new(CompletionKind::Variable, name, name)).collect();
    }
    let entries = ValuePath { chart: chart.into(), keys: above[1..].to_vec() }.entries(file, |_| true);
    let completion = |(name, facts): (String, Facts)| {
        let item = Completion::new(CompletionKind::Variable, printable(&name), &name);
        Completion { detail: facts.summary(), documentation: facts.documentation(), ..item }
    };
    entries.into_iter().map(completion).collect()
}

/// `written` gives the text that is inserted for a name.
fn named_templates(chart: &Path, file: File<'_>, written: impl Fn(&str) -> String) -> Vec<Completion> {
    let mut items: BTreeMap<String, Completion> = BTreeMap::new();
    for chart in chart::family(chart, file.lookup) {
        for (path, outline) in chart::templates(&chart, file) {
            for definition in &outline.definitions {
                items.entry(definition.name.clone()).or_insert_with(|| Completion {
                    detail: printable(&path.file_name().unwrap_or_default().to_string_lossy()).into(),
                    documentation: definition.comment.as_deref().map(markdown::prose).unwrap_or_default(),
                    ..Completion::new(
                        CompletionKind::NamedTemplate,
                        printable(&definition.name),
                        written(&definition.name),
                    )
                });
            }
        }
    }
    items.into_values().collect()
}

/// `before` is what the action holds before the word.
fn functions(before: &str) -> Vec<Completion> {
    let keywords = match before {
        "" => &KEYWORDS[..],
        "else" => &["if", "with"],
        _ => &[],
    };
    let keywords = keywords.iter().map(|keyword| Completion::new(CompletionKind::Function, *keyword, *keyword));
    let functions = FUNCTIONS.lines().map(|line| {
        let name = line.split(' ').next().unwrap_or(line);
        Completion { detail: line.into(), ..Completion::new(CompletionKind::Function, name, name) }
    });
    keywords.chain(functions).collect()
}
