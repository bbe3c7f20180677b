//! Fills in a quoted string, a heredoc or a template file.

use std::sync::Arc;

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use hcl_edit::template::{Directive, Element, ForTemplateExpr, HeredocTemplate, Interpolation as WrittenInterpolation};
use hcl_edit::template::{StringTemplate, Strip, Template};
use yamlens_model::Span;
use yamlens_model::value::FileRange;

use super::expressions::rounds;
use super::{Evaluator, Scope};
use crate::terraform::destination::{Destination, uses_of};
use crate::terraform::text::{Form, Interpolation, Text, TextOrigin};
use crate::terraform::value::{Kind, Value};

/// A template as a flat list, because `~` and a heredoc's margin take no notice of its nesting.
enum Token<'a> {
    /// At most one line. In a quoted string it has no offset, since escapes have changed it.
    Literal {
        text: &'a str,
        offset: Option<usize>,
    },
    Interpolation(&'a WrittenInterpolation),
    /// The numbers are the indices of the tokens that end its branches.
    If {
        condition: &'a Expression,
        first_end: usize,
        end: usize,
    },
    For {
        head: &'a ForTemplateExpr,
        end: usize,
    },
    End,
}

#[derive(Default)]
struct Tokens<'a> {
    list: Vec<Token<'a>>,
    /// The last token ends in `~}`.
    strips_next: bool,
}

impl<'a> Tokens<'a> {
    /// `source` is the file's text, unless the elements are those of a quoted string.
    fn of(elements: impl Iterator<Item = &'a Element>, source: Option<&'a str>) -> Self {
        let mut tokens = Self::default();
        elements.for_each(|element| tokens.add(element, source));
        tokens
    }

    fn add(&mut self, element: &'a Element, source: Option<&'a str>) {
        match element {
            Element::Literal(literal) => match source.zip(literal.span()) {
                Some((source, Span { mut start, end })) => {
                    for line in source[start..end].split_inclusive('\n') {
                        self.add_literal(line, Some(start));
                        start += line.len();
                    }
                }
                None => self.add_literal(literal, None),
            },
            Element::Interpolation(interpolation) => {
                self.add_mark(Token::Interpolation(interpolation), interpolation.strip);
            }
            Element::Directive(directive) => match &**directive {
                Directive::If(choice) => {
                    let start = self.add_mark(Token::End, choice.if_expr.strip);
                    choice.if_expr.template.iter().for_each(|element| self.add(element, source));
                    let first_end = self.list.len();
                    if let Some(otherwise) = &choice.else_expr {
                        self.add_mark(Token::End, otherwise.strip);
                        otherwise.template.iter().for_each(|element| self.add(element, source));
                    }
                    let end = self.add_mark(Token::End, choice.endif_expr.strip);
                    self.list[start] = Token::If { condition: &choice.if_expr.cond_expr, first_end, end };
                }
                Directive::For(repeat) => {
                    let start = self.add_mark(Token::End, repeat.for_expr.strip);
                    repeat.for_expr.template.iter().for_each(|element| self.add(element, source));
                    let end = self.add_mark(Token::End, repeat.endfor_expr.strip);
                    self.list[start] = Token::For { head: &repeat.for_expr, end };
                }
            },
        }
    }

    fn add_literal(&mut self, written: &'a str, offset: Option<usize>) {
        let text = if std::mem::take(&mut self.strips_next) { written.trim_start() } else { written };
        self.list.push(Token::Literal { text, offset: offset.map(|offset| offset + written.len() - text.len()) });
    }

    /// Returns the token's index.
    fn add_mark(&mut self, token: Token<'a>, strip: Strip) -> usize {
        if strip.strip_start()
            && let Some(Token::Literal { text, .. }) = self.list.last_mut()
        {
            *text = text.trim_end();
        }
        self.strips_next = strip.strip_end();
        self.list.push(token);
        self.list.len() - 1
    }

    /// Takes the least indentation off each line that is not blank. It is measured after `~` has done its work.
    fn remove_margin(&mut self) {
        let (mut margin, mut starts_line, mut indented) = (usize::MAX, true, Vec::new());
        for token in &mut self.list {
            let was_at_start = std::mem::replace(&mut starts_line, false);
            let Token::Literal { text, offset } = token else {
                margin = if was_at_start { 0 } else { margin };
                continue;
            };
            starts_line = text.ends_with('\n');
            if was_at_start && !(starts_line && text.trim_start().is_empty()) {
                margin = margin.min(text.chars().take_while(|c| c.is_whitespace()).count());
                indented.push((text, offset));
            }
        }
        for (text, offset) in indented {
            let length: usize = text.chars().take(margin).map(char::len_utf8).sum();
            (*text, *offset) = (&text[length..], offset.map(|offset| offset + length));
        }
    }
}

/// One way through a template's conditions.
#[derive(Default)]
struct Pass {
    text: Text,
    /// It takes the branches that the first pass has left out. A caller who wants those sets the variables, so their
    /// defaults are unknown.
    is_second: bool,
    has_left_out: bool,
    guesses: usize,
    /// Those of the loops that it is in.
    loop_variables: Vec<String>,
}

