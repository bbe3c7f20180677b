//! The value of a pipeline.

use super::scope::Scope;
use super::{Evaluator, FailureKind};
use crate::functions;
use crate::parse::{ChainStart, Command, Pipeline, Term};
use crate::text::Text;
use crate::value::{Data, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn pipeline(&mut self, pipeline: &'a Pipeline, scope: &mut Scope<'a>) -> Value<'a> {
        let mut piped = None;
        for command in &pipeline.commands {
            piped = Some(self.command(command, piped, scope));
        }
        piped.unwrap_or(Value::UNKNOWN)
    }

    fn command(&mut self, command: &'a Command, piped: Option<Value<'a>>, scope: &mut Scope<'a>) -> Value<'a> {
        match command.terms.as_slice() {
            [Term::Function(function), terms @ ..] => {
                let mut arguments = self.arguments(function, terms, scope);
                arguments.extend(piped);
                match (&**function, arguments.as_slice()) {
                    ("include" | "template", [name, dot]) => {
                        self.include(name, dot).unwrap_or_else(|| self.unknown_include(name, dot))
                    }
                    _ => {
                        self.check_arguments(function, &arguments);
                        functions::call(function, &arguments, &mut self.runtime)
                    }
                }
            }
            [term] if piped.is_none() => self.term(term, scope),
            // A method with arguments.
            terms if self.runtime.audit.is_some() => {
                let arguments: Vec<Value<'a>> = terms.iter().map(|term| self.term(term, scope)).chain(piped).collect();
                arguments.iter().for_each(|argument| self.runtime.lose(argument));
                Value::UNKNOWN
            }
            [Term::Chain(_, fields), terms @ ..] => {
                let arguments: Vec<Value<'a>> = terms.iter().map(|term| self.term(term, scope)).chain(piped).collect();
                self.runtime.host.method(fields, &arguments).unwrap_or(Value::UNKNOWN)
            }
            _ => Value::UNKNOWN,
        }
    }

    /// All are evaluated, though Go stops at the first that settles an `and` or an `or`.
    fn arguments(&mut self, function: &str, terms: &'a [Term], scope: &mut Scope<'a>) -> Vec<Value<'a>> {
        let was_skipped = self.may_be_skipped;
        let mut arguments = Vec::with_capacity(terms.len() + 1);
        for term in terms {
            let argument = self.term(term, scope);
            if matches!(function, "and" | "or") {
                self.may_be_skipped |= self.runtime.truth(&argument) != Some(function == "and");
            }
            arguments.push(argument);
        }
        self.may_be_skipped = was_skipped;
        arguments
    }

    fn term(&mut self, term: &'a Term, scope: &mut Scope<'a>) -> Value<'a> {
        if self.is_exhausted() {
            return Value::UNKNOWN;
        }
        match term {
            Term::Function(name) => functions::call(name, &[], &mut self.runtime),
            Term::Text(text) => match self.runtime.spend_bytes(text.len()) {
                Some(()) => Text::new(&**text).into(),
                None => Value::UNKNOWN,
            },
            Term::Int(number) => Data::Int(*number).into(),
            Term::Float(number) => Data::Float(*number).into(),
            Term::Bool(truth) => Data::Bool(*truth).into(),
            Term::Nil => Data::Nil.into(),
            Term::Unknown => Value::UNKNOWN,
            Term::Chain(start, fields) => self.chain(start, fields, scope),
        }
    }

    fn chain(&mut self, start: &'a ChainStart, fields: &[Box<str>], scope: &mut Scope<'a>) -> Value<'a> {
        self.runtime.spend(fields.len() / 4 + scope.variables.len() / 16);
        let is_of_dot = matches!(start, ChainStart::Dot);
        let start = match start {
            ChainStart::Dot => Some(scope.dot.clone()),
            ChainStart::Variable(name) => scope.variable(name).cloned(),
            ChainStart::Parentheses(pipeline) => self.nested(|this| this.pipeline(pipeline, scope)),
        };
        let mut value = self.runtime.unless_in_doubt(start.unwrap_or(Value::UNKNOWN));
        if is_of_dot && self.lacks_top(&value, fields) {
            self.note_failure(FailureKind::NotTheTop(fields[0].clone()));
            self.runtime.lose(&value);
            return Value::UNKNOWN;
        }
        for (index, name) in fields.iter().enumerate() {
            value = self.checked_field(&value, name, index == 0);
        }
        // A condition that looks into a collection is no reason to doubt all that is in it.
        let is_filled_collection = value.collection_id().is_some() && self.runtime.truth(&value) == Some(true);
        if !is_filled_collection {
            self.consulted.extend(value.origin);
        }
        value
    }
}
