//! Notes what a template does with each input besides printing it.
//!
//! Two evaluations that print the same may still differ in what they could not work out, or in a branch that both
//! were forced through. Their audits show that.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Runtime;
use crate::id::ValueId;
use crate::text::{HOLE, Output};
use crate::value::{Data, Kind, Value};

/// These look at nothing but whether an argument is empty.
const TESTS_OF_TRUTH: [&str; 7] = ["and", "or", "not", "empty", "default", "coalesce", "required"];

/// Nothing that is inside a collection comes out of these.
const TESTS_OF_SHAPE: [&str; 9] = ["not", "empty", "hasKey", "keys", "len", "kindIs", "kindOf", "typeIs", "typeOf"];

#[derive(Default)]
pub struct Audit {
    /// For each input, a hash of how the tests and sums came out that it took part in.
    pub outcomes: FxHashMap<ValueId, u64>,
    /// The inputs that went where they could not be followed. A collection stands for all that is in it.
    pub lost: FxHashSet<ValueId>,
    /// The texts that were to be run as templates on `$`.
    pub unrun_templates: FxHashSet<String>,
    /// The present branch is one that the values are known not to choose.
    pub(crate) is_hypothetical: bool,
    /// The identity of `$`.
    pub(crate) top: Option<ValueId>,
    /// What `set` and `merge` have put into each mapping.
    written: FxHashMap<ValueId, FxHashSet<ValueId>>,
}

impl Audit {
    fn note_outcome(&mut self, value: &Value<'_>, outcome: impl Hash + Copy) {
        for id in own_inputs(value) {
            let so_far = self.outcomes.entry(id).or_insert(1);
            *so_far = FxBuildHasher.hash_one((*so_far, outcome));
        }
    }

    fn lose(&mut self, value: &Value<'_>) {
        // A forced branch lacks the values that it needs, so it hands `$` to all sorts of things that are unknown.
        if self.is_hypothetical {
            return self.lost.extend(own_inputs(value));
        }
        for id in all_inputs(value) {
            self.lost.insert(id);
            self.lose_written_to(id);
        }
    }

    fn lose_written_to(&mut self, map: ValueId) {
        self.lost.extend(self.written.remove(&map).into_iter().flatten());
    }

    fn note_template(&mut self, text: &Value<'_>, dot: &Value<'_>) {
        let text = text.printed().string;
        let has_actions = text.replace(HOLE, "").contains("{{");
        if text.contains(HOLE) || (has_actions && dot.collection_id() != self.top) {
            self.lose(dot);
        }
        if has_actions {
            self.unrun_templates.insert(text.replace(HOLE, ""));
        }
    }

    fn note_result(&mut self, arguments: &[Value<'_>], result: &Value<'_>) {
        let outcome = match result.data {
            Data::Bool(truth) => u64::from(truth),
            Data::Int(number) => number as u64,
            Data::Float(number) => number.to_bits(),
            _ => return,
        };
        arguments.iter().for_each(|argument| self.note_outcome(argument, outcome));
        // Two inputs that are compared could change alike, and yet neither may change alone.
        if arguments.iter().filter(|argument| argument.origin.is_some()).count() > 1 {
            for argument in arguments {
                self.note_outcome(argument, (argument.kind().map(Kind::go_name), argument.as_str()));
            }
        }
    }

    /// A text with holes may have swallowed some of the arguments.
    fn lose_swallowed(&mut self, arguments: &[Value<'_>], result: &Value<'_>) {
        let kept = own_inputs(result);
        self.lost.extend(arguments.iter().flat_map(all_inputs).filter(|id| !kept.contains(id)));
    }
}

/// The evaluator's reports. Each does nothing unless the evaluation is audited.
impl<'a> Runtime<'a> {
    pub(crate) fn lose(&mut self, value: &Value<'a>) {
        if let Some(audit) = &mut self.audit {
            audit.lose(value);
        }
    }

    /// An entry was asked for that `set` or `merge` may have changed.
    pub(crate) fn lose_entry(&mut self, map: &Value<'a>, map_id: ValueId, name: &str) {
        let Some(audit) = &mut self.audit else { return };
        audit.lose_written_to(map_id);
        audit.lost.insert(map_id.entry(name));
        if let Data::Built(built) = &map.data
            && let Some(entry) = built.entry(name)
        {
            audit.lose(entry);
        }
    }

    pub(crate) fn audit_condition(&mut self, condition: &Value<'a>) {
        if self.audit.is_none() {
            return;
        }
        let truth = self.truth(condition);
        match &mut self.audit {
            Some(audit) if truth.is_some() || condition.collection_id().is_some() => {
                audit.note_outcome(condition, truth)
            }
            _ => self.lose(condition),
        }
    }

    pub(crate) fn audit_printing(&mut self, value: &Value<'a>) {
        let Some(audit) = &mut self.audit else { return };
        match &value.data {
            Data::Unknown | Data::Input(..) | Data::Built(_) => audit.lose(value),
            Data::Text(text) => {
                let inputs = text.marks.iter().filter_map(|mark| mark.input());
                audit.lost.extend(inputs.filter(|(_, output)| *output == Output::Unknown).map(|(id, _)| id));
            }
            _ => {}
        }
    }

    pub(crate) fn audit_call(&mut self, name: &str, arguments: &[Value<'a>], result: &Value<'a>) {
        if self.audit.is_none() {
            return;
        }
        let tests_truth = TESTS_OF_TRUTH.contains(&name);
        if tests_truth {
            arguments.iter().for_each(|argument| self.audit_condition(argument));
        }
        let runs_template = self.host.runs_template(name);
        let Some(audit) = &mut self.audit else { return };
        match (name, arguments, &result.data) {
            (_, [text, dot], Data::Text(_)) if runs_template => audit.note_template(text, dot),
            (_, [text, _], _) if runs_template => audit.lose(text),
            // What an unknown `and` hands on is all but always tested, and nothing else.
            ("and", ..) => {}
            (_, _, Data::Unknown) => {
                let is_handed_on = |it: &&Value<'a>| it.collection_id().is_none() || !TESTS_OF_SHAPE.contains(&name);
                arguments.iter().filter(is_handed_on).for_each(|argument| audit.lose(argument));
            }
            _ if tests_truth => {}
            (_, _, Data::Text(text)) if text.is_vague && result.is_derived => audit.lose_swallowed(arguments, result),
            _ if result.is_derived => audit.note_result(arguments, result),
            _ => {}
        }
        let writes = name == "set" || name.starts_with("merge");
        if let [target, sources @ ..] = arguments
            && let Some(target) = target.collection_id().filter(|_| writes)
        {
            audit.written.entry(target).or_default().extend(sources.iter().flat_map(all_inputs));
        }
    }
}

/// The inputs that a value is, or is made of, without those inside a collection.
fn own_inputs(value: &Value<'_>) -> FxHashSet<ValueId> {
    let marks = value.as_text().map_or(&[][..], |text| &text.marks);
    let parts = marks.iter().filter_map(|mark| mark.input()).map(|(id, _)| id);
    parts.chain(value.origin).chain(value.collection_id()).collect()
}

/// Like [`own_inputs`], with all that a template has built into it.
fn all_inputs(value: &Value<'_>) -> FxHashSet<ValueId> {
    let (mut inputs, mut waiting) = (FxHashSet::default(), vec![value]);
    while let Some(value) = waiting.pop() {
        if let Data::Built(built) = &value.data
            && !inputs.contains(&built.id)
        {
            waiting.extend(built.children.iter().map(|(_, child)| child));
        }
        inputs.extend(own_inputs(value));
    }
    inputs
}
