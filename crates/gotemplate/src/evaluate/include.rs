//! Runs a named template, for `include` and `template`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Scope;
use super::{Evaluator, FailureKind};
use crate::id::ValueId;
use crate::parse::Template;
use crate::value::Value;

#[derive(Default)]
pub(super) struct Includes<'a> {
    pub asked_for: FxHashSet<String>,
    /// The named templates that are running, outermost first.
    running: Vec<&'a str>,
    /// Most calls pass `$`, and are repeated many times in each pass. The key is the name, whether it is sure,
    /// and the version of what was written to `$`.
    earlier: FxHashMap<(&'a str, bool, usize), EarlierCall<'a>>,
}

struct EarlierCall<'a> {
    output: Value<'a>,
    consulted: Vec<ValueId>,
}

impl Includes<'_> {
    pub(super) fn forget_earlier_calls(&mut self) {
        self.earlier.clear();
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn include(&mut self, name: &Value<'a>, dot: &Value<'a>) -> Option<Value<'a>> {
        self.runtime.inspect(name);
        let name = name.as_str()?;
        self.runtime.spend_bytes(name.len())?;
        let template = self.defining_template(name);
        let Some((name, body)) = template.definitions.get_key_value(name) else {
            if let Some(file) = self.runtime.host.file_named(name) {
                let mut scope = Scope { is_included: true, ..Scope::new(file, dot.clone()) };
                self.nested(|this| this.run(&file.body, &mut scope))?;
                return Some(scope.output.into());
            }
            if !self.runtime.host.names_file(name) {
                self.note_failure(FailureKind::MissingTemplate(name.into()));
            }
            return None;
        };
        if template.has_broken_blocks() {
            return None;
        }
        // A recursion that only a guess keeps going would never end.
        if !self.is_sure && self.includes.running.contains(&name.as_str()) {
            return None;
        }
        let key = (name.as_str(), self.is_sure, self.runtime.writes.version);
        if let Some(earlier) = self.includes.earlier.get(&key)
            && self.is_repeatable(dot, &earlier.consulted)
        {
            self.runtime.spend(earlier.consulted.len() / 8)?;
            self.consulted.extend(&earlier.consulted);
            return Some(earlier.output.clone());
        }

        let consulted_before = self.consulted.len();
        let forced_before = self.forced_named_count();
        let mut scope = Scope { is_included: true, ..Scope::new(template, dot.clone()) };
        self.includes.running.push(name);
        let has_run = self.nested(|this| this.run(body, &mut scope)).is_some();
        self.includes.running.pop();
        if !has_run || self.is_exhausted() {
            return None;
        }

        let consulted = &self.consulted[consulted_before..];
        let has_changed_nothing = self.forced_named_count() == forced_before && self.runtime.writes.version == key.2;
        if has_changed_nothing && self.is_repeatable(dot, consulted) {
            let mut repeated = scope.output.clone();
            repeated.marks.iter_mut().for_each(|mark| mark.is_new = false);
            let call = EarlierCall { output: repeated.into(), consulted: consulted.to_vec() };
            self.includes.earlier.insert(key, call);
        }
        Some(scope.output.into())
    }

    /// What comes of a call that could not be followed.
    pub(super) fn unknown_include(&mut self, name: &Value<'a>, dot: &Value<'a>) -> Value<'a> {
        if !name.as_text().is_some_and(|name| self.runtime.host.names_file(&name.string)) {
            self.runtime.lose(dot);
        }
        self.runtime.lose(name);
        Value::UNKNOWN
    }

    fn defining_template(&mut self, name: &str) -> &'a Template {
        if !self.includes.asked_for.contains(name) {
            self.includes.asked_for.insert(name.into());
        }
        let mut texts = self.running_texts.iter().rev();
        if let Some((text, _)) = texts.find(|(text, _)| text.definitions.contains_key(name)) {
            return text;
        }
        // The host's copy of this very file may be older.
        let other = self.runtime.host.defining_template(name).filter(|other| other.path != self.template.path);
        other.unwrap_or(self.template)
    }

    /// Whether a call is given `$`, and sees the inputs that it consults as the host gave them.
    fn is_repeatable(&self, dot: &Value<'a>, consulted: &[ValueId]) -> bool {
        dot.collection_id().is_some_and(|id| self.top.collection_id() == Some(id))
            && self.runtime.overwritten.is_empty()
            && !consulted.iter().any(|id| self.runtime.doubted.contains(id))
    }
}
