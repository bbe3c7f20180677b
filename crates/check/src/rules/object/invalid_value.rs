use rustc_hash::FxHashMap;
use yamlens_consumers::ChartPart;
use yamlens_languages::pattern;
use yamlens_model::fill_in::{is_fill_in, is_marked_for_filling};
use yamlens_model::path::Path;
use yamlens_model::place::Place;
use yamlens_model::quoting::{can_stand_bare, double_quoted};
use yamlens_model::wording::{code, counted, printable};
use yamlens_model::{Advice, Finding, Fix, RelatedKind, Severity};
use yamlens_readers::{Reader, Value};
use yamlens_schema::{Count, Scalar, Source, Verdict, Violation};
use yamlens_syntax::{Kind, Node, Style};

use super::demands::{self, repeated_item};
use super::judgement::{Authority, FILL_IN, Judgement};
use super::language::{MistakeInScalar, place_of};
use super::layout::{is_collection, mark_of};
use super::overview::Overview;
use super::selection::{Datum, Found, Selector, relocated};
use super::spelling::{is_same_word, nearest};
use crate::rules::scalar::type_mismatch;
use crate::rules::{Check, Visit};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "invalid-value",
    summary: "The value has the right type, but is not one that its field takes.",
    why: "A field may take only certain words, a pattern or a range. Kubernetes also has rules for names, labels and\n\
          ports, schedules and time zones, and for values that go together, such as a selector and its template's labels.\n\
          A pattern is put in words where that can be done. Text that is plainly\n\
          there to be filled in, such as `<your-name>`, is a hint. A CRD's CEL rules are run, and give their own message.",
    example: [
        "app.yaml",
        "apiVersion: v1\nkind: Service\nspec:\n  type: Nodeport\n",
        "apiVersion: v1\nkind: Service\nspec:\n  type: NodePort\n",
    ],
    traits: &[Trait::JudgesFields, Trait::Structure, Trait::ComparesWithSchema, Trait::NeedsWholeObject],
    checks: &[
        Check::Value(check),
        Check::Value(demands::check_values),
        Check::Value(super::cel::check),
        Check::Key(check_key),
        Check::Value(super::references::check_variable),
    ],
};

/// What is wrong with a value.
pub(super) struct UnmetDemand<'a> {
    /// What is underlined.
    pub at: Found<'a>,
    /// The words that follow the path: "must be at least 1".
    pub demand: String,
    /// The value that was likely meant.
    pub meant: Option<String>,
    /// The value that it conflicts with.
    pub other: Option<Node<'a>>,
    /// The message ends by quoting the value.
    pub quotes_value: bool,
    pub is_key: bool,
    /// The demand is a list of the values that are allowed.
    pub lists_choices: bool,
    /// Many releases have had the demand, so a newer one is unlikely to drop it.
    pub is_long_standing: bool,
}

impl<'a> UnmetDemand<'a> {
    pub(super) fn new(at: Found<'a>, demand: String) -> Self {
        Self {
            at,
            demand,
            meant: None,
            other: None,
            quotes_value: !is_collection(at.node),
            is_key: false,
            lists_choices: false,
            is_long_standing: false,
        }
    }

    /// One that is about an entry's being there, and underlines its key.
    pub(super) fn about_entry(entry: Found<'a>, demand: String) -> Self {
        Self { quotes_value: false, ..Self::new(Found { node: entry.key.unwrap_or(entry.node), ..entry }, demand) }
    }
}

