//! What a template mentions, and where: fields, named templates and variables.
//!
//! The dot and the variables are followed through `with`, `range` and `:=`, so `.tag` under `with .Values.image` is a
//! mention of `.Values.image.tag`. A named template is taken to be given the top, as nearly all are.

use yamlens_gotemplate::{Token, lex_action};
use yamlens_model::Span;
use yamlens_syntax::MAX_DEPTH;

use super::Key;

pub(crate) const VALUES: &str = "Values";

type Tokens<'a, 't> = &'a [(Token<'t>, Span)];

/// A path from the top of a template's data, as an index into [`Outline::paths`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PathId(usize);

const TOP: PathId = PathId(0);

struct PathEnd {
    above: PathId,
    key: Key,
    length: usize,
    is_in_values: bool,
}

pub(crate) struct Mention {
    /// The name alone, without its dot or quotes. A variable keeps its `$`.
    pub span: Span,
    pub subject: Subject,
    /// A dot and a further name follow it.
    pub has_field: bool,
}

#[derive(PartialEq)]
pub(crate) enum Subject {
    Field(PathId),
    Include(String),
    Define(String),
    Variable { declaration: Span },
}

/// A `define` or a `block`.
pub(crate) struct Definition {
    pub name: String,
    pub name_span: Span,
    /// From its first action to its last.
    pub extent: Span,
    /// The comment that stands just before it.
    pub comment: Option<String>,
}

pub(crate) struct Variable {
    pub name: String,
    declaration: Span,
    path: Option<PathId>,
}

pub(crate) struct Outline {
    paths: Vec<PathEnd>,
    pub actions: Vec<Span>,
    pub mentions: Vec<Mention>,
    pub definitions: Vec<Definition>,
    /// Those that are in scope at the end of the text.
    pub variables: Vec<Variable>,
}

impl Outline {
    pub(crate) fn of(text: &str) -> Self {
        let paths = vec![PathEnd { above: TOP, key: Key::Any, length: 0, is_in_values: false }];
        let (actions, mentions, definitions, variables) = Default::default();
        let outline = Self { paths, actions, mentions, definitions, variables };
        let mut reader = Reader { outline, dot: Some(TOP), blocks: Vec::new() };
        let (mut offset, mut comment) = (0, None);
        let opening = memchr::memmem::Finder::new("{{");
        while let Some(distance) = opening.find(&text.as_bytes()[offset..]) {
            let action = lex_action(text, offset + distance);
            let comment_before = comment.take().filter(|_| text[offset..action.span.start].trim().is_empty());
            offset = action.span.end.max(action.span.start + "{{".len());
            reader.outline.actions.push(action.span.clone());
            match action.tokens.as_deref() {
                Some([]) => comment = Some(&text[action.span]),
                Some(tokens) => reader.action(tokens, action.span, comment_before),
                None => {}
            }
        }
        reader.outline
    }

    pub(crate) fn mention_at(&self, offset: usize) -> Option<&Mention> {
        let with_mark = |mention: &&Mention| mention.span.start == offset + 1;
        let within = |mention: &&Mention| (mention.span.start..=mention.span.end).contains(&offset);
        self.mentions.iter().find(within).or_else(|| self.mentions.iter().find(with_mark))
    }

    /// From the last key up to the first.
    fn keys_upwards(&self, path: PathId) -> impl Iterator<Item = &Key> {
        let ends = std::iter::successors(Some(&self.paths[path.0]), |end| Some(&self.paths[end.above.0]));
        ends.take(self.paths[path.0].length).map(|end| &end.key)
    }

    pub(crate) fn keys(&self, path: PathId) -> Vec<Key> {
        let mut keys: Vec<Key> = self.keys_upwards(path).cloned().collect();
        keys.reverse();
        keys
    }

    /// The mentions of the entries that stand directly under a path in `.Values`, each with its name.
    pub(crate) fn entries_under<'a>(&'a self, keys: &'a [Key]) -> impl Iterator<Item = (&'a str, &'a Mention)> {
        self.mentions.iter().filter_map(move |mention| {
            let Subject::Field(path) = mention.subject else { return None };
            let end = &self.paths[path.0];
            let is_under = end.is_in_values
                && end.length == keys.len() + 2
                && self.keys_upwards(end.above).zip(keys.iter().rev()).all(|(own, other)| own.may_be(other));
            is_under.then_some((end.key.name()?, mention))
        })
    }
}

