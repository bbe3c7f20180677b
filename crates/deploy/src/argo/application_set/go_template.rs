//! Runs one text of an ApplicationSet that has `goTemplate`.

use std::cell::RefCell;
use std::path::Path;

use yamlens_gotemplate::{Execution, HOLE, Host, Runtime, Template, Text, Value, ValueId};
use yamlens_model::value::Reason;

use super::parameters::Parameters;
use super::template::Filled;
use crate::helm::functions;

const ROOT: &str = "parameters";
const MAX_NAME_BYTES: usize = 253;

/// The text that the template prints, and the first parameter that it asks for in vain.
pub(super) fn run(text: &str, parameters: &Parameters) -> (Filled, Option<String>) {
    let template = Template::parse(Path::new(""), text.into());
    let host = ArgoCd { is_open: parameters.open_because.is_some(), missing: RefCell::default() };
    let mut execution = Execution::new(&host);
    let top = execution.runtime.root(ROOT, &*parameters.values);
    let executed = execution.run(&template, &top);

    // On a guess, the template may have run a branch that Argo CD leaves out.
    let missing = host.missing.take().filter(|_| executed.guess.is_none());
    let reason = parameters.open_because.unwrap_or(Reason::Placeholder);
    let asks_for_keys =
        host.is_open && ["hasKey", "dig ", "keys ", "range ", "get "].iter().any(|it| text.contains(it));
    let is_broken = !template.problems.is_empty() || executed.failure.is_some() || executed.cut_short_at.is_some();
    let filled = if is_broken || executed.guess.is_some() || asks_for_keys {
        Filled { text: text.into(), unknown_because: Some(if is_broken { Reason::Broken } else { reason }) }
    } else {
        let is_vague = executed.text.is_vague || executed.text.string.contains(HOLE);
        Filled { text: executed.text.string.clone(), unknown_because: is_vague.then_some(reason) }
    };
    (filled, missing)
}

/// A name as Argo CD makes it fit for an object.
pub(super) fn normalized(name: &str) -> String {
    let fit = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
    let name: String = name.to_lowercase().chars().map(fit).take(MAX_NAME_BYTES).collect();
    name.trim_matches(['-', '.']).into()
}

struct ArgoCd {
    is_open: bool,
    /// The first key that was asked for in vain.
    missing: RefCell<Option<String>>,
}

impl Host for ArgoCd {
    fn value_function<'a>(&self, name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
        functions::value_function(name, arguments, runtime)
    }

    fn text_function<'a>(&self, name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
        match (name, arguments) {
            ("normalize", [subject]) => Some(Text::new(normalized(subject.as_str()?))),
            _ => functions::text_function(name, arguments, runtime),
        }
    }

    fn missing_field<'a>(&self, map: &Value<'a>, _name: &str, _: &mut Runtime<'a>) -> Option<Value<'a>> {
        let is_top = map.collection_id() == Some(ValueId::root(ROOT));
        (self.is_open && (is_top || map.origin.is_some())).then_some(Value::UNKNOWN)
    }

    fn note_missing_key(&self, name: &str) {
        self.missing.borrow_mut().get_or_insert_with(|| name.into());
    }
}
