//! `flink-conf.yaml`, which Flink up to 1.20 reads line by line and not as YAML.

use super::{Candidate, Consumer, Profile};
use crate::context::{Context, File};
use crate::flink_lines::lines;
use crate::rules::{flink_comment, flink_dropped_line, flink_nested_key, flink_quoted};
use crate::wording::code;
use crate::{Finding, Hover};

pub(super) struct Flink;

impl Consumer for Flink {
    fn profile(&self) -> &'static Profile {
        const { &Profile { is_yaml: false, ..Profile::new("flink", "Flink's line format", None) } }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        // `flink-configuration-configmap.yaml` and the like are manifests.
        let is_named = candidate.stem() == "flink-conf" || candidate.file.name().starts_with("flink-conf.yaml.");
        (is_named && !(candidate.has("apiVersion") && candidate.has("kind")))
            .then(|| "it is named `flink-conf.yaml`".into())
    }

    fn check_file(&self, file: File<'_>, _context: &Context) -> Vec<Finding> {
        let text = file.source.rope().to_string();
        let lines = lines(&text);
        let generated = flink_quoted::looks_generated(&lines);
        let mut findings = Vec::new();
        for index in (0..lines.len()).filter(|index| !lines[*index].content.text.is_empty()) {
            let line = &lines[index];
            match flink_dropped_line::check(&lines, index).or_else(|| flink_nested_key::check(&lines, index)) {
                Some(misplaced) => findings.push(misplaced),
                None => {
                    findings.extend(flink_quoted::check_key(line, generated));
                    findings.extend(flink_comment::check(line).or_else(|| flink_quoted::check_value(line)));
                }
            }
        }
        findings
    }

    fn hover(&self, file: File<'_>, _context: &Context, offset: usize, _usual: Option<Hover>) -> Option<Hover> {
        let text = file.source.rope().to_string();
        let line =
            lines(&text).into_iter().find(|line| (line.content.start..=line.content.span().end).contains(&offset))?;
        let Some((key, value)) = line.setting else {
            let markdown = "Flink **drops** this line: it has no key and value around a colon and a space.".into();
            return (!line.content.text.is_empty()).then(|| Hover { span: line.content.span(), markdown });
        };
        let markdown = format!(
            "Flink sets the key {} to the **string** {}, exactly as written.",
            code(key.text),
            code(value.text)
        );
        Some(Hover { span: if offset < value.start { key.span() } else { value.span() }, markdown })
    }
}