/// An `if`, `with`, `range` or `define` that is not yet closed.
struct Block {
    outer_dot: Option<PathId>,
    outer_variables: usize,
    /// Its index, if it is a definition.
    definition: Option<usize>,
}

/// What a word or a pipeline stands for. `None` is something that has no path, or whose path is not known.
type Referent = Option<PathId>;

enum Operand<'a> {
    Function(&'a str),
    Text(&'a str, Span),
    Other(Referent),
}

impl Operand<'_> {
    fn referent(&self) -> Referent {
        match self {
            Self::Other(referent) => *referent,
            Self::Function(_) | Self::Text(..) => None,
        }
    }
}

struct Reader {
    outline: Outline,
    dot: Referent,
    blocks: Vec<Block>,
}

impl Reader {
    fn action(&mut self, tokens: Tokens<'_, '_>, span: Span, comment: Option<&str>) {
        match tokens {
            [(Token::Word("end"), _), ..] => self.close(span.end),
            [(Token::Word("else"), _), rest @ ..] => {
                self.dot = self.blocks.last().map_or(self.dot, |block| block.outer_dot);
                self.head(rest);
            }
            [(Token::Word("if" | "with" | "range"), _), ..] => {
                self.open(None);
                self.head(tokens);
            }
            [(Token::Word("define" | "block"), _), (Token::Text(name), quoted), rest @ ..] => {
                self.pipeline(&mut &*rest, 0);
                self.open(Some(self.outline.definitions.len()));
                self.dot = Some(TOP);
                let (name, name_span) = (name.clone(), within_quotes(quoted));
                self.mention(name_span.clone(), Subject::Define(name.clone()));
                let comment = comment.and_then(|action| Some(action.split_once("/*")?.1.rsplit_once("*/")?.0.into()));
                self.outline.definitions.push(Definition { name, name_span, extent: span, comment });
            }
            _ => _ = self.declaration(tokens, false),
        }
    }

    fn open(&mut self, definition: Option<usize>) {
        self.blocks.push(Block { outer_dot: self.dot, outer_variables: self.outline.variables.len(), definition });
    }

    fn close(&mut self, end: usize) {
        let Some(block) = self.blocks.pop() else { return };
        self.dot = block.outer_dot;
        self.outline.variables.truncate(block.outer_variables);
        if let Some(index) = block.definition {
            self.outline.definitions[index].extent.end = end;
        }
    }

    fn head(&mut self, tokens: Tokens<'_, '_>) {
        let [(Token::Word(keyword), _), rest @ ..] = tokens else { return };
        let referent = self.declaration(rest, *keyword == "range");
        if *keyword != "if" {
            self.dot = referent;
        }
    }

    /// Reads a pipeline with the variables before it, if it has any.
    fn declaration(&mut self, tokens: Tokens<'_, '_>, is_range: bool) -> Referent {
        let (names, mut rest) = match tokens.iter().take(4).position(|(token, _)| *token == Token::Declare) {
            Some(position) => (&tokens[..position], &tokens[position + 1..]),
            None => (&tokens[..0], tokens),
        };
        let whole = self.pipeline(&mut rest, 0);
        let referent = if is_range { self.below(whole, Key::Any) } else { whole };
        for (index, (token, span)) in names.iter().enumerate() {
            if let Token::Variable(name) = token {
                // Of two variables, the first is the key.
                let path = referent.filter(|_| index + 1 == names.len());
                self.outline.variables.push(Variable { name: (*name).into(), declaration: span.clone(), path });
                self.mention(span.clone(), Subject::Variable { declaration: span.clone() });
            }
        }
        referent
    }

    /// Reads up to the end, or past a closing parenthesis.
    fn pipeline(&mut self, tokens: &mut Tokens<'_, '_>, depth: usize) -> Referent {
        let (mut piped, mut operands) = (None, Vec::new());
        while let [(token, span), rest @ ..] = *tokens {
            *tokens = rest;
            let (start, end) = match token {
                Token::Close => break,
                Token::Pipe => {
                    operands.extend(piped.map(Operand::Other));
                    piped = Some(self.command(&std::mem::take(&mut operands)));
                    continue;
                }
                Token::Word(name) => {
                    operands.push(Operand::Function(name));
                    continue;
                }
                Token::Text(text) => {
                    operands.push(Operand::Text(text, within_quotes(span)));
                    continue;
                }
                Token::Field("") => (self.dot, span.end),
                Token::Field(name) => (self.field(self.dot, name, span.start + 1..span.end), span.end),
                Token::Variable(name) => (self.variable(name, span), span.end),
                Token::Open if depth < MAX_DEPTH => {
                    let inner = self.pipeline(tokens, depth + 1);
                    let last_taken = rest[..rest.len() - tokens.len()].last();
                    (inner, last_taken.map_or(span.end, |(_, closing)| closing.end))
                }
                _ => (None, span.end),
            };
            operands.push(Operand::Other(self.chain(start, end, tokens)));
        }
        operands.extend(piped.map(Operand::Other));
        self.command(&operands)
    }

