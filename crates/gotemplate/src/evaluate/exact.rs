//! Runs templates one after another as Go does: each once, through the branches that the values choose.
//!
//! What one template writes with `set` or `merge`, the later ones see. Where a condition is unknown, the likelier
//! branch is taken, and the guess is noted.

use super::scope::Scope;
use super::{Evaluator, Failure, Jump};
use crate::Span;
use crate::parse::{Control, Keyword, Part, Template, branches};
use crate::reads::Reads;
use crate::runtime::{Host, Runtime};
use crate::text::{Mark, Provenance, Text};
use crate::value::{Data, Value};

pub struct Execution<'a> {
    /// The host builds the values that it passes to [`Self::run`] with this.
    pub runtime: Runtime<'a>,
}

/// What came of running one template.
pub struct Executed<'a> {
    pub text: Text<'a>,
    /// The actions of its own body that printed, in order: where the output stands, and where the action does.
    pub actions: Vec<(Span, Span)>,
    /// The first thing that certainly stops Go.
    pub failure: Option<Failure>,
    /// The action in its own body at which it first printed, or left out, some text on a guess.
    pub guess: Option<Span>,
    /// The action at which a limit was reached.
    pub cut_short_at: Option<Span>,
}

impl<'a> Execution<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { runtime: Runtime::exact(host) }
    }

    pub fn run(&mut self, template: &'a Template, top: &Value<'a>) -> Executed<'a> {
        let stand_in = Runtime::new(self.runtime.host);
        let mut runtime = std::mem::replace(&mut self.runtime, stand_in);
        runtime.begin_template(top);
        let mut evaluator = Evaluator::with_top(template, runtime, top.clone());
        let mut scope = Scope::new(template, top.clone());
        evaluator.run(&template.body, &mut scope);
        self.runtime = evaluator.runtime;
        Executed {
            guess: evaluator.first_guess.filter(|_| scope.output.is_guessed),
            text: without_no_value(scope.output, &mut evaluator.printed_actions.iter_mut().map(|(_, span)| span)),
            actions: evaluator.printed_actions.into_iter().map(|(action, span)| (span, action.span.clone())).collect(),
            failure: evaluator.failures.into_iter().find(|failure| failure.is_sure && failure.kind.stops_go()),
            cut_short_at: evaluator.cut_short_at,
        }
    }

    /// All the inputs that were read so far.
    pub fn reads(&self) -> &Reads {
        &self.runtime.reads
    }
}

/// What Go prints for a nil. Helm takes it out of a template's output, but not of what `include` gives.
pub(super) const NO_VALUE: &str = "<no value>";

/// Takes each [`NO_VALUE`] out of a text, and moves some spans of it to match.
pub(super) fn without_no_value<'a>(text: Text<'a>, spans: &mut dyn Iterator<Item = &mut Span>) -> Text<'a> {
    let starts: Vec<usize> = text.string.match_indices(NO_VALUE).map(|(start, _)| start).collect();
    if starts.is_empty() {
        return text;
    }
    let moved = |offset: usize| {
        let count = starts.partition_point(|it| it + NO_VALUE.len() <= offset);
        starts.get(count).map_or(offset, |next| offset.min(*next)) - NO_VALUE.len() * count
    };
    for span in spans {
        *span = moved(span.start)..moved(span.end);
    }
    // The mark of what is taken out stays, to show that a value was left empty there.
    let marks =
        text.marks.iter().map(|mark| Mark { span: moved(mark.span.start)..moved(mark.span.end), ..mark.clone() });
    Text { marks: marks.collect(), ..text.edited(starts.iter().map(|start| (*start..start + NO_VALUE.len(), ""))) }
}

impl<'a> Evaluator<'a> {
    pub(super) fn run_control_exactly(&mut self, control: &'a Control, scope: &mut Scope<'a>) -> Option<Jump> {
        let outer_variables = scope.variables.len();
        let (was_sure, writes_before) = (self.is_sure, self.runtime.writes.count());
        let mut has_guessed = false;
        let mut jump = None;
        for branch in &control.branches {
            let condition = match branch.keyword {
                Keyword::Else => Data::Bool(true).into(),
                _ => self.value_of(&branch.head, scope),
            };
            self.check_condition(branch, &condition, scope);
            let truth = self.runtime.truth(&condition);
            if truth.is_none() {
                (has_guessed, self.is_sure) = (true, false);
            }
            if let Some(pipeline) = branch.head.pipeline.as_ref().filter(|_| branch.keyword != Keyword::Range) {
                for name in &pipeline.variables {
                    scope.bind(name, condition.clone(), pipeline.declares);
                }
            }
            if truth.unwrap_or(branch.keyword != Keyword::Range && self.runtime.seems_true(&condition)) {
                jump = self.run_branch(branch, condition, scope);
                break;
            }
            if prints(&branch.body, scope.template) {
                let end = scope.output.string.len();
                let site = Some((scope.template, branch.head.span.clone()));
                scope.output.marks.push(Mark { site, ..Mark::new(end..end, Provenance::Skipped) });
            }
        }
        scope.variables.truncate(outer_variables);
        self.is_sure = was_sure;
        if has_guessed {
            self.runtime.forget_writes_since(writes_before);
            self.forget_assigned_variables(control, scope);
            if control.branches.iter().any(|branch| prints(&branch.body, scope.template)) {
                (scope.output.is_vague, scope.output.is_guessed) = (true, true);
                let action = if scope.is_included { &self.own_action } else { &control.branches[0].head.span };
                self.first_guess.get_or_insert(action.clone());
            }
        }
        jump
    }
}

/// Whether any branch of these parts may print more than blanks.
fn prints(parts: &[Part], template: &Template) -> bool {
    let prints_itself = |part: &Part| match part {
        Part::Text(span) => !template.text[span.clone()].trim().is_empty(),
        Part::Action(index) => template.actions[*index].prints(),
        Part::Control(_) | Part::Break | Part::Continue => false,
    };
    parts.iter().any(prints_itself) || branches(parts).any(|branch| prints(&branch.body, template))
}
