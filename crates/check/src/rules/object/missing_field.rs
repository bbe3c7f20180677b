use yamlens_consumers::ChartPart;
use yamlens_model::fill_in::{asks_for_value, is_marked_for_filling};
use yamlens_model::path::{Path, Step};
use yamlens_model::validation::{Demand, Requirement};
use yamlens_model::wording::{code, listed};
use yamlens_model::{Advice, Finding, Fix, RelatedKind, Severity};
use yamlens_schema::Source;
use yamlens_syntax::{Kind, Node};

use super::demands;
use super::judgement::{Authority, FILL_IN, Judgement};
use super::layout::{end_of, is_block, mark_of, text_before, whole_lines};
use super::overview::Overview;
use super::selection::{Datum, Found, MAX_ITEMS, Selected, Selector, relocated};
use crate::rules::{Check, Visit};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "missing-field",
    summary: "A required field is not there, or a name refers to nothing in its object.",
    why: "A container needs an image, and a mount needs its volume. This is only reported where the object is whole:\n\
          not in a template, a patch or a file that Kustomize builds on. An object that lacks several of its basic\n\
          fields is taken for an excerpt, and gets hints. A deployed custom resource with no `spec` is a warning, even\n\
          where its CRD takes that. One that lacks fields of the bundled catalogue in three places or more gets hints.",
    example: [
        "app.yaml",
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  ports:\n    - name: web\n    - port: 80\n",
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  ports:\n    - name: web\n      port: 80\n",
    ],
    traits: &[
        Trait::JudgesFields,
        Trait::Structure,
        Trait::ComparesWithSchema,
        Trait::NeedsWholeObject,
        Trait::Absence,
        Trait::NeedsWholeText,
    ],
    checks: &[
        Check::Value(check),
        Check::Value(super::missing_spec::check),
        Check::Value(demands::check_references),
        Check::Value(super::references::check_value),
        Check::Key(super::references::check_key),
    ],
};

/// If more of an object's mappings than this lack a field, the bundled types are more likely wrong than its author.
const MAX_SLIPS: usize = 2;

/// Something that a mapping lacks.
pub(super) struct Gap<'a> {
    authority: Authority<'a>,
    /// The mapping, or an empty value in its place.
    holder: Found<'a>,
    /// The steps from the visited mapping to the holder.
    trail: Vec<Step<'a>>,
    /// Any one of these would do.
    pub names: Vec<String>,
    /// Why it is needed here: " when `type` is `Exact`".
    reason: String,
}

/// What the visited mapping lacks, by its fields and by the consumer's validation.
pub(super) fn gaps_in<'a>(visit: &Visit<'a>) -> Vec<Gap<'a>> {
    let (selector, mapping) = (Selector::new(visit), Found::at(visit.node));
    let structure = visit.walker.context.profile().structure;
    let mut gaps = Vec::new();
    for authority in Authority::all(visit.place) {
        let required = authority.field.required();
        if !required.is_empty() {
            visit.read_whole(visit.node);
        }
        let is_unset = |name: &str, value: Node<'a>| match authority.field.source() {
            Source::JsonSchema { .. } => false,
            // Go cannot tell an empty text from none.
            Source::Kubernetes if selector.datum(value) == Datum::Text("".into()) => name == "name" || name == "image",
            _ => {
                selector.datum(value) == Datum::Null
                    && authority.field.property(name).is_some_and(|field| !field.accepts().null)
            }
        };
        let is_lacking = |name: &&'a str| match selector.get(mapping, name) {
            Selected::Present(found) => is_unset(name, found.node),
            Selected::Absent { .. } => !structure.supplies_key(visit.walker.path(), name),
            Selected::Unknown => false,
        };
        let gap = |name: &str| Gap {
            authority,
            holder: mapping,
            trail: Vec::new(),
            names: vec![name.into()],
            reason: String::new(),
        };
        gaps.extend(required.into_iter().filter(is_lacking).map(gap));
    }
    add_demanded_gaps(visit, &mut gaps);
    gaps
}