    /// Reads the fields that follow something with no space between.
    fn chain(&mut self, mut referent: Referent, mut end: usize, tokens: &mut Tokens<'_, '_>) -> Referent {
        while let [(Token::Field(name), span), rest @ ..] = *tokens
            && span.start == end
        {
            if let Some(holder) = self.outline.mentions.last_mut().filter(|holder| holder.span.end == end) {
                holder.has_field = true;
            }
            referent = self.field(referent, name, span.start + 1..span.end);
            (end, *tokens) = (span.end, rest);
        }
        referent
    }

    fn command(&mut self, operands: &[Operand<'_>]) -> Referent {
        let [Operand::Function(function), arguments @ ..] = operands else { return operands.first()?.referent() };
        match (*function, arguments) {
            ("include" | "template", [Operand::Text(name, span), ..]) => {
                self.mention(span.clone(), Subject::Include((*name).into()));
                None
            }
            ("index" | "get", [collection, keys @ ..]) => self.looked_up(collection, keys),
            ("dig", [keys @ .., _, collection]) => self.looked_up(collection, keys),
            ("hasKey", [collection, keys @ ..]) => self.looked_up(collection, keys).and(None),
            ("default" | "required" | "deepCopy", _) => arguments.iter().rev().find_map(Operand::referent),
            ("coalesce" | "or", _) => arguments.iter().find_map(Operand::referent),
            ("first" | "last", [list]) => self.below(list.referent(), Key::Any),
            _ => None,
        }
    }

    fn looked_up(&mut self, collection: &Operand<'_>, keys: &[Operand<'_>]) -> Referent {
        keys.iter().fold(collection.referent(), |referent, key| match key {
            Operand::Text(name, span) => self.field(referent, name, span.clone()),
            _ => self.below(referent, Key::Any),
        })
    }

    fn variable(&mut self, name: &str, span: &Span) -> Referent {
        if name.is_empty() {
            return Some(TOP);
        }
        // A bound on the search keeps a text of nothing but declarations from taking quadratic time.
        let variable = self.outline.variables.iter().rev().take(1000).find(|variable| variable.name == name)?;
        let (declaration, path) = (variable.declaration.clone(), variable.path);
        self.mention(span.clone(), Subject::Variable { declaration });
        path
    }

    fn field(&mut self, above: Referent, name: &str, span: Span) -> Referent {
        // Helpers are often handed the top inside a mapping of their own, and then write `.context.Values`.
        let may_be_top = |path: PathId| {
            let is_of_subchart = self.outline.keys_upwards(path).last().and_then(Key::name) == Some("Subcharts");
            !self.outline.paths[path.0].is_in_values && !is_of_subchart
        };
        let above = if name == VALUES && above.is_none_or(may_be_top) { Some(TOP) } else { above };
        let is_method = name == "AsMap" && above.is_some_and(|path| self.outline.paths[path.0].is_in_values);
        if is_method {
            return above;
        }
        let path = self.below(above, Key::Named(name.into()))?;
        self.mention(span, Subject::Field(path));
        Some(path)
    }

    fn below(&mut self, above: Referent, key: Key) -> Referent {
        let above = above?;
        let outer = Some(&self.outline.paths[above.0]).filter(|outer| outer.length < MAX_DEPTH)?;
        let is_in_values = outer.is_in_values || (above == TOP && key.name() == Some(VALUES));
        let end = PathEnd { above, key, length: outer.length + 1, is_in_values };
        self.outline.paths.push(end);
        Some(PathId(self.outline.paths.len() - 1))
    }

    fn mention(&mut self, span: Span, subject: Subject) {
        self.outline.mentions.push(Mention { span, subject, has_field: false });
    }
}

fn within_quotes(span: &Span) -> Span {
    span.start + 1..span.end - 1
}
