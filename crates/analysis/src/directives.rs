//! `# yamlens:` comments, and the `# yaml-language-server:` comment that names a schema.

use std::collections::BTreeSet;

use ropey::Rope;
use yamlens_readers::{Emitter, Reader};
use yamlens_syntax::Source;

use crate::rules::{invalid_directive, syntax_error};
use crate::{Edit, Finding, Overrides, RULES, Severity, Span, consumer_names, unknown_name};

const WORDS: [&str; 6] = ["ignore", "ignore-file", "consumer", "readers", "rewritten-by", "schema"];

/// What one comment says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Directive {
    pub span: Span,
    pub overrides: Overrides,
    pub ignores: Vec<Ignore>,
    pub mistakes: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ignore {
    whole_file: bool,
    /// None means all.
    rules: Vec<String>,
}

impl Directive {
    pub(crate) fn parse(span: Span, comment: &str) -> Self {
        let mut directive = Self { span, ..Self::default() };
        for part in comment.split('#').map(str::trim) {
            if let Some(words) = part.strip_prefix("yamlens:") {
                directive.words(comment, words);
            } else if let Some(words) = part.strip_prefix("yaml-language-server:") {
                // The location may hold a `#`, so it is taken from the whole comment.
                let location = comment.split_once("$schema=").filter(|_| words.contains("$schema="));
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
                Some(b'=') => (
                    after[1..]
                        .split_whitespace()
                        .next()
                        .filter(|_| !after[1..].starts_with(char::is_whitespace))
                        .unwrap_or_default(),
                    1,
                ),
                _ => ("", 0),
            };
            rest = after.get(argument.len() + length..).unwrap_or_default().trim_start();
            let names = argument.split(',').map(str::trim).filter(|name| !name.is_empty());
            match name {
                "ignore" | "ignore-file" if after.starts_with('[') && names.clone().next().is_none() => {
                    return self.mistake(comment, name, "name a rule between the brackets, or leave them out".into());
                }
                "ignore" | "ignore-file" => {
                    let known = || RULES.iter().map(|rule| rule.name);
                    for rule in names.clone().filter(|rule| !known().any(|name| name == *rule)) {
                        self.mistake(comment, rule, unknown_name("rule", rule, known()));
                    }
                    self.ignores
                        .push(Ignore { whole_file: name != "ignore", rules: names.map(str::to_owned).collect() });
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
                "schema" => self.overrides.schema = Some(argument.into()),
                _ => return self.mistake(comment, name, unknown_name("directive", name, WORDS)),
            }
        }
    }

    /// `word` is a slice of `comment`.
    fn mistake(&mut self, comment: &str, word: &str, message: String) {
        let start = self.span.start + (word.as_ptr() as usize - comment.as_ptr() as usize);
        self.mistakes.push(Finding::new(&invalid_directive::RULE, Severity::Error, start..start + word.len(), message));
    }
}

/// Drops the findings that a comment silences: one on their line, one alone above it, or one for the whole file.
pub(crate) fn drop_ignored(findings: &mut Vec<Finding>, directives: &[Directive], rope: &Rope) {
    let mut scopes: Vec<(Option<usize>, &Ignore)> = Vec::new();
    let mut target = 0;
    for directive in directives.iter().filter(|directive| !directive.ignores.is_empty()) {
        let line = rope.byte_to_line(directive.span.start);
        let is_comment = |line: usize| rope.line(line).chars().find(|c| !c.is_whitespace()) == Some('#');
        // Comments in one block share their target.
        target = (line.max(target)..rope.len_lines()).find(|line| !is_comment(*line)).unwrap_or(line);
        for ignore in &directive.ignores {
            scopes.push(((!ignore.whole_file).then_some(target), ignore));
            // A comment may also silence what is said about a comment below it.
            scopes.extend((line + 1..target).take(1).map(|below| (Some(below), ignore)));
        }
    }
    if scopes.is_empty() {
        return;
    }
    scopes.sort_by_key(|(line, _)| *line);
    let silences = |line: Option<usize>, rule: &str| {
        let here = scopes[scopes.partition_point(|(at, _)| *at < line)..].iter().take_while(|(at, _)| *at == line);
        here.into_iter().any(|(_, ignore)| ignore.rules.is_empty() || ignore.rules.iter().any(|name| name == rule))
    };
    findings.retain(|finding| {
        !silences(None, finding.rule) && !silences(Some(rope.byte_to_line(finding.span.start)), finding.rule)
    });
}

/// Adds the comment that silences findings of one line. There is none if it would land inside a scalar.
pub(crate) fn ignore_edit(findings: &[Finding], source: &Source) -> Option<Edit> {
    let rope = source.rope();
    let number = rope.byte_to_line(findings.first()?.span.start);
    let (start, line) = (rope.line_to_byte(number), rope.line(number).to_string());
    let rules: BTreeSet<&str> = findings.iter().map(|finding| finding.rule).collect();
    let comment = format!("# yamlens: ignore[{}]", Vec::from_iter(rules).join(", "));
    let end = start + line.trim_end().len();
    // In a block, the finding is an embedded file's, which has comments of its own.
    let splits_scalar = |offset: usize| {
        let leaf = source.leaf_at(offset).filter(|leaf| !leaf.written().starts_with(['|', '>']));
        leaf.is_some_and(|leaf| leaf.span().start < offset && offset < leaf.span().end)
    };
    let is_broken = |finding: &Finding| finding.rule == syntax_error::RULE.name || finding.span.end > end;
    if !(findings.iter().any(is_broken) || splits_scalar(end) || line.trim_start().starts_with('#')) {
        return Some(Edit { span: end..end, text: format!("  {comment}") });
    }
    let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
    let line_end = if rope.line(0).to_string().ends_with("\r\n") { "\r\n" } else { "\n" };
    (!splits_scalar(start)).then(|| Edit { span: start..start, text: format!("{indent}{comment}{line_end}") })
}
