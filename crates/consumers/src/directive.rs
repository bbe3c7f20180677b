//! `# yamlens:` comments, and the `# yaml-language-server:` comment that names a schema.

use yamlens_model::file::File;
use yamlens_model::{Overrides, Span, unknown_name};
use yamlens_readers::{Emitter, Reader};
use yamlens_syntax::SegmentView;

use super::{Profile, Syntax, consumer_names, flink_lines};

const WORDS: [&str; 7] = ["ignore", "ignore-file", "consumer", "readers", "rewritten-by", "schema", "templated"];

/// What one comment says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directive {
    pub span: Span,
    pub overrides: Overrides,
    pub ignores: Vec<Ignore>,
    /// What makes no sense in it, and why.
    pub mistakes: Vec<(Span, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ignore {
    pub whole_file: bool,
    /// The names as they are written, known or not. None means all rules.
    pub rules: Vec<(String, Span)>,
}

impl Directive {
    pub fn parse(span: Span, comment: &str) -> Self {
        let mut directive = Self { span, ..Self::default() };
        for part in comment.split('#').map(str::trim) {
            if let Some(words) = part.strip_prefix("yamlens:") {
                directive.words(comment, words);
            } else if let Some(words) = part.strip_prefix("yaml-language-server:") {
                // The location may hold a `#`, so it is taken from the whole comment.
                let location = if words.contains("$schema=") { comment.split_once("$schema=") } else { None };
                let location = location.and_then(|(_, rest)| rest.split_whitespace().next());
                directive.overrides.schema = location.filter(|name| *name != "none").map(str::to_owned);
            }
        }
        directive
    }

    fn words(&mut self, comment: &str, words: &str) {
        let mut rest = words.trim_start();
        while !rest.is_empty() {
            let name = rest.split([' ', '\t', '=', '[']).next().unwrap_or(rest);
            let after = &rest[name.len()..];
            let after = Some(after.trim_start()).filter(|list| list.starts_with('[')).unwrap_or(after);
            let (argument, length) = match after.as_bytes().first() {
                Some(b'[') => (after[1..].split(']').next().unwrap_or_default(), 2),
                Some(b'=') => (after[1..].split(char::is_whitespace).next().unwrap_or_default(), 1),
                _ => ("", 0),
            };
            rest = after.get(argument.len() + length..).unwrap_or_default().trim_start();
            let names = argument.split(',').map(str::trim).filter(|name| !name.is_empty());
            match name {
                "ignore" | "ignore-file" if after.starts_with('[') && names.clone().next().is_none() => {
                    return self.mistake(comment, name, "name a rule between the brackets, or leave them out".into());
                }
                "ignore" | "ignore-file" => {
                    let rules = names.map(|rule| (rule.to_owned(), self.span_of(comment, rule))).collect();
                    self.ignores.push(Ignore { whole_file: name != "ignore", rules });
                    // What follows is the reason, in the user's words.
                    return;
                }
                "consumer" | "readers" | "rewritten-by" | "schema" if argument.is_empty() => {
                    return self.mistake(comment, name, format!("`{name}` needs a value, with no spaces: `{name}=…`"));
                }
                "consumer" if consumer_names().any(|known| known == argument) => {
                    self.overrides.consumer = Some(argument.into())
                }
                "consumer" => self.mistake(comment, argument, unknown_name("consumer", argument, consumer_names())),
                "readers" => {
                    for reader in names.clone().filter(|name| Reader::from_name(name).is_none()) {
                        self.mistake(
                            comment,
                            reader,
                            unknown_name("reader", reader, Reader::ALL.iter().map(|r| r.name())),
                        );
                    }
                    self.overrides.readers = Some(names.filter_map(Reader::from_name).collect());
                }
                "rewritten-by" => match Emitter::from_name(argument) {
                    Some(emitter) => self.overrides.rewritten_by = Some(emitter),
                    None => self.mistake(
                        comment,
                        argument,
                        unknown_name("emitter", argument, Emitter::ALL.iter().map(|e| e.name())),
                    ),
                },
                "templated" => match argument.parse() {
                    Ok(templated) => self.overrides.templated = Some(templated),
                    Err(_) => return self.mistake(comment, name, "write `templated=true` or `templated=false`".into()),
                },
                "schema" => self.overrides.schema = Some(argument.into()),
                _ => return self.mistake(comment, name, unknown_name("directive", name, WORDS)),
            }
        }
    }

    fn mistake(&mut self, comment: &str, word: &str, message: String) {
        self.mistakes.push((self.span_of(comment, word), message));
    }

    /// `word` is a slice of `comment`.
    fn span_of(&self, comment: &str, word: &str) -> Span {
        let start = self.span.start + (word.as_ptr().addr() - comment.as_ptr().addr());
        start..start + word.len()
    }
}

/// All the comments in a file that may speak to yamlens, in order.
pub fn directives(file: File<'_>, profile: &Profile) -> Vec<Directive> {
    if profile.syntax == Syntax::Yaml {
        let all = file.source.noteworthy().flat_map(SegmentView::directives);
        return all
            .filter(|(_, text)| text.starts_with('#'))
            .map(|(span, text)| Directive::parse(span, text))
            .collect();
    }
    let text = file.source.rope().to_string();
    let comments = flink_lines::lines(&text).into_iter().filter_map(|line| line.comment);
    comments.map(|comment| Directive::parse(comment.span(), comment.text)).collect()
}

/// The comments at the top of the document that begins with this segment.
pub fn modelines(first: SegmentView<'_>) -> impl Iterator<Item = Directive> {
    let content = first.root().map_or(usize::MAX, |root| root.span().start);
    let at_top = first.directives().take_while(move |(span, _)| span.start < content);
    at_top.map(|(span, comment)| Directive::parse(span, comment))
}

/// The settings, and what the top of the file adds to them.
pub fn file_overrides(file: File<'_>) -> Overrides {
    let mut overrides = file.settings.overrides.clone();
    for directive in file.source.segments().take(1).flat_map(modelines) {
        overrides.merge(&directive.overrides);
    }
    overrides
}
