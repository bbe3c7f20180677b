//! Follows the values through a template, to the text that it would print.
//!
//! The first pass takes the branches that the values choose. Each later one takes branches that no pass has taken
//! yet, and there the values that would have to be different count as unknown.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::Library;
use super::datum::{Data, Datum};
use super::functions;
use super::pipeline::{Command, Pipeline, Start, Term};
use super::store::Store;
use super::template::{Action, Branch, Control, Keyword, Part, Template};
use super::text::{Mark, Source, Text};
use super::values::{Key, Values};
use crate::Span;

const MOST_PASSES: usize = 32;
/// Blocks, parentheses and includes, counted together.
const MOST_DEPTH: usize = 128;

/// What one pass printed.
pub(super) struct Printout<'a> {
    pub text: Text<'a>,
    /// The actions of the template's own body, each with where its output stands.
    pub outputs: Vec<(&'a Action, Span)>,
}

pub(super) struct Flow<'a> {
    template: &'a Template,
    library: &'a Library,
    pub store: Store<'a>,
    /// The names that were looked up in the library.
    pub included: FxHashSet<String>,
    /// The first action at which a limit was reached.
    pub cut_short: Option<Span>,
    passes: usize,
    untaken: BTreeSet<usize>,
    outputs: Vec<(&'a Action, Span)>,
    /// The values that the condition being worked out has looked at.
    consulted: Vec<Key>,
    /// The named templates that are being run.
    calls: Vec<&'a str>,
    /// What they printed for `$`, when sure and when not, with the values that they looked at.
    printed: FxHashMap<(&'a str, bool), (Datum<'a>, Vec<Key>)>,
    top: Datum<'a>,
    sure: bool,
    is_new: bool,
    depth: usize,
    too_deep: bool,
}

struct Scope<'a> {
    template: &'a Template,
    is_included: bool,
    dot: Datum<'a>,
    variables: Vec<(&'a str, Datum<'a>)>,
    output: Text<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    Break,
    Continue,
}

fn controls(parts: &[Part]) -> impl Iterator<Item = &Control> {
    parts.iter().filter_map(|part| if let Part::Control(control) = part { Some(control) } else { None })
}

impl<'a> Iterator for Flow<'a> {
    type Item = Printout<'a>;

    fn next(&mut self) -> Option<Printout<'a>> {
        let (is_first, untaken) = (self.passes == 0, self.untaken.len());
        if !is_first && (untaken == 0 || self.passes == MOST_PASSES || self.store.spend(0).is_none()) {
            return None;
        }
        self.passes += 1;
        self.store.overwritten.clear();
        let mut scope = Scope::new(self.template, self.top.clone(), false);
        self.is_new = is_first;
        self.run(&self.template.body, &mut scope);
        let printout = Printout { text: scope.output, outputs: std::mem::take(&mut self.outputs) };
        (is_first || self.untaken.len() < untaken).then_some(printout)
    }
}

impl<'a> Scope<'a> {
    fn new(template: &'a Template, dot: Datum<'a>, is_included: bool) -> Self {
        Self { template, is_included, variables: vec![("", dot.clone())], dot, output: Text::default() }
    }

    fn variable(&mut self, name: &str) -> Option<&mut Datum<'a>> {
        self.variables.iter_mut().rev().find_map(|(other, value)| (*other == name).then_some(value))
    }

    fn bind(&mut self, name: &'a str, value: Datum<'a>, declares: bool) {
        match if declares { None } else { self.variable(name) } {
            Some(variable) => *variable = value,
            None => self.variables.push((name, value)),
        }
    }
}

impl<'a> Flow<'a> {
    pub(super) fn new(template: &'a Template, library: &'a Library, values: &'a Values) -> Self {
        let branches = controls(&template.body).flat_map(|control| &control.branches);
        let mut store = Store::new(values);
        Self {
            template,
            library,
            top: store.top(),
            store,
            printed: FxHashMap::default(),
            is_new: true,
            included: FxHashSet::default(),
            cut_short: None,
            passes: 0,
            untaken: branches.flat_map(|branch| branch.numbers.clone()).collect(),
            outputs: Vec::new(),
            consulted: Vec::new(),
            calls: Vec::new(),
            sure: true,
            depth: 0,
            too_deep: false,
        }
    }

