use yamlens_consumers::Scalar;
use yamlens_model::expectation::{Meaning, Otherwise};
use yamlens_model::quoting::double_quoted;
use yamlens_model::wording::code;
use yamlens_model::{Consequence, Finding, Fix, FixKind, Severity};
use yamlens_schema::Format;

use super::reporting::Reporting;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "decimal-file-mode",
    summary: "A file mode is written as if it were octal, but is read as decimal.",
    why: "Without its leading zero, `400` is the mode 0620, and `644` is one that Kubernetes rejects. Decimal numbers that\n\
          spell a usual mode, such as 420, 256 and 493, are taken to be meant.",
    example: [
        "playbook.yml",
        "- hosts: all\n  tasks:\n    - file:\n        mode: 644\n",
        "- hosts: all\n  tasks:\n    - file:\n        mode: \"0644\"\n",
    ],
    traits: &[Trait::JudgesFields, Trait::NeedsFieldType],
    checks: &[Check::Scalar(check)],
};

/// Whether someone would choose these bits: nobody may do more than the owner, or write without reading.
fn is_sensible(mode: u32) -> bool {
    let [owner, group, other] = [6, 3, 0].map(|shift| (mode >> shift) & 7);
    owner & 4 != 0 && group & !owner == 0 && other & !owner == 0 && [group, other].iter().all(|bits| bits & 6 != 2)
}

/// Whether it is also a mode that people do use: others get no more than the group, and who may read a program may run it.
fn is_usual(mode: u32) -> bool {
    let [owner, group, other] = [6, 3, 0].map(|shift| (mode >> shift) & 7);
    let runs_alike = [group, other].iter().all(|bits| bits & 4 == 0 || bits & 1 == owner & 1);
    mode <= 0o777 && is_sensible(mode) && other & !group == 0 && runs_alike
}

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    let expectation =
        scalar.expectation.filter(|expectation| expectation.meaning == Meaning::FileMode && scalar.is_guessed())?;
    let text = &*scalar.text;
    let (decimal, octal) = (text.parse::<u32>().ok()?, u32::from_str_radix(text, 8).ok()?);
    let is_likelier_octal = is_sensible(octal) || (text.len() == 3 && (decimal > 0o777 || !is_sensible(decimal)));
    if !(3..=4).contains(&text.len()) || text.starts_with(['0', '+']) || !is_likelier_octal || is_usual(decimal) {
        return None;
    }
    let (severity, consequence) = match expectation.otherwise {
        // The limit is that of a pod's volumes. Other fields of that name take the special bits too.
        Otherwise::RejectedBy(who) if decimal > 0o777 && expectation.accepts.format == Format::Int32 => {
            (Severity::Error, Some(Consequence::RejectedBy(who)))
        }
        _ => (Severity::Warning, None),
    };
    let message = format!("{} is a decimal number, so it means the mode 0{decimal:o} and not 0{text}", code(text));
    let (meant, safe) = (format!("0{text}"), decimal > 0o777);
    let fixes = if expectation.accepts.string {
        let quoted = double_quoted(if text.len() == 4 { text } else { &meant });
        vec![scalar.write(&quoted, safe).map(|fix| Fix { kind: FixKind::Quote, ..fix })]
    } else if severity == Severity::Error && octal > 0o777 {
        Vec::new()
    } else {
        let explained = |fix: Fix, how: &str| Fix { title: format!("{}, {how}", fix.title), ..fix };
        vec![
            scalar.write(&meant, safe).map(|fix| explained(fix, "the mode in octal, as chmod takes it")),
            scalar
                .write(&octal.to_string(), false)
                .map(|fix| explained(fix, "the same mode in decimal, as JSON has it")),
        ]
    };
    Some(scalar.report(&RULE, severity, message).with_consequence(consequence).with_fixes(fixes.into_iter().flatten()))
}
