//! Runs a template, in as many passes as it takes to see every branch.
//!
//! The first pass takes the branches that the values choose. Each later one takes branches that no pass has taken
//! yet, and there the values that would have to be different count as unknown.

mod control;
mod exact;
mod expression;
mod failure;
mod include;
mod named_branches;
mod scope;
mod tpl;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use self::exact::NO_VALUE;
pub use self::exact::{Executed, Execution};
use self::include::Includes;
use self::named_branches::NamedBranches;
use self::scope::Scope;
use crate::failure::{Failure, FailureKind};
use crate::id::ValueId;
use crate::parse::{Action, Keyword, Part, Problem, Template, branches};
use crate::reads::Reads;
use crate::runtime::{Audit, Host, Runtime};
use crate::text::{Mark, Provenance, Text};
use crate::value::Value;
use crate::{Span, functions};

const MAX_PASSES: usize = 32;
/// Blocks, parentheses and includes, counted together.
const MAX_DEPTH: usize = 128;

/// What one pass printed.
pub struct Pass<'a> {
    pub text: Text<'a>,
    /// The actions of the template's own body that printed, in order, each with where its output stands.
    pub actions: Vec<(&'a Action, Span)>,
}

/// What all the passes depended on, and where they had to give up.
pub struct Summary {
    pub reads: Reads,
    /// The names of the templates that were asked for, whether or not they exist.
    pub included: FxHashSet<String>,
    /// The first place at which a limit was reached.
    pub limit: Option<(Span, Problem)>,
    /// Empty unless the evaluation was [audited](Evaluator::audited).
    pub audit: Audit,
    pub failures: Vec<Failure>,
    /// The branches of its own body that only [constants](Host::is_constant) decide, and decide against.
    pub dead_branches: Vec<Span>,
}

/// An iterator over the passes of one template.
pub struct Evaluator<'a> {
    template: &'a Template,
    runtime: Runtime<'a>,
    /// What `$` stands for.
    top: Value<'a>,
    includes: Includes<'a>,
    passes: usize,
    /// The numbers of the template's own branches that no pass has taken.
    untaken: BTreeSet<usize>,
    /// Becomes [`Pass::actions`].
    printed_actions: Vec<(&'a Action, Span)>,
    /// The inputs that expressions have looked at. A branch that is taken against its condition doubts them.
    consulted: Vec<ValueId>,
    /// These two are given to each mark that is printed.
    is_sure: bool,
    is_new: bool,
    depth: usize,
    is_too_deep: bool,
    /// The first action at which the steps or the depth ran out.
    cut_short_at: Option<Span>,
    failures: Vec<Failure>,
    /// The action that is running in the template's own body, and the one in a named template below it.
    own_action: Span,
    inner_action: Option<(&'a Template, &'a Action)>,
    /// `and` or `or` may have stopped before the term that is being evaluated.
    may_be_skipped: bool,
    /// `None` unless they are asked for.
    named_branches: Option<NamedBranches>,
    dead_branches: Vec<Span>,
    /// The texts that `tpl` is running, outermost first.
    running_texts: Vec<(&'a Template, Value<'a>)>,
    /// Becomes [`Executed::guess`].
    first_guess: Option<Span>,
}

/// Leaves a round of a `range` early.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    Break,
    Continue,
}

impl<'a> Iterator for Evaluator<'a> {
    type Item = Pass<'a>;

    fn next(&mut self) -> Option<Pass<'a>> {
        let is_first = self.passes == 0;
        let untaken_before = self.untaken.len();
        let forced_before = self.forced_named_count();
        let has_named_branches =
            self.passes == 1 && self.named_branches.as_ref().is_some_and(|named| named.has_skipped);
        let has_branches_left = untaken_before > 0 || has_named_branches;
        let is_worth_a_pass = has_branches_left && self.passes < MAX_PASSES && self.runtime.has_steps_left();
        if !is_first && !is_worth_a_pass {
            return None;
        }
        if has_named_branches {
            self.includes.forget_earlier_calls();
        }
        self.runtime.host.stop_if_cancelled();
        self.passes += 1;
        self.runtime.overwritten.clear();
        self.runtime.writes.clear();
        self.is_new = is_first;
        let mut scope = Scope::new(self.template, self.top.clone());
        self.run(&self.template.body, &mut scope);
        let pass = Pass { text: scope.output, actions: std::mem::take(&mut self.printed_actions) };
        let has_taken_more = self.untaken.len() < untaken_before || self.forced_named_count() > forced_before;
        (is_first || has_taken_more).then_some(pass)
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(template: &'a Template, host: &'a dyn Host) -> Self {
        Self::with_runtime(template, Runtime::new(host))
    }

    fn with_runtime(template: &'a Template, mut runtime: Runtime<'a>) -> Self {
        let host = runtime.host;
        let top = host.top(&mut runtime);
        runtime.writes.top = top.collection_id();
        Self::with_top(template, runtime, top)
    }

    fn with_top(template: &'a Template, runtime: Runtime<'a>, top: Value<'a>) -> Self {
        Self {
            template,
            top,
            runtime,
            includes: Includes::default(),
            passes: 0,
            untaken: branches(&template.body).flat_map(|branch| branch.numbers.clone()).collect(),
            printed_actions: Vec::new(),
            consulted: Vec::new(),
            is_sure: true,
            is_new: true,
            depth: 0,
            is_too_deep: false,
            cut_short_at: None,
            failures: Vec::new(),
            own_action: 0..0,
            inner_action: None,
            may_be_skipped: false,
            named_branches: None,
            dead_branches: Vec::new(),
            running_texts: Vec::new(),
            first_guess: None,
        }
    }