    /// The head of the first branch that no pass was left for.
    pub(super) fn left_out(&self) -> Option<Span> {
        fn head_of(number: usize, parts: &[Part]) -> Option<Span> {
            let mut branches = controls(parts).flat_map(|control| &control.branches);
            let branch = branches.find(|branch| branch.numbers.contains(&number))?;
            head_of(number, &branch.body).or_else(|| Some(branch.head.span.clone()))
        }
        head_of(*self.untaken.first().filter(|_| self.passes == MOST_PASSES)?, &self.template.body)
    }

    fn is_spent(&mut self) -> bool {
        self.too_deep || self.store.spend(1).is_none()
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.too_deep |= self.depth == MOST_DEPTH;
        if self.is_spent() {
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    fn run(&mut self, parts: &'a [Part], scope: &mut Scope<'a>) -> Option<Jump> {
        for part in parts {
            if scope.is_included && self.is_spent() {
                break;
            }
            match part {
                Part::Text(span) => {
                    self.store.spend_bytes(span.len());
                    let (output, site) = (&mut scope.output, Some((scope.template, span.clone())));
                    let start = output.string.len();
                    output.marks.push(Mark {
                        span: start..start + span.len(),
                        source: Source::Literal,
                        site,
                        sure: self.sure,
                        is_new: self.is_new,
                    });
                    output.string += &scope.template.text[span.clone()];
                }
                Part::Action(index) => self.act(&scope.template.actions[*index], scope),
                Part::Control(control) => {
                    if let Some(jump) = self.deeper(|flow| flow.control(control, scope)).flatten() {
                        return Some(jump);
                    }
                }
                Part::Break => return Some(Jump::Break),
                Part::Continue => return Some(Jump::Continue),
            }
        }
        None
    }

    /// The value of an action, or an unknown if a limit is reached on the way.
    fn value(&mut self, action: &'a Action, scope: &mut Scope<'a>) -> Datum<'a> {
        let value = action.pipeline.as_ref().map_or(Datum::UNKNOWN, |pipeline| self.pipeline(pipeline, scope));
        if scope.is_included || !self.is_spent() {
            return value;
        }
        self.cut_short.get_or_insert(action.span.clone());
        self.too_deep = false;
        Datum::UNKNOWN
    }

    fn act(&mut self, action: &'a Action, scope: &mut Scope<'a>) {
        let value = self.value(action, scope);
        if let Some(pipeline) = action.pipeline.as_ref().filter(|_| !action.prints()) {
            return scope.bind(&pipeline.variables[0], value, pipeline.declares);
        }
        let mut text = value.printed();
        self.store.spend_on(&text);
        if text.marks.is_empty() {
            text.marks.push(Mark::new(0..text.string.len(), Source::Computed));
        }
        for mark in &mut text.marks {
            mark.site.get_or_insert((scope.template, action.span.clone()));
            (mark.sure, mark.is_new) = (mark.sure && self.sure, self.is_new);
        }
        let start = scope.output.string.len();
        scope.output.append(&text);
        if !scope.is_included {
            self.outputs.push((action, start..scope.output.string.len()));
        }
    }

    fn control(&mut self, control: &'a Control, scope: &mut Scope<'a>) -> Option<Jump> {
        self.store.spend(control.branches.len() / 4);
        let is_untaken = |branch: &Branch| self.untaken.range(branch.numbers.clone()).next().is_some();
        let wanted = control.branches.iter().position(is_untaken).filter(|_| self.passes > 1 && !scope.is_included);
        let (outer_variables, was_sure) = (scope.variables.len(), self.sure);
        let (mut doubted, mut guessed, mut jump) = (Vec::new(), false, None);
        for (index, branch) in control.branches.iter().enumerate() {
            let before = self.consulted.len();
            let mut value =
                if branch.keyword == Keyword::Else { Data::Bool(true).into() } else { self.value(&branch.head, scope) };
            let truth = self.store.truth(&value);
            let taken = wanted.map_or(truth != Some(false), |wanted| wanted == index);
            if truth != Some(taken) {
                doubted.extend(self.consulted[before..].iter().copied().filter(|key| self.store.doubted.insert(*key)));
                (guessed, self.sure, value) = (true, false, value.forgotten());
            }
            if let Some(pipeline) = branch.head.pipeline.as_ref().filter(|_| branch.keyword != Keyword::Range) {
                pipeline.variables.iter().for_each(|name| scope.bind(name, value.clone(), pipeline.declares));
            }
            if taken {
                jump = self.branch(branch, value, scope);
                break;
            }
        }
        scope.variables.truncate(outer_variables);
        doubted.iter().for_each(|key| _ = self.store.doubted.remove(key));
        self.sure = was_sure;
        if guessed {
            scope.output.vague = true;
            self.forget_assigned(control, scope);
        }
        jump
    }

    /// After a guess, nothing is known of the variables that any of the branches assigns to.
    fn forget_assigned(&mut self, control: &'a Control, scope: &mut Scope<'a>) {
        self.store.spend(control.actions.len() / 16);
        let pipelines =
            scope.template.actions[control.actions.clone()].iter().filter_map(|action| action.pipeline.as_ref());
        for name in pipelines.filter(|pipeline| !pipeline.declares).flat_map(|pipeline| &pipeline.variables) {
            if self.store.spend(scope.variables.len() / 16).is_some() {
                scope.bind(name, Datum::UNKNOWN, false);
            }
        }
    }

    fn branch(&mut self, branch: &'a Branch, value: Datum<'a>, scope: &mut Scope<'a>) -> Option<Jump> {
        let was_new = self.is_new;
        self.is_new |= !scope.is_included && self.untaken.remove(&branch.numbers.start);
        let outer_dot = scope.dot.clone();
        let jump = match branch.keyword {
            Keyword::If | Keyword::Else => self.run(&branch.body, scope),
            Keyword::With => {
                scope.dot = value;
                self.run(&branch.body, scope)
            }
            Keyword::Range => {
                self.range(branch, &value, scope);
                None
            }
        };
        (scope.dot, self.is_new) = (outer_dot, was_new);
        jump
    }

    fn range(&mut self, branch: &'a Branch, collection: &Datum<'a>, scope: &mut Scope<'a>) {
        let rounds: Vec<[Datum<'a>; 2]> = match self.store.children(collection) {
            Some(children) => (children.into_iter().zip(0..))
                .map(|((name, item), index)| {
                    [if collection.is_list() { Data::Int(index).into() } else { Text::new(&*name).into() }, item]
                })
                .collect(),
            None => vec![[Datum::UNKNOWN, collection.forgotten()]],
        };
        let outer_variables = scope.variables.len();
        for round in rounds {
            if let Some(pipeline) = &branch.head.pipeline {
                for (name, value) in pipeline.variables.iter().rev().zip(round.iter().rev()) {
                    scope.bind(name, value.clone(), pipeline.declares);
                }
            }
            [_, scope.dot] = round;
            let jump = self.run(&branch.body, scope);
            scope.variables.truncate(outer_variables);
            if jump == Some(Jump::Break) {
                break;
            }
            if self.is_spent() {
                self.cut_short = self.cut_short.take().or((!scope.is_included).then(|| branch.head.span.clone()));
                break;
            }
        }
    }

    fn pipeline(&mut self, pipeline: &'a Pipeline, scope: &mut Scope<'a>) -> Datum<'a> {
        let last = pipeline.commands.iter().fold(None, |piped, command| Some(self.command(command, piped, scope)));
        last.unwrap_or(Datum::UNKNOWN)
    }

