//! Has the structure rules and the syntax rule judge the objects that a template prints.

use std::cell::Cell;

use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_consumers::{Context, Walker};
use yamlens_deploy::helm::{ObjectFinding, Subject};
use yamlens_gotemplate::HOLE;
use yamlens_languages::spelling::nearest;
use yamlens_model::file::File;
use yamlens_model::merge::is_merge_key;
use yamlens_model::place::Place;
use yamlens_model::{Finding, Severity};
use yamlens_syntax::{Kind, Node, Style};

use crate::Trait;
use crate::rules::scalar::type_mismatch;
use crate::rules::{CHECKS, Check, Reach, Visit, object};

/// The errors and warnings in rendered text. A broken document has only its first fault, as in Helm.
pub(super) fn object_findings<'a>(file: File<'a>, context: &'a Context) -> Vec<ObjectFinding<'a>> {
    let mut reader =
        ObjectReader { walker: Walker::new(file, context), reach: Cell::default(), object_findings: Vec::new() };
    let mut next_segment = 0;
    while next_segment < file.source.segments().len() {
        let document = file.source.document_around(next_segment);
        next_segment = document.end.max(next_segment + 1);
        let mut segments = document.map(|index| file.source.segment(index));
        let first_error = segments.clone().find_map(|segment| {
            let faults = segment.faults().filter(|fault| fault.problem.harms_tree());
            let mut findings =
                faults.filter_map(|fault| CHECKS.fault.iter().find_map(|check| check(&fault, segment, context)));
            findings.find(|finding| finding.severity() == Severity::Error)
        });
        if let Some(finding) = first_error {
            reader.object_findings.push(ObjectFinding { finding, subject: Subject::Syntax });
        } else if let Some(root) = segments.find_map(|segment| segment.root()) {
            if let Some(finding) = no_object(root)
                && is_installed(file)
            {
                reader.object_findings.push(ObjectFinding { finding, subject: Subject::Document(root) });
            }
            let place = reader.walker.go_to(root);
            reader.value(root, place);
        }
    }
    reader.object_findings.retain(|found| found.finding.severity() > Severity::Hint);
    reader.object_findings
}

/// A template outside any chart is for another program, and a test's chart may only be there to be rendered.
fn is_installed(file: File<'_>) -> bool {
    let Some(template) = file.host else { return true };
    let is_in_chart = template.ancestors().skip(1).any(|folder| file.lookup.exists(&folder.join(CHART_FILE)));
    is_in_chart && purpose_at(template, file.lookup) < Purpose::Test
}

/// Helm sends every document that it has printed to the cluster, so each has to say what it is.
fn no_object(root: Node<'_>) -> Option<Finding> {
    let (rule, span, message) = match root.kind() {
        Kind::Mapping => {
            let first_key = root.children().next()?.key?;
            let lacking = ["apiVersion", "kind"].into_iter().find(|key| root.get(key).is_none())?;
            if root.children().any(|entry| entry.key.is_none_or(|key| key.is_opaque() || is_merge_key(key))) {
                return None;
            }
            // A misspelt key has a finding of its own.
            if root.children().filter_map(|entry| entry.key).any(|key| nearest(&key.text(), [lacking]).is_some()) {
                return None;
            }
            (
                object::missing_field::RULE.name,
                first_key.span(),
                format!("this document has no `{lacking}`: Helm cannot install it"),
            )
        }
        Kind::Scalar(_) if root.is_opaque() || matches!(root.written(), "" | "null" | "~") => return None,
        _ => (type_mismatch::RULE.name, root.span(), "this document is no mapping: Helm cannot read it".into()),
    };
    Some(Finding::new(rule, Severity::Error, span, message))
}

/// What is missing is not asked: whoever installs a chart is expected to add to its defaults.
fn checks() -> impl Iterator<Item = &'static Check> {
    let rules = object::RULES.iter().filter(|rule| !rule.has(Trait::Absence));
    rules.flat_map(|rule| rule.checks).chain(type_mismatch::RULE.checks)
}

struct ObjectReader<'a> {
    walker: Walker<'a>,
    reach: Cell<Reach>,
    object_findings: Vec<ObjectFinding<'a>>,
}

impl<'a> ObjectReader<'a> {
    fn value(&mut self, node: Node<'a>, place: Place) {
        match node.kind() {
            Kind::Alias => {}
            Kind::Scalar(style) => {
                if matches!(style, Style::DoubleQuoted | Style::SingleQuoted) && node.written().contains(HOLE) {
                    self.check_unknown_text(node, &place);
                }
                self.check_value(node, &place);
            }
            Kind::Mapping | Kind::Sequence => {
                let place = self.walker.enter(node, place);
                self.check_value(node, &place);
                for child in node.children().filter(|_| place.has_field()) {
                    let depth = self.walker.steps.len();
                    let inner = self.walker.descend(node, &place, child);
                    if !inner.merged {
                        child.key.into_iter().for_each(|key| self.check_key(key, child.value, &place, &inner));
                        self.value(child.value, inner);
                    }
                    self.walker.steps.truncate(depth);
                }
            }
        }
    }

    /// Whatever is printed between quotes is a string.
    fn check_unknown_text(&mut self, node: Node<'a>, place: &Place) {
        let Some(field) = self.walker.expectation(place).filter(|field| !field.accepts.string) else { return };
        let path = self.walker.path().shown();
        let message =
            format!("the quotes make a string, but {path} takes {}: the manifest is rejected", field.described());
        let finding = Finding::new(type_mismatch::RULE.name, Severity::Error, node.span(), message);
        self.object_findings.push(ObjectFinding { finding, subject: Subject::Shape(node) });
    }

    fn check_key(&mut self, key: Node<'a>, value: Node<'a>, outer: &Place, inner: &Place) {
        let visit = Visit { node: key, place: outer, walker: &self.walker, reach: &self.reach };
        let finding =
            checks().find_map(|check| if let Check::Key(check) = check { check(&visit, inner) } else { None });
        self.object_findings.extend(finding.map(|finding| ObjectFinding { finding, subject: Subject::Key(value) }));
    }

    fn check_value(&mut self, node: Node<'a>, place: &Place) {
        if !place.has_field() {
            return;
        }
        let visit = Visit { node, place, walker: &self.walker, reach: &self.reach };
        let mut findings = Vec::new();
        for check in checks() {
            if let Check::Value(check) = check {
                check(&visit, &mut findings);
            }
        }
        for finding in findings {
            let subject = self.subject_of(&finding, node);
            self.object_findings.push(ObjectFinding { finding, subject });
        }
    }

    /// A rule that visits a collection may mark any value in it, or a part of one.
    fn subject_of(&self, finding: &Finding, visited: Node<'a>) -> Subject<'a> {
        if Trait::JudgesType.holds_for(finding) && !matches!(visited.kind(), Kind::Scalar(_)) {
            return Subject::Shape(visited);
        }
        let start = finding.span.start;
        let leaf = self.walker.file.source.leaf_before(start);
        let marked = leaf.filter(|leaf| leaf.span().start == start || leaf.span().contains(&start)).unwrap_or(visited);
        Subject::Content(marked.as_child().filter(|_| marked.is_key()).map_or(marked, |entry| entry.value))
    }
}