    /// Keeps an [`Audit`]. No value is doubted then, so that a forced branch shows what it would do with each.
    pub fn audited(self) -> Self {
        let mut runtime = Runtime::new(self.runtime.host);
        runtime.audit = Some(Audit::default());
        let mut audited = Self::with_runtime(self.template, runtime);
        audited.runtime.audit.get_or_insert_default().top = audited.top.collection_id();
        audited
    }

    /// Sums up the passes that were taken.
    pub fn finish(self) -> Summary {
        let left_out = self.untaken.first().filter(|_| self.passes == MAX_PASSES);
        let left_out = left_out.and_then(|number| head_of_branch(*number, &self.template.body));
        let cut_short = self.cut_short_at.map(|span| (span, Problem::TooMuchWork));
        Summary {
            reads: self.runtime.reads,
            audit: self.runtime.audit.unwrap_or_default(),
            included: self.includes.asked_for,
            failures: self.failures,
            dead_branches: self.dead_branches,
            limit: cut_short.or(left_out.map(|span| (span, Problem::TooManyBranches))),
        }
    }

    /// Takes a step, and says whether a limit has been reached.
    fn is_exhausted(&mut self) -> bool {
        self.is_too_deep || self.runtime.spend(1).is_none()
    }

    /// Does work that recurses, unless a limit has been reached.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.is_too_deep |= self.depth == MAX_DEPTH;
        if self.is_exhausted() {
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    fn run(&mut self, parts: &'a [Part], scope: &mut Scope<'a>) -> Option<Jump> {
        for part in parts {
            // The template's own text is printed even past a limit, so that it can still be checked.
            if scope.is_included && self.is_exhausted() {
                break;
            }
            match part {
                Part::Text(span) => self.print_literal(span, scope),
                Part::Action(index) => self.run_action(&scope.template.actions[*index], scope),
                Part::Control(control) => {
                    let run = if self.runtime.is_exact() { Self::run_control_exactly } else { Self::run_control };
                    match self.nested(|this| run(this, control, scope)).flatten() {
                        // To Go, a `break` in the `else` of a `range` leaves that `range`.
                        Some(Jump::Break) if control.branches[0].keyword == Keyword::Range => {}
                        Some(jump) => return Some(jump),
                        None => {}
                    }
                }
                Part::Break => return Some(Jump::Break),
                Part::Continue => return Some(Jump::Continue),
            }
        }
        None
    }

    fn print_literal(&mut self, span: &Span, scope: &mut Scope<'a>) {
        self.runtime.spend_bytes(span.len());
        let start = scope.output.string.len();
        scope.output.marks.push(Mark {
            span: start..start + span.len(),
            provenance: Provenance::Literal,
            site: Some((scope.template, span.clone())),
            is_sure: self.is_sure,
            is_new: self.is_new,
        });
        scope.output.string += &scope.template.text[span.clone()];
    }

    fn run_action(&mut self, action: &'a Action, scope: &mut Scope<'a>) {
        let value = self.value_of(action, scope);
        if let Some(pipeline) = action.pipeline.as_ref().filter(|_| !action.prints()) {
            return scope.bind(&pipeline.variables[0], value, pipeline.declares);
        }
        self.runtime.audit_printing(&value);
        let mut text = functions::printed_in_full(&value, &mut self.runtime);
        if value.is_nil() && scope.is_included && self.runtime.is_exact() {
            text = text.recast(NO_VALUE.into());
        }
        self.runtime.spend_on(&text);
        if text.marks.is_empty() {
            text.marks.push(Mark::new(0..text.string.len(), Provenance::Computed));
        }
        for mark in &mut text.marks {
            // Only a named template's own branch can be new within an action that is not.
            let is_new_inside = self.named_branches.is_some() && mark.site.is_some() && mark.is_new && !mark.is_sure;
            mark.site.get_or_insert((scope.template, action.span.clone()));
            mark.is_sure &= self.is_sure;
            mark.is_new = self.is_new || is_new_inside;
        }
        let start = scope.output.string.len();
        scope.output.append(&text);
        if !scope.is_included {
            self.printed_actions.push((action, start..scope.output.string.len()));
        }
    }

    /// The value of an action, or an unknown if a limit is reached on the way.
    fn value_of(&mut self, action: &'a Action, scope: &mut Scope<'a>) -> Value<'a> {
        if !scope.is_included {
            self.own_action = action.span.clone();
        }
        let caller = std::mem::replace(&mut self.inner_action, scope.is_included.then_some((scope.template, action)));
        let value = action.pipeline.as_ref().map_or(Value::UNKNOWN, |pipeline| self.pipeline(pipeline, scope));
        self.inner_action = caller;
        if scope.is_included || !self.is_exhausted() {
            return value;
        }
        self.cut_short_at.get_or_insert(action.span.clone());
        // Too deep a recursion costs only the action that began it.
        self.is_too_deep = false;
        Value::UNKNOWN
    }
}

/// The action that opens the branch with this number.
fn head_of_branch(number: usize, parts: &[Part]) -> Option<Span> {
    let branch = branches(parts).find(|branch| branch.numbers.contains(&number))?;
    head_of_branch(number, &branch.body).or_else(|| Some(branch.head.span.clone()))
}