    fn command(&mut self, command: &'a Command, piped: Option<Datum<'a>>, scope: &mut Scope<'a>) -> Datum<'a> {
        match (command.function(), command.terms.as_slice()) {
            (Some(name), [_, terms @ ..]) => {
                let arguments: Vec<Datum<'a>> = terms.iter().map(|term| self.term(term, scope)).chain(piped).collect();
                match (name, arguments.as_slice()) {
                    ("include" | "template", [name, dot]) => self.include(name, dot).unwrap_or(Datum::UNKNOWN),
                    _ => functions::call(name, &arguments, &mut self.store),
                }
            }
            (None, [term]) if piped.is_none() => self.term(term, scope),
            // A method, such as `.Files.Get`.
            _ => Datum::UNKNOWN,
        }
    }

    fn include(&mut self, name: &Datum<'a>, dot: &Datum<'a>) -> Option<Datum<'a>> {
        self.store.inspect(name);
        let name = name.as_str()?;
        self.store.spend_bytes(name.len())?;
        if !self.included.contains(name) {
            self.included.insert(name.into());
        }
        // The library's copy of this very file may be older.
        let other = self.library.get(name).filter(|other| other.path != self.template.path);
        let template = other.map_or(self.template, |other| other);
        let ((name, body), mut scope) =
            (template.definitions.get_key_value(name)?, Scope::new(template, dot.clone(), true));
        // A recursion that only a guess keeps going would never end.
        if !self.sure && self.calls.contains(&name.as_str()) {
            return None;
        }
        let is_usual = |flow: &Self, consulted: &[Key]| {
            dot.key() == flow.top.key()
                && flow.store.overwritten.is_empty()
                && !consulted.iter().any(|key| flow.store.doubted.contains(key))
        };
        if let Some((text, consulted)) = self.printed.get(&(name, self.sure)).filter(|(_, keys)| is_usual(self, keys)) {
            self.store.spend(consulted.len() / 8)?;
            self.consulted.extend(consulted);
            return Some(text.clone());
        }
        let before = self.consulted.len();
        self.calls.push(name);
        let done = self.deeper(|flow| flow.run(body, &mut scope));
        self.calls.pop();
        let text = Datum::from(done.filter(|_| !self.is_spent()).map(|_| scope.output)?);
        if is_usual(self, &self.consulted[before..]) {
            self.printed.insert((name, self.sure), (text.clone(), self.consulted[before..].to_vec()));
        }
        Some(text)
    }