fn add_demanded_gaps<'a>(visit: &Visit<'a>, gaps: &mut Vec<Gap<'a>>) {
    let selector = Selector::new(visit);
    let is_about_gaps = |demand: &Demand| matches!(demand.requirement, Requirement::Needs(_) | Requirement::Has(_));
    demands::for_each(visit, is_about_gaps, |case| {
        let (names, may_be_empty) = match &case.demand.requirement {
            Requirement::Needs(names) => (names.as_slice(), false),
            Requirement::Has(paths) => (paths.as_slice(), true),
            _ => return,
        };
        let look_up = if may_be_empty { Selector::select_one } else { Selector::get };
        let lacks = |holder: Found<'a>, name: &'a str| match look_up(selector, holder, name) {
            Selected::Present(found) => !may_be_empty && selector.is_empty(found.node),
            // Kustomize takes its keys in any case.
            Selected::Absent { .. } => {
                let mut keys = holder.node.children().filter_map(|entry| entry.key);
                !keys.any(|key| {
                    key.written().eq_ignore_ascii_case(name) && case.authority.field.source() == &Source::Kustomize
                })
            }
            Selected::Unknown => false,
        };
        let (holder, names) = match case.selected {
            Selected::Present(holder) if names.iter().all(|name| lacks(holder, name)) => (
                holder,
                names
                    .iter()
                    .map(|name| if may_be_empty { name.replace('/', ".") } else { (*name).into() })
                    .collect::<Vec<_>>(),
            ),
            Selected::Absent { holder, rest } if !rest.contains('*') => {
                (holder, names.iter().map(|name| format!("{}.{name}", rest.replace('/', "."))).collect())
            }
            _ => return,
        };
        let first_key = names[0].split('.').next().unwrap_or_default();
        if !gaps.iter().any(|gap| gap.holder.node == holder.node && gap.names == [first_key]) {
            let (trail, reason) = (case.trail.to_vec(), case.reason());
            gaps.push(Gap { authority: case.authority, holder, trail, names, reason });
        }
    });
}

fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    // A chart's schema is applied to all its values files together.
    let is_merged_first = visit.walker.context.profile().chart_part == Some(ChartPart::Values);
    if visit.node.kind() != Kind::Mapping || visit.walker.context.templated || is_merged_first {
        return;
    }
    let gaps = gaps_in(visit);
    for same_place in gaps.chunk_by(|left, right| left.holder.node == right.holder.node) {
        findings.extend(report(visit, same_place));
    }
}

fn report<'a>(visit: &Visit<'a>, gaps: &[Gap<'a>]) -> Option<Finding> {
    let Gap { authority, holder, trail, .. } = &gaps[0];
    let steps = [&visit.walker.steps[..], trail].concat();
    let judgement = Judgement::of(visit, &steps, holder.node, *authority)?;
    judgement.strictness.missing_fields.evident?;
    let overview = Overview::of(visit, &judgement);
    if !overview.is_whole || overview.has_repeated_keys {
        return None;
    }
    let is_own_slip =
        |gap: &&Gap<'a>| !overview.explains(holder.node, gap.names.iter().flat_map(|name| name.split('.')));
    let gaps: Vec<&Gap<'a>> = gaps.iter().filter(is_own_slip).collect();
    let lacking: Vec<String> = gaps.iter().map(|gap| described(gap)).collect();
    let fact = format!("{} lacks {}", Path(&steps).shown(), listed(lacking.get(..gaps.len().max(1))?, "and"));

    let fills_a_gap = |item: &Node<'a>| {
        let is_there = |name: &String| item.get(name).is_some();
        gaps.iter().any(|gap| gap.names.iter().any(is_there)) && shares_no_key(*item, holder.node)
    };
    let (above, below) = neighbouring_items(holder.node);
    let (above, below) = (above.filter(fills_a_gap), below.filter(fills_a_gap));
    // A dash too many cuts an item in two. If both halves lack something, the upper one has the finding.
    if above.is_some_and(|above| lacks_what_is_in(visit, above, holder.node)) {
        return None;
    }
    let lower_half = below.or(above.map(|_| holder.node));
    // The two halves of an item lack each of its required keys once.
    let gaps_of_split = if lower_half.is_some() { authority.field.required().len().max(2) } else { 0 };
    let severity = severity_of_gap(&judgement, &overview, gaps_of_split)?;
    let finding = match lower_half {
        None if gaps.iter().all(|gap| is_left_to_the_reader(gap, visit)) => {
            Finding::new(RULE.name, Severity::Hint, mark_of(holder.node), fact)
                .with_advice(Advice::Clause(FILL_IN.into()))
        }
        Some(lower) => with_stray_dash(judgement.finding(RULE.name, severity, mark_of(lower), fact), lower, visit),
        None if matches!(authority.field.source(), Source::Catalogue { .. })
            && overview.incomplete_mappings > MAX_SLIPS =>
        {
            let advice =
                Advice::Clause("it lacks so much that its operator must fill that in, or be another release".into());
            Finding::new(RULE.name, Severity::Hint, mark_of(holder.node), fact).with_advice(advice)
        }
        None if is_excerpt(&judgement, &overview) => Finding::new(
            RULE.name,
            severity,
            mark_of(holder.node),
            format!("{fact}, which is fine in a patch or an excerpt"),
        ),
        None => judgement.finding(RULE.name, severity, mark_of(holder.node), fact),
    };
    let is_lacking = |key: &Node<'a>| gaps.iter().flat_map(|gap| &gap.names).any(|name| *name == key.text());
    let finding = match holder.node.children().filter_map(|entry| entry.key).find(is_lacking) {
        Some(key) => finding.related_to(None, key.span(), RelatedKind::EmptyField),
        None => finding,
    };
    Some(relocated(finding, *holder))
}

