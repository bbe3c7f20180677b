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
            [Term::Function(function), terms @ ..] => self.call(function, terms, piped, scope),
            [term] if piped.is_none() => self.term(term, scope),
            // A method with arguments.
            terms if self.runtime.audit.is_some() => {
                let arguments: Vec<Value<'a>> = terms.iter().map(|term| self.term(term, scope)).chain(piped).collect();
                arguments.iter().for_each(|argument| self.runtime.lose(argument));
                Value::UNKNOWN
            }
            [Term::Chain(start, fields), terms @ ..] => {
                let Some((name, fields)) = fields.split_last() else { return Value::UNKNOWN };
                let receiver = self.chain(start, fields, scope);
                let arguments: Vec<Value<'a>> = terms.iter().map(|term| self.term(term, scope)).chain(piped).collect();
                functions::method(&receiver, name, &arguments, &mut self.runtime)
            }
            _ => Value::UNKNOWN,
        }
    }

    fn call(
        &mut self,
        function: &str,
        terms: &'a [Term],
        piped: Option<Value<'a>>,
        scope: &mut Scope<'a>,
    ) -> Value<'a> {
        let mut arguments = self.arguments(function, terms, scope);
        if arguments.len() == terms.len() {
            arguments.extend(piped);
        }
        let is_field = |index: usize| matches!(terms.get(index), Some(Term::Chain(_, fields)) if !fields.is_empty());
        let is_accepted = self.check_arguments(function, &arguments, is_field);
        if !is_accepted && self.runtime.is_exact() {
            return Value::UNKNOWN;
        }
        // A branch for another type is not for this value, even if that is a filled collection.
        if matches!(function, "kindIs" | "kindOf" | "typeIs" | "typeIsLike" | "typeOf") && !self.runtime.is_exact() {
            self.consulted.extend(arguments.last().and_then(|subject| subject.origin));
        }
        if let ("include" | "template", [name, dot]) = (function, arguments.as_slice()) {
            return self.include(name, dot).unwrap_or_else(|| self.unknown_include(name, dot));
        }
        if let ("tpl", [text, dot]) = (function, arguments.as_slice())
            && let Some(output) = self.tpl(text, dot)
        {
            return output;
        }
        let result = functions::call(function, &arguments, &mut self.runtime);
        if let Some(failure) = self.runtime.failure.take() {
            self.note_failure(failure);
        }
        result
    }

    /// Go stops at the first that settles an `and` or an `or`. The passes evaluate all, to see what they read.
    fn arguments(&mut self, function: &str, terms: &'a [Term], scope: &mut Scope<'a>) -> Vec<Value<'a>> {
        let was_skipped = self.may_be_skipped;
        let mut arguments = Vec::with_capacity(terms.len() + 1);
        for term in terms {
            let argument = self.term(term, scope);
            let mut is_settled = false;
            if matches!(function, "and" | "or") {
                let truth = self.runtime.truth(&argument);
                self.may_be_skipped |= truth != Some(function == "and");
                is_settled = truth == Some(function == "or");
            }
            arguments.push(argument);
            if is_settled && self.runtime.is_exact() {
                break;
            }
        }
        self.may_be_skipped = was_skipped;
        arguments
    }

    fn term(&mut self, term: &'a Term, scope: &mut Scope<'a>) -> Value<'a> {
        if self.is_exhausted() {
            return Value::UNKNOWN;
        }
        match term {
            Term::Function(name) => self.call(name, &[], None, scope),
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
        // Go forgives a nil that begins a chain, as in `(.Values.image).tag`.
        let is_forgiven = value.is_nil();
        for name in fields {
            value = self.checked_field(&value, name, is_forgiven);
        }
        if self.runtime.is_exact() {
            return value;
        }
        // A condition that looks into a collection is no reason to doubt all that is in it.
        let is_filled_collection = value.collection_id().is_some() && self.runtime.truth(&value) == Some(true);
        if !is_filled_collection {
            self.consulted.extend(value.origin);
        }
        value
    }
}
