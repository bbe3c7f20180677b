//! `if`, `with` and `range`: which branch a pass takes, and what is unknown if the values did not choose it.

use super::scope::Scope;
use super::{Evaluator, Jump};
use crate::parse::{Branch, Control, Keyword};
use crate::text::Text;
use crate::value::{Data, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn run_control(&mut self, control: &'a Control, scope: &mut Scope<'a>) -> Option<Jump> {
        self.runtime.spend(control.branches.len() / 4);
        let forced = self.forced_branch(control, scope);
        let outer_variables = scope.variables.len();
        let was_sure = self.is_sure;
        let mut newly_doubted = Vec::new();
        let mut has_guessed = false;
        let mut jump = None;

        for (index, branch) in control.branches.iter().enumerate() {
            let consulted_before = self.consulted.len();
            let mut condition = match branch.keyword {
                Keyword::Else => Data::Bool(true).into(),
                _ => self.value_of(&branch.head, scope),
            };
            let truth = self.runtime.truth(&condition);
            let is_taken = forced.map_or(truth != Some(false), |forced| forced == index);
            if truth != Some(is_taken) {
                // This is a guess, so what the condition looked at cannot be trusted from here on.
                let consulted = self.consulted[consulted_before..].iter().copied();
                newly_doubted.extend(consulted.filter(|id| self.runtime.doubted.insert(*id)));
                has_guessed = true;
                self.is_sure = false;
                condition = condition.made_unknown();
            }
            if let Some(pipeline) = branch.head.pipeline.as_ref().filter(|_| branch.keyword != Keyword::Range) {
                for name in &pipeline.variables {
                    scope.bind(name, condition.clone(), pipeline.declares);
                }
            }
            if is_taken {
                jump = self.run_branch(branch, condition, scope);
                break;
            }
        }

        scope.variables.truncate(outer_variables);
        for id in &newly_doubted {
            self.runtime.doubted.remove(id);
        }
        self.is_sure = was_sure;
        if has_guessed {
            scope.output.is_vague = true;
            self.forget_assigned_variables(control, scope);
        }
        jump
    }

    /// After the first pass, the first branch that holds one that no pass has taken. Named templates have none.
    fn forced_branch(&self, control: &Control, scope: &Scope<'a>) -> Option<usize> {
        if self.passes == 1 || scope.is_included {
            return None;
        }
        control.branches.iter().position(|branch| self.untaken.range(branch.numbers.clone()).next().is_some())
    }

    /// After a guess, nothing is known of the variables that any of the branches assigns to.
    fn forget_assigned_variables(&mut self, control: &'a Control, scope: &mut Scope<'a>) {
        self.runtime.spend(control.actions.len() / 16);
        let actions = &scope.template.actions[control.actions.clone()];
        let assignments = actions.iter().filter_map(|action| action.pipeline.as_ref()).filter(|it| !it.declares);
        for name in assignments.flat_map(|pipeline| &pipeline.variables) {
            if self.runtime.spend(scope.variables.len() / 16).is_some() {
                scope.bind(name, Value::UNKNOWN, false);
            }
        }
    }

    fn run_branch(&mut self, branch: &'a Branch, condition: Value<'a>, scope: &mut Scope<'a>) -> Option<Jump> {
        let was_new = self.is_new;
        let is_first_visit = !scope.is_included && self.untaken.remove(&branch.numbers.start);
        self.is_new |= is_first_visit;
        let outer_dot = scope.dot.clone();
        let jump = match branch.keyword {
            Keyword::If | Keyword::Else => self.run(&branch.body, scope),
            Keyword::With => {
                scope.dot = condition;
                self.run(&branch.body, scope)
            }
            Keyword::Range => {
                self.run_range(branch, &condition, scope);
                None
            }
        };
        scope.dot = outer_dot;
        self.is_new = was_new;
        jump
    }

    fn run_range(&mut self, branch: &'a Branch, collection: &Value<'a>, scope: &mut Scope<'a>) {
        let outer_variables = scope.variables.len();
        for (key, item) in self.rounds(collection) {
            if let Some(pipeline) = &branch.head.pipeline {
                // A lone variable gets the item.
                for (name, value) in pipeline.variables.iter().rev().zip([&item, &key]) {
                    scope.bind(name, value.clone(), pipeline.declares);
                }
            }
            scope.dot = item;
            let jump = self.run(&branch.body, scope);
            scope.variables.truncate(outer_variables);
            if jump == Some(Jump::Break) {
                break;
            }
            if self.is_exhausted() {
                if !scope.is_included {
                    self.cut_short_at.get_or_insert(branch.head.span.clone());
                }
                break;
            }
        }
    }

    /// The key and the item of each round. An unknown collection has one round, in which both are unknown.
    fn rounds(&mut self, collection: &Value<'a>) -> Vec<(Value<'a>, Value<'a>)> {
        match self.runtime.children(collection) {
            None => vec![(Value::UNKNOWN, collection.made_unknown())],
            Some(items) if collection.is_list() => {
                (0..).zip(items).map(|(index, (_, item))| (Data::Int(index).into(), item)).collect()
            }
            Some(entries) => entries.into_iter().map(|(name, item)| (Text::new(&*name).into(), item)).collect(),
        }
    }
}