/// Whether a comment asks for the missing value: `# namespace: <your-namespace>`, or `namespace: # put yours here`.
fn is_left_to_the_reader(gap: &Gap<'_>, visit: &Visit<'_>) -> bool {
    let (rope, mapping) = (visit.walker.file.source.rope(), gap.holder.node);
    let start = mapping.span().start;
    let lines = rope.byte_slice(whole_lines(start..end_of(mapping).max(start), rope)).lines();
    lines.take(MAX_ITEMS).map(String::from).any(|line| {
        let Some((key, value)) = line.trim_start_matches([' ', '-', '#']).split_once(": ") else { return false };
        let is_asked_for = match value.trim().strip_prefix('#') {
            Some(comment) => asks_for_value(comment),
            None => line.trim_start().starts_with('#') && is_marked_for_filling(value),
        };
        is_asked_for && gap.names.iter().any(|name| name == key)
    })
}

fn described(gap: &Gap<'_>) -> String {
    const MAX_LISTED: usize = 6;
    let mut names: Vec<String> = gap.names.iter().take(MAX_LISTED).map(|name| code(name)).collect();
    if gap.names.len() > MAX_LISTED {
        names.push("the like".into());
    }
    match names.as_slice() {
        [name, generated] if generated.contains("generateName") => name.clone(),
        [name] => format!("{name}{}", gap.reason),
        _ => format!("one of {}{}", listed(&names, "or"), gap.reason),
    }
}

/// Whether an object is so bare that its author cannot have meant it to stand alone.
pub(super) fn is_excerpt(judgement: &Judgement<'_>, overview: &Overview) -> bool {
    let is_heading_only =
        overview.basic_gaps.iter().any(|gap| gap.starts_with("spec")) && judgement.object.get("spec").is_none();
    judgement.strictness.has_excerpts && (overview.basic_gaps.len() > 1 || is_heading_only || is_nameless(judgement))
}

/// An object with no `metadata` at all is a sketch, and is not worth even a hint.
fn is_nameless(judgement: &Judgement<'_>) -> bool {
    judgement.strictness.has_excerpts && judgement.object.get("metadata").is_none()
}

/// `gaps_of_split` is how many gaps a stray dash accounts for, if there is one.
fn severity_of_gap(judgement: &Judgement<'_>, overview: &Overview, gaps_of_split: usize) -> Option<Severity> {
    let severity = judgement.severity(judgement.strictness.missing_fields.evident)?;
    if is_nameless(judgement) {
        return None;
    }
    let is_only_split = gaps_of_split > 0 && overview.basic_gaps.len() <= gaps_of_split;
    Some(if is_excerpt(judgement, overview) && !is_only_split { Severity::Hint } else { severity })
}

/// The mappings before and after an item of a list.
fn neighbouring_items(item: Node<'_>) -> (Option<Node<'_>>, Option<Node<'_>>) {
    let list = item.parent().filter(|list| list.kind() == Kind::Sequence && is_block(*list) && is_block(item));
    let items: Vec<Node<'_>> =
        list.into_iter().flat_map(Node::children).take(MAX_ITEMS).map(|child| child.value).collect();
    let Some(position) = items.iter().position(|other| *other == item) else { return (None, None) };
    let mapping_at =
        |position: usize| items.get(position).copied().filter(|node| node.kind() == Kind::Mapping && is_block(*node));
    (position.checked_sub(1).and_then(mapping_at), mapping_at(position + 1))
}

fn shares_no_key(left: Node<'_>, right: Node<'_>) -> bool {
    left.children().filter_map(|entry| entry.key).all(|key| right.get(&key.text()).is_none())
}

fn lacks_what_is_in<'a>(visit: &Visit<'a>, item: Node<'a>, other: Node<'a>) -> bool {
    let is_visited_item = other == visit.node;
    let gaps = if is_visited_item { gaps_in(&Visit { node: item, ..*visit }) } else { Vec::new() };
    gaps.iter().flat_map(|gap| &gap.names).any(|name| other.get(name).is_some())
}

fn with_stray_dash(finding: Finding, lower_half: Node<'_>, visit: &Visit<'_>) -> Finding {
    let start = lower_half.span().start;
    let before = text_before(start, visit.walker.file.source.rope());
    let dash = start - before.trim_start().len();
    let fix = (before.trim() == "-").then(|| Fix::replace("Remove the dash", dash..dash + 1, " "));
    finding.with_advice(Advice::Clause("the dash on this line cuts one item in two".into())).with_fixes(fix)
}
