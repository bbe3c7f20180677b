//! Keeps a key together with the values that name it.
//!
//! While `yes` is misread in a mapping's key and in the lookup alike, the lookup works. Quoting only one of them
//! breaks it. So their fixes become one, and that is unsafe if any of them would be left behind.

use rustc_hash::FxHashMap;
use yamlens_consumers::{Context, Scalar, Walker};
use yamlens_model::expectation::Otherwise;
use yamlens_model::file::File;
use yamlens_model::{Edit, Finding, Fix, FixKind, Span};
use yamlens_readers::Value;
use yamlens_syntax::{Kind, Node, Style};

use crate::engine;
use crate::rules::scalar::lost_text;

/// Each of the findings gets all their edits, so a larger group stays apart, and unsafe.
const MAX_JOINED: usize = 64;

/// The scalars of one document that stand for one name.
#[derive(Default)]
struct Group<'a> {
    members: Vec<Node<'a>>,
    has_key: bool,
    has_value: bool,
    /// The consumer compares values with each other, so those are linked even with no key among them.
    compares_values: bool,
}

/// Joins the quoting fixes among `findings` that only work together. `all` are all the file's findings, in order.
pub(super) fn join(findings: &mut [Finding], all: &[Finding], file: File<'_>) {
    let to_quote = findings.iter().filter(|finding| quote_fix(finding).is_some());
    let mut documents: Vec<Span> = Vec::new();
    for segment in to_quote.filter_map(|finding| file.source.segment_at(finding.span.start)) {
        if documents.last().is_none_or(|last| !last.contains(&segment)) {
            documents.push(file.source.document_around(segment));
        }
    }
    for group in
        documents.into_iter().flat_map(|document| groups(document, file).into_values()).filter(Group::is_linked)
    {
        let own_finding = |member: &Node<'_>| Some(&all[position_at(*member, all)?]);
        let own_findings: Vec<&Finding> = group.members.iter().filter_map(own_finding).collect();
        let fixes: Vec<&Fix> = own_findings.iter().filter_map(|finding| quote_fix(finding)).collect();
        let is_spelt_alike = group.members.iter().all(|member| member.text() == group.members[0].text());
        let is_whole = fixes.len() == group.members.len() && fixes.len() <= MAX_JOINED && is_spelt_alike;
        // A stack's parameter may select a key by what it is read as today, and whoever passes that is not seen.
        let may_be_named_outside = group.has_key && group.compares_values;
        // A key is text if the values that name it are.
        let is_sure = is_whole
            && !may_be_named_outside
            && group.members.iter().zip(&fixes).all(|(member, fix)| fix.safe || member.is_key());
        let edits: Vec<Edit> = fixes.iter().filter(|_| is_whole).flat_map(|fix| fix.edits.iter().cloned()).collect();
        // Only one finding has it as a safe fix, so that no two safe fixes overlap.
        let sure_findings = own_findings.iter().filter(|finding| quote_fix(finding).is_some_and(|fix| fix.safe));
        let leader = sure_findings.max_by_key(|finding| finding.severity()).map(|finding| finding.span.start);

        for member in &group.members {
            let Some(finding) = position_at(*member, findings).map(|position| &mut findings[position]) else {
                continue;
            };
            for fix in finding.fixes.iter_mut().filter(|fix| fix.kind == FixKind::Quote) {
                fix.safe = is_sure && leader == Some(finding.span.start);
                if is_whole {
                    fix.title += " wherever it is used";
                    fix.edits.clone_from(&edits);
                }
            }
        }
    }
}

impl Group<'_> {
    fn is_linked(&self) -> bool {
        self.members.len() > 1 && self.has_value && (self.has_key || self.compares_values)
    }
}

fn quote_fix(finding: &Finding) -> Option<&Fix> {
    finding.fixes.iter().find(|fix| fix.kind == FixKind::Quote)
}

/// The position of the finding on a scalar that would quote it.
fn position_at(scalar: Node<'_>, findings: &[Finding]) -> Option<usize> {
    let span = scalar.span();
    let first = findings.partition_point(|finding| finding.span.start < span.start);
    let mut at_start = (first..findings.len()).take_while(|position| findings[*position].span.start == span.start);
    at_start.find(|position| findings[*position].span == span && quote_fix(&findings[*position]).is_some())
}

/// The groups in the segments of one document, by the text that their scalars come to.
fn groups(document: Span, file: File<'_>) -> FxHashMap<String, Group<'_>> {
    let mut groups: FxHashMap<String, Group<'_>> = FxHashMap::default();
    let context = engine::with_checked_segments(file, |all| all.context(document.start));
    if let Some(context) = context.filter(|context| context.profile().is_yaml()) {
        let compares_values = context.consumer.knows_tag("!Equals");
        for leaf in document.flat_map(|index| file.source.segment(index).leaves()) {
            let Some((name, is_key)) = name_of(leaf, compares_values, file, &context) else { continue };
            let group = groups.entry(name).or_default();
            group.members.push(leaf);
            group.has_key |= is_key;
            group.has_value |= !is_key;
            group.compares_values = compares_values;
        }
    }
    groups
}

/// What a scalar is known by if it may serve as a name, and whether it is a key.
fn name_of<'a>(leaf: Node<'a>, compares_values: bool, file: File<'a>, context: &'a Context) -> Option<(String, bool)> {
    let is_bare = leaf.kind() == Kind::Scalar(Style::Plain);
    let may_be_misread = is_bare && !yamlens_readers::is_ordinary(leaf.written());
    if !may_be_misread && (is_bare || !compares_values) {
        return None;
    }
    let is_key = leaf.is_key();
    let mut walker = Walker::new(file, context);
    let place = walker.go_to(leaf);
    let scalar = Scalar::new(leaf, is_key, &place, &walker)?;
    // A value that is rejected finds nothing as it is, and neither does one that is meant as a number or a switch.
    let names_nothing = scalar.expectation.is_some_and(|field| {
        let is_rejected = field.is_string_only() && matches!(field.otherwise, Otherwise::RejectedBy(_));
        is_rejected || !field.accepts.string || field.is_numeric()
    });
    let name = match scalar.reading().1 {
        _ if names_nothing => return None,
        Value::Str if !compares_values => return None,
        // `"true"` is what a misread `yes` is equal to.
        value if compares_values => lost_text::printed(&value, &scalar.text, context),
        _ => scalar.text.into_owned(),
    };
    Some((name, is_key))
}