pub(super) fn report(unmet: UnmetDemand<'_>, judgement: &Judgement<'_>, path: Path<'_>) -> Option<Finding> {
    let UnmetDemand {
        at: Found { node, .. },
        demand,
        meant,
        other,
        quotes_value,
        is_key,
        lists_choices,
        is_long_standing,
    } = unmet;
    let text = node.text();
    // A text rule reports the dash that has joined this value.
    let has_taken_in_an_item = node.written().lines().skip(1).any(|line| line.trim_start().starts_with("- "));
    if node.kind() == Kind::Scalar(Style::Plain) && has_taken_in_an_item {
        return None;
    }
    let severity = judgement.severity(judgement.strictness.values.severity(meant.is_some() || is_long_standing))?;
    let subject = if is_key { format!("a key of {}", Path(&path.0[..path.0.len() - 1]).shown()) } else { path.shown() };
    let value = match quotes_value {
        true if text.is_empty() => ", but is empty".into(),
        true => format!(", but is {}", code(&text)),
        false => String::new(),
    };
    let fact = format!("{subject} {demand}{value}");
    // `ROUND_ROBIN` for `RoundRobin` is a mistake, but `MY_APP` for `my-app` is a blank.
    let is_misspelt_word = lists_choices && meant.as_ref().is_some_and(|meant| is_same_word(meant, &text));
    if quotes_value && (is_marked_for_filling(&text) || (is_fill_in(&text) && !is_misspelt_word)) {
        return Some(
            Finding::new(RULE.name, Severity::Hint, mark_of(node), fact).with_advice(Advice::Clause(FILL_IN.into())),
        );
    }
    let is_empty = if is_collection(node) { node.children().next().is_none() } else { quotes_value && text.is_empty() };
    if let Some(completer) = judgement.completer.filter(|_| is_empty) {
        let advice = Advice::Clause(format!("{completer} has to fill it in"));
        return Some(Finding::new(RULE.name, Severity::Hint, mark_of(node), fact).with_advice(advice));
    }
    let is_taken = |name: &String| is_key && node.parent().and_then(|mapping| mapping.get_within(256, name)).is_some();
    let fix = meant.as_ref().filter(|meant| !is_taken(meant)).and_then(|meant| rewrite(node, meant));
    // An item that is left empty has nothing to underline.
    let span = Some(mark_of(node)).filter(|span| !span.is_empty()).or_else(|| Some(mark_of(node.parent()?)))?;
    let finding = judgement.finding(RULE.name, severity, span, fact).suggesting(meant.as_deref()).with_fixes(fix);
    Some(match other {
        Some(other) => finding.related_to(None, mark_of(other), RelatedKind::Conflict),
        None => finding,
    })
}

/// The fix that puts another text in a scalar's place.
pub(super) fn rewrite(scalar: Node<'_>, text: &str) -> Option<Fix> {
    let stays_text =
        [Reader::Yaml11, Reader::Yaml12, Reader::Kubectl].iter().all(|reader| reader.read(text) == Value::Str);
    let written = match scalar.kind() {
        Kind::Scalar(Style::Plain) if stays_text && can_stand_bare(text, scalar.in_flow()) => text.to_owned(),
        Kind::Scalar(Style::SingleQuoted) => format!("'{}'", text.replace('\'', "''")),
        Kind::Scalar(Style::Plain | Style::DoubleQuoted) => double_quoted(text),
        _ => return None,
    };
    Some(Fix::replace(format!("Write {}", code(text)), scalar.span(), written))
}

fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let check_against = if is_collection(visit.node) { check_collection } else { check_scalar };
    findings.extend(Authority::all(visit.place).find_map(|authority| check_against(visit, authority)));
}

fn check_scalar<'a>(visit: &Visit<'a>, authority: Authority<'a>) -> Option<Finding> {
    if !authority.field.may_have_constraints() {
        return None;
    }
    let datum = Selector::new(visit).datum(visit.node);
    let scalar = match &datum {
        Datum::Text(text) => Scalar::String(text),
        Datum::Number(number) => Scalar::Number(*number),
        Datum::Boolean(flag) => Scalar::Boolean(*flag),
        Datum::Null if is_decoded_as_empty_text(visit, authority) => Scalar::String(""),
        _ => return None,
    };
    let Verdict::Breaks(violation) = authority.field.check(scalar) else { return None };
    let judgement = Judgement::of(visit, &visit.walker.steps, visit.node, authority)?;
    if let Some(mistake) = MistakeInScalar::behind(&violation, visit.node, authority.field) {
        return mistake.report(&judgement, visit.walker.path(), None);
    }
    let words = authority.field.suggested_values().into_iter().filter_map(serde_json::Value::as_str);
    let meant = nearest(&visit.node.text(), words).map(str::to_owned);
    let misfit = if let Violation::Pattern(it) = &violation { pattern::misfit(it, &visit.node.text()) } else { None };
    let demand = misfit.as_ref().map_or_else(|| violation.to_string(), |misfit| misfit.demand.clone());
    let unmet = UnmetDemand {
        meant,
        lists_choices: violation.lists_choices(),
        is_long_standing: matches!(violation, Violation::NotOneOf(_) | Violation::Pattern(_))
            && authority.field.constraints().is_stable,
        ..UnmetDemand::new(Found::at(visit.node), printable(&demand).into())
    };
    let mut finding = report(unmet, &judgement, visit.walker.path())?;
    if let Some(misfit) = misfit.filter(|misfit| !misfit.span.is_empty()) {
        finding = finding.narrowed_to(place_of(&misfit.span, visit.node));
    }
    // A built-in type's format is a matter of decoding, as its other types are.
    let is_undecodable = matches!((violation, authority.field.source()), (Violation::Format(_), Source::Kubernetes));
    Some(Finding { rule: if is_undecodable { type_mismatch::RULE.name } else { RULE.name }, ..finding })
}