    fn term(&mut self, term: &'a Term, scope: &mut Scope<'a>) -> Datum<'a> {
        match term {
            _ if self.is_spent() => Datum::UNKNOWN,
            Term::Function(name) => functions::call(name, &[], &mut self.store),
            Term::Text(text) => {
                self.store.spend_bytes(text.len()).map_or(Datum::UNKNOWN, |()| Text::new(&**text).into())
            }
            Term::Int(number) => Data::Int(*number).into(),
            Term::Float(number) => Data::Float(*number).into(),
            Term::Bool(truth) => Data::Bool(*truth).into(),
            Term::Nil => Data::Nil.into(),
            Term::Unknown => Datum::UNKNOWN,
            Term::Chain(start, fields) => {
                self.store.spend(fields.len() / 4 + scope.variables.len() / 16);
                let start = match start {
                    Start::Dot => Some(scope.dot.clone()),
                    Start::Variable(name) => scope.variable(name).cloned(),
                    Start::Group(pipeline) => self.deeper(|flow| flow.pipeline(pipeline, scope)),
                };
                let start = self.store.vetted(start.unwrap_or(Datum::UNKNOWN));
                let value = fields.iter().fold(start, |map, name| self.store.field(&map, name));
                // A branch that looks into a collection is no reason to doubt all that is in it.
                let has_content = value.key().is_some() && self.store.truth(&value) == Some(true);
                self.consulted.extend(value.origin.filter(|_| !has_content));
                value
            }
        }
    }
}