impl Evaluator<'_> {
    pub(super) fn quoted_template(&mut self, template: &StringTemplate, scope: &Scope<'_>) -> Value {
        let mut elements = template.iter();
        match (elements.next(), elements.next()) {
            (Some(Element::Interpolation(only)), None) => self.evaluate(&only.expr, scope),
            _ => self.fill(&Tokens::of(template.iter(), None), None, scope),
        }
    }

    pub(super) fn heredoc(&mut self, heredoc: &HeredocTemplate, range: FileRange, scope: &Scope<'_>) -> Value {
        let mut tokens = Tokens::of(heredoc.template.iter(), Some(scope.text));
        if scope.text[range.span.start..].starts_with("<<-") {
            tokens.remove_margin();
        }
        self.fill(
            &tokens,
            Some(TextOrigin { range, form: Form::Heredoc { marker: heredoc.delimiter.as_str().into() } }),
            scope,
        )
    }

    pub(super) fn template_file(&mut self, template: &Template, origin: TextOrigin, scope: &Scope<'_>) -> Value {
        self.fill(&Tokens::of(template.iter(), Some(scope.text)), Some(origin), scope)
    }

    fn fill(&mut self, tokens: &Tokens<'_>, origin: Option<TextOrigin>, scope: &Scope<'_>) -> Value {
        let mut values = Vec::new();
        for is_second in [false, true] {
            let mut pass = Pass { is_second, ..Pass::default() };
            if self.print(&tokens.list, 0..tokens.list.len(), &mut pass, scope).is_none() {
                return Value::default();
            }
            let guesses = pass.text.guesses + pass.guesses;
            values.push(Text { origin: origin.clone(), guesses, ..pass.text }.into());
            if !pass.has_left_out {
                break;
            }
        }
        let value = self.either(values);
        if origin.is_some() {
            self.found.texts.extend(uses_of(&value, &Destination::Unknown));
        }
        value
    }

    /// `None` if the work has run out.
    fn print(&mut self, tokens: &[Token<'_>], mut part: Span, pass: &mut Pass, scope: &Scope<'_>) -> Option<()> {
        while let Some(index) = part.next() {
            let length = pass.text.content.len();
            match &tokens[index] {
                Token::Literal { text, offset: Some(offset) } => copy_unescaped(text, *offset, &mut pass.text, scope),
                Token::Literal { text, offset: None } => pass.text.content += text,
                Token::Interpolation(interpolation) => self.print_interpolation(interpolation, pass, scope),
                Token::If { condition, first_end, end } => {
                    let condition = self.evaluate(condition, scope);
                    self.trace(&condition);
                    let branch = if pass.decide(&condition) { index + 1..*first_end } else { *first_end..*end };
                    self.print(tokens, branch, pass, scope)?;
                    part.start = *end;
                }
                Token::For { head, end } => {
                    let collection = self.evaluate(&head.collection_expr, scope);
                    self.trace_keys(&collection);
                    // Only one round of an unknown collection is printed, so that none seems to repeat another.
                    let count = if collection.elements().is_some() { usize::MAX } else { 1 };
                    pass.text.has_default |= collection.is_default;
                    for round in rounds(&collection).into_iter().take(count) {
                        if !self.spend(1 + scope.names.len(), || scope.range(&head.collection_expr)) {
                            return None;
                        }
                        let inner = scope.with(head.key_var.as_ref().map(|it| it.as_str()), &head.value_var, round);
                        let outer_count = pass.loop_variables.len();
                        pass.loop_variables
                            .extend(head.key_var.iter().chain([&head.value_var]).map(|it| it.as_str().into()));
                        self.print(tokens, index + 1..*end, pass, &inner)?;
                        pass.loop_variables.truncate(outer_count);
                    }
                    part.start = *end;
                }
                Token::End => {}
            }
            let range = || FileRange { file: scope.file, span: 0..0 };
            if !self.spend(1 + (pass.text.content.len() - length) / 8, range) {
                return None;
            }
        }
        Some(())
    }

    fn print_interpolation(&mut self, interpolation: &WrittenInterpolation, pass: &mut Pass, scope: &Scope<'_>) {
        let value = self.evaluate(&interpolation.expr, scope);
        // `8080` and `"8080"` print alike.
        self.trace(&value.printed().map_or_else(|| value.clone(), |text| Kind::Text(text).into()));
        let value = if pass.is_second && value.is_default { Value::default() } else { value };
        let start = pass.text.content.len();
        let text = value.printed().unwrap_or_else(|| Arc::new(unknown(interpolation, &pass.loop_variables, scope)));
        pass.text.append(&text);
        pass.text.has_default |= value.is_default;
        let (printed, expression) = (start..pass.text.content.len(), scope.range(&interpolation.expr).span);
        pass.text.interpolations.push(Interpolation { printed, range: scope.range(interpolation), expression, value });
    }
}

impl Pass {
    fn decide(&mut self, condition: &Value) -> bool {
        match condition.truth() {
            Some(truth) if !condition.is_default => truth,
            truth => {
                self.has_left_out = true;
                self.guesses += usize::from(truth.is_none() || self.is_second);
                truth.unwrap_or(true) != self.is_second
            }
        }
    }
}

/// An unknown interpolation stays as it is written where that is plain, so that messages can quote it. A loop's
/// variable does not, since the same name stands for something else in the next loop.
fn unknown(interpolation: &WrittenInterpolation, loop_variables: &[String], scope: &Scope<'_>) -> Text {
    let expression = &scope.text[scope.range(&interpolation.expr).span];
    let is_plain = expression.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let varies = loop_variables.iter().any(|name| expression.split('.').next() == Some(name));
    if is_plain && !varies {
        Text { content: format!("${{{expression}}}"), ..Text::unknown() }
    } else {
        Text::unknown()
    }
}

/// Copies a run of a heredoc or a template file, in which `$${` and `%%{` lose their first character.
fn copy_unescaped(run: &str, offset: usize, text: &mut Text, scope: &Scope<'_>) {
    let mut copied = 0;
    for (brace, _) in run.match_indices('{') {
        if run[..brace].ends_with("$$") || run[..brace].ends_with("%%") {
            text.copy(&run[copied..brace - 2], scope.file, offset + copied);
            copied = brace - 1;
        }
    }
    text.copy(&run[copied..], scope.file, offset + copied);
}
