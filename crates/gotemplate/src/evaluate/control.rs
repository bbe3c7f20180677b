//! `if`, `with` and `range`: which branch a pass takes, and what is unknown if the values did not choose it.

use super::scope::Scope;
use super::{Evaluator, Jump};
use crate::parse::{Branch, Control, Keyword, Template};
use crate::text::Text;
use crate::value::{Data, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn run_control(&mut self, control: &'a Control, scope: &mut Scope<'a>) -> Option<Jump> {
        self.runtime.spend(control.branches.len() / 4);
        let mut forced = self.forced_branch(control, scope);
        let outer_variables = scope.variables.len();
        let was_sure = self.is_sure;
        let writes_before = self.runtime.writes.count();
        let mut newly_doubted = Vec::new();
        let mut has_guessed = false;
        let mut jump = None;
        let is_audited = self.runtime.audit.is_some();
        let was_hypothetical = self.runtime.audit.as_ref().is_some_and(|audit| audit.is_hypothetical);
        let (mut is_undecided, mut has_run) = (false, false);

        for (index, branch) in control.branches.iter().enumerate() {
            let consulted_before = self.consulted.len();
            let mut condition = match branch.keyword {
                Keyword::Else => Data::Bool(true).into(),
                _ => self.value_of(&branch.head, scope),
            };
            self.check_condition(branch, &condition, scope);
            let truth = self.runtime.truth(&condition);
            let consulted = &self.consulted[consulted_before..];
            let is_constant = !consulted.is_empty() && consulted.iter().all(|id| self.runtime.host.is_constant(*id));
            if let Some(truth) = truth.filter(|_| is_constant && !scope.is_included) {
                let dead = if truth { index + 1..control.branches.len() } else { index..index + 1 };
                self.bury(&control.branches[dead.clone()]);
                forced = forced.filter(|forced| !dead.contains(forced));
            }
            let is_taken = forced.map_or(truth != Some(false), |forced| forced == index);
            self.runtime.audit_condition(&condition);
            if is_audited && truth.is_none() {
                is_undecided = true;
                self.lose_assigned_variables(control, scope);
            }
            if truth != Some(is_taken) {
                self.set_hypothetical(was_hypothetical || truth.is_some());
                // This is a guess, so what the condition looked at cannot be trusted from here on.
                let consulted = self.consulted[consulted_before..].iter().copied();
                newly_doubted.extend(consulted.filter(|id| !is_audited && self.runtime.doubted.insert(*id)));
                has_guessed = true;
                self.is_sure = false;
                // A text with holes is known as well in the branch as outside it.
                let is_kept = truth.is_none() && (is_audited || condition.as_text().is_some());
                if !is_kept {
                    condition = condition.made_unknown();
                }
            }
            if let Some(pipeline) = branch.head.pipeline.as_ref().filter(|_| branch.keyword != Keyword::Range) {
                for name in &pipeline.variables {
                    scope.bind(name, condition.clone(), pipeline.declares);
                }
            }
            if !is_taken {
                continue;
            }
            if has_run {
                self.run_aside(branch, condition, scope);
            } else {
                jump = self.run_branch(branch, condition, scope);
            }
            has_run = true;
            if is_undecided {
                self.lose_assigned_variables(control, scope);
            }
            // No later pass comes to a named template's other branches, and an audit has to see all that may be taken.
            if !(is_audited && scope.is_included && truth.is_none()) {
                break;
            }
        }

        if scope.is_included && self.passes == 1 {
            self.note_skipped_branches(control, scope.template);
        }
        scope.variables.truncate(outer_variables);
        for id in &newly_doubted {
            self.runtime.doubted.remove(id);
        }
        self.is_sure = was_sure;
        self.set_hypothetical(was_hypothetical);
        if has_guessed {
            (scope.output.is_vague, scope.output.is_guessed) = (true, true);
            self.runtime.forget_writes_since(writes_before);
            self.forget_assigned_variables(control, scope);
        }
        jump
    }

    /// Notes that no pass is to take these branches.
    fn bury(&mut self, dead: &[Branch]) {
        for branch in dead {
            if self.untaken.contains(&branch.numbers.start) {
                self.untaken.retain(|number| !branch.numbers.contains(number));
                self.dead_branches.push(branch.head.span.end..branch.end);
            }
        }
    }

    /// After the first pass, the first branch that holds one that no pass has taken.
    fn forced_branch(&mut self, control: &Control, scope: &Scope<'a>) -> Option<usize> {
        if scope.is_included {
            return self.forced_named_branch(control, scope.template);
        }
        if self.passes == 1 {
            return None;
        }
        control.branches.iter().position(|branch| self.untaken.range(branch.numbers.clone()).next().is_some())
    }

    /// After a guess, nothing is known of the variables that any of the branches assigns to.
    pub(super) fn forget_assigned_variables(&mut self, control: &'a Control, scope: &mut Scope<'a>) {
        self.runtime.spend(control.actions.len() / 16);
        for name in assigned_variables(control, scope.template) {
            if self.runtime.spend(scope.variables.len() / 16).is_some() {
                let seems_true = scope.variable(name).is_some_and(|value| self.runtime.seems_true(value));
                scope.bind(name, Value { seems_true, ..Value::UNKNOWN }, false);
            }
        }
    }

    /// Tells the audit that what those variables hold is about to be forgotten.
    fn lose_assigned_variables(&mut self, control: &'a Control, scope: &mut Scope<'a>) {
        for name in assigned_variables(control, scope.template) {
            scope.variable(name).into_iter().for_each(|value| self.runtime.lose(value));
        }
    }

    fn set_hypothetical(&mut self, is_hypothetical: bool) {
        if let Some(audit) = &mut self.runtime.audit {
            audit.is_hypothetical = is_hypothetical;
        }
    }

    /// Runs a branch for the audit alone. What it prints is dropped, and so counts as lost.
    fn run_aside(&mut self, branch: &'a Branch, condition: Value<'a>, scope: &mut Scope<'a>) {
        let kept = std::mem::take(&mut scope.output);
        self.run_branch(branch, condition, scope);
        let dropped = std::mem::replace(&mut scope.output, kept);
        self.runtime.lose(&dropped.into());
    }

    pub(super) fn run_branch(
        &mut self,
        branch: &'a Branch,
        condition: Value<'a>,
        scope: &mut Scope<'a>,
    ) -> Option<Jump> {
        let was_new = self.is_new;
        let is_first_visit = match scope.is_included {
            true => self.take_named_branch(branch),
            false => self.untaken.remove(&branch.numbers.start),
        };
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
        if let Some(count) = collection.as_int().filter(|_| self.runtime.is_exact()) {
            let count = self.runtime.spend(count.try_into().unwrap_or(0)).map_or(0, |()| count);
            return (0..count).map(|index| (Data::Int(index).into(), Data::Int(index).into())).collect();
        }
        match self.runtime.children(collection) {
            None => {
                self.runtime.lose(collection);
                vec![(Value::UNKNOWN, collection.made_unknown())]
            }
            Some(items) if collection.is_list() => {
                (0..).zip(items).map(|(index, (_, item))| (Data::Int(index).into(), item)).collect()
            }
            Some(entries) => entries.into_iter().map(|(name, item)| (Text::new(&*name).into(), item)).collect(),
        }
    }
}

/// The variables from outside that any branch assigns to.
fn assigned_variables<'a>(control: &Control, template: &'a Template) -> impl Iterator<Item = &'a str> + use<'a> {
    let pipelines = template.actions[control.actions.clone()].iter().filter_map(|action| action.pipeline.as_ref());
    pipelines.filter(|pipeline| !pipeline.declares).flat_map(|pipeline| &pipeline.variables).map(|name| &**name)
}