/// Go takes a null for an absent field, but in a list of texts for an empty one.
fn is_decoded_as_empty_text(visit: &Visit<'_>, authority: Authority<'_>) -> bool {
    let is_item = visit.walker.steps.last().is_some_and(|step| step.key.is_none());
    is_item && *authority.field.source() == Source::Kubernetes && !visit.walker.context.templated
}

fn check_key(visit: &Visit<'_>, _inner: &Place) -> Option<Finding> {
    let authority = Authority::all(visit.place).find(|authority| authority.is_schema)?;
    let Datum::Text(name) = Selector::new(visit).datum(visit.node) else { return None };
    let Verdict::Breaks(violation) = authority.field.check_key(&name) else { return None };
    let judgement = Judgement::of(visit, &visit.walker.steps, visit.node.as_child()?.value, authority)?;
    let misfit = if let Violation::Pattern(it) = &violation { pattern::misfit(it, &name) } else { None };
    let demand = misfit.map_or_else(|| violation.to_string(), |misfit| misfit.demand);
    let unmet = UnmetDemand::new(Found::at(visit.node), printable(&demand).into());
    report(UnmetDemand { is_key: true, ..unmet }, &judgement, visit.walker.path())
}

fn check_collection<'a>(visit: &Visit<'a>, authority: Authority<'a>) -> Option<Finding> {
    // The built-in kinds have these rules in their validation table.
    if *authority.field.source() == Source::Kubernetes || visit.walker.context.templated {
        return None;
    }
    let (constraints, is_list) = (authority.field.constraints(), visit.node.kind() == Kind::Sequence);
    let (count, noun) = if is_list { (constraints.items, "item") } else { (constraints.keys, "key") };
    let must_be_unique = is_list && (constraints.unique_items || !constraints.list_keys.is_empty());
    let ends_early = || {
        is_list
            && (0..yamlens_syntax::MAX_INDEX)
                .zip(visit.node.children())
                .any(|(index, _)| authority.field.child_at(index) == yamlens_schema::Child::Forbidden)
    };
    let has_too_many = authority.is_schema && ends_early();
    if count == Count::default() && !must_be_unique && !has_too_many {
        return None;
    }
    visit.read_whole(visit.node);
    let (selector, collection) = (Selector::new(visit), Found::at(visit.node));
    let children = selector.children(collection)?;
    let unmet = match count.max {
        _ if children.len() < count.min => {
            UnmetDemand::new(collection, format!("must have at least {}", counted(count.min, noun)))
        }
        Some(max) if children.len() > max => {
            UnmetDemand::new(collection, format!("must have at most {}", counted(max, noun)))
        }
        _ if has_too_many => UnmetDemand::new(collection, "has more items than it may".into()),
        _ if !must_be_unique => return None,
        _ if constraints.unique_items => repeated_scalar(&children, selector)?,
        _ => {
            let found =
                repeated_item(collection, &Vec::from_iter(constraints.list_keys.iter().map(String::as_str)), selector)?;
            let source = visit.walker.file.source;
            let own = |node: Node<'_>| source.node(node.id());
            let at = Found { key: None, node: own(found.at.node), alias: found.at.alias.map(own) };
            UnmetDemand { other: found.other.map(own), quotes_value: false, ..UnmetDemand::new(at, found.demand) }
        }
    };
    let judgement = Judgement::of(visit, &visit.walker.steps, visit.node, authority)?;
    let overview = Overview::of(visit, &judgement);
    let is_merged_first = !overview.is_whole || visit.walker.context.profile().chart_part == Some(ChartPart::Values);
    if overview.has_repeated_keys || (children.len() < count.min && is_merged_first) {
        return None;
    }
    let at = unmet.at;
    report(unmet, &judgement, visit.walker.path()).map(|finding| relocated(finding, at))
}

fn repeated_scalar<'a>(items: &[Found<'a>], selector: Selector<'a>) -> Option<UnmetDemand<'a>> {
    let mut seen = FxHashMap::default();
    items.iter().find_map(|item| {
        let identity = match selector.datum(item.node) {
            Datum::Text(text) => (text, 0),
            Datum::Number(number) => ("".into(), number.to_bits().wrapping_add(1)),
            _ => return None,
        };
        let earlier = seen.insert(identity, item.node)?;
        let demand = format!("cannot have {} twice", code(&item.node.text()));
        Some(UnmetDemand { other: Some(earlier), quotes_value: false, ..UnmetDemand::new(*item, demand) })
    })
}
