//! No template runs for ever, and a long one can be stopped.

use std::panic::{AssertUnwindSafe, catch_unwind};

use yamlens_gotemplate::{Evaluator, Problem};

use crate::{TestHost, evaluate, parse};

fn nested_loops() -> String {
    "{{ range until 99 }}".repeat(5) + &"{{ end }}".repeat(5)
}

fn limit(template: &str) -> Option<Problem> {
    evaluate(template).1.limit.map(|(_, problem)| problem)
}

#[test]
fn endless_recursion_costs_only_its_own_action() {
    let template = r#"{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }} {{ .In.word }}"#;
    assert_eq!(evaluate(template).0, ["{{…}} web"]);
    assert_eq!(limit(template), Some(Problem::TooMuchWork));
}

#[test]
fn steps_passes_and_nesting_are_bounded() {
    assert_eq!(limit(&nested_loops()), Some(Problem::TooMuchWork));
    let chain = |length: usize| format!("{{{{ if 1 }}}}{}{{{{ end }}}}", "{{ else if 1 }}".repeat(length));
    assert_eq!(limit(&chain(20)), None);
    assert_eq!(limit(&chain(40)), Some(Problem::TooManyBranches));
    assert_eq!(parse(&"{{ if 1 }}".repeat(10_000)).problems[0].1, Problem::NestedTooDeeply);
}

#[test]
fn the_host_can_stop_a_pass_midway() {
    let (template, host) = (parse(&nested_loops()), TestHost::default());
    host.checks_until_cancelled.set(3);
    let stopped = catch_unwind(AssertUnwindSafe(|| Evaluator::new(&template, &host).next().is_some()));
    assert_eq!(stopped.unwrap_err().downcast_ref(), Some(&"cancelled"));
}
