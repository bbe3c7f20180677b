use ropey::Rope;
use yamlens_consumers::Walker;
use yamlens_model::file::File;
use yamlens_model::fill_in::{is_marked_for_filling, is_stand_in_entry};
use yamlens_model::merge::is_merge_key;
use yamlens_model::path::Path;
use yamlens_model::place::Place;
use yamlens_model::quoting::{can_stand_bare, double_quoted};
use yamlens_model::repeated_keys::MAX_WALKED_ENTRIES;
use yamlens_model::wording::code;
use yamlens_model::{Advice, Edit, Finding, Fix, Severity};
use yamlens_schema::{BuiltInKind, Child as Answer, Field};
use yamlens_syntax::{Child, FaultKind, Kind, Node, has_placeholder};

use super::definitions;
use super::home::{self, Home, Level};
use super::judgement::{Authority, FILL_IN, Judgement, faults_around};
use super::layout::{begins_line, end_of, is_block, is_left_empty, move_lines, shift_lines, whole_lines};
use super::spelling::{is_same_word, nearest};
use crate::rules::text::split_by_colon;
use crate::rules::{Check, Visit};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "unknown-field",
    summary: "The mapping has no field of this name.",
    why: "A misspelt or wrongly indented key is rejected, or dropped with all that stands under it. The finding names the\n\
          field that was likely meant, or the level at which this one belongs. With neither, it is only a warning or a\n\
          hint where the tool may be newer than the types that yamlens has. With `kubernetes-version`, a field\n\
          that this release does not have yet, or no longer, is an error too.",
    example: [
        "app.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\n  lables:\n    app: shop\n",
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\n  labels:\n    app: shop\n",
    ],
    traits: &[Trait::JudgesFields, Trait::Structure, Trait::StrayField, Trait::ComparesWithSchema],
    checks: &[Check::Key(check), Check::Value(super::field_releases::check)],
};

/// How far apart two keys of a printed mapping may stand that were written side by side.
const MAX_SORTED_KEYS: usize = 16;

fn check(visit: &Visit<'_>, inner: &Place) -> Option<Finding> {
    let lacks_field = |authority: &Authority<'_>| authority.field_in(inner).is_none();
    Authority::all(visit.place).filter(lacks_field).find_map(|authority| check_against(visit, authority))
}

/// Whether a field refuses a key that is plainly written.
pub(super) fn is_stray(key: Node<'_>, field: &Field) -> bool {
    let is_plain_name = matches!(key.kind(), Kind::Scalar(_)) && !key.is_opaque() && !is_merge_key(key);
    is_plain_name && field.child(&key.text()) == Answer::Forbidden && !has_placeholder(key.written())
}

/// The field of this mapping that a key is a misspelling of. One that takes the value's shape comes first.
pub(super) fn meant_name<'f>(entry: Child<'_>, field: &'f Field) -> Option<&'f str> {
    let (name, properties) = (entry.key?.text(), field.properties());
    let fitting = properties.iter().filter(|property| home::fits(&property.field, entry.value));
    let all = properties.iter().map(|property| property.name);
    nearest(&name, fitting.map(|property| property.name)).or_else(|| nearest(&name, all))
}

fn check_against(visit: &Visit<'_>, authority: Authority<'_>) -> Option<Finding> {
    let (key, walker) = (visit.node, visit.walker);
    if !is_stray(key, authority.field) {
        return None;
    }
    let (entry, name) = (key.as_child()?, key.text());
    // That is no key at all, and `split-by-colon` has the cure.
    if split_by_colon::is_inside_quotes(key) {
        return None;
    }
    let is_allowed = walker.context.profile().structure.allows_key(walker.path(), entry.value, walker.file);
    // SOPS takes its own entry away when it decrypts a file.
    if is_allowed || (walker.path().matches("sops") && entry.value.get("mac").is_some()) {
        return None;
    }
    let judgement = Judgement::of(visit, &walker.steps, entry.value, authority)?;
    let grade = judgement.strictness.unknown_fields;
    grade.evident?;
    if definitions::is_outdated_at(&walker.steps, judgement.object, authority.field, walker.file) {
        return None;
    }
    let meant = meant_name(entry, authority.field);
    let mapping = key.parent()?;
    let template = judgement.is_in_template.then(|| walker.file.source.rope());
    let neighbours = Neighbours::new(entry, mapping, levels_around(walker, authority, judgement.scope_depth), template);
    let home = neighbours.home_at(neighbours.position);
    // A line that is indented too little makes a syntax error of the next one.
    let breaks_next_line = || faults_around(visit, entry.value).any(|problem| problem == FaultKind::BadIndent);
    // `toYaml` sorts the keys, and so parts those that were displaced together.
    let is_printed = walker.file.nesting > 0 && walker.file.path.is_none();
    if is_printed && home.as_ref().is_some_and(|home| neighbours.has_earlier_stray_for(home)) {
        return None;
    }
    if neighbours.follows_from_the_one_above(home.as_ref()) || (meant.is_none() && breaks_next_line()) {
        return None;
    }
    // A key that is right as it stands at a nearby level has more likely been indented wrongly than misspelt.
    let is_near_home = home.as_ref().is_some_and(|home| !matches!(home, Home::Elsewhere { .. }));
    let meant = meant.filter(|meant| {
        let is_written_too = mapping.get_within(MAX_WALKED_ENTRIES, meant).is_some();
        is_same_word(meant, &name) || !(is_near_home || (is_written_too && home.is_some()))
    });

    let holder = Path(&walker.steps[..walker.steps.len() - 1]).shown();
    let fact = format!("{holder} has no field {}", code(&name));
    let report = |severity: Severity| judgement.finding(RULE.name, severity, key.span(), fact.clone());
    if let Some(meant) = meant {
        // No branch and no other version makes a misspelling right.
        let severity = grade.evident?;
        let rename = mapping.get_within(MAX_WALKED_ENTRIES, meant).is_none().then(|| rename(key, meant));
        return Some(report(severity).suggesting(Some(meant)).with_fixes(rename));
    }
    if let Some(home) = home {
        let severity = judgement.severity(grade.evident)?;
        let advice = Advice::Clause(format!("it belongs {}", home.described()));
        let fix = if judgement.is_in_template { None } else { neighbours.moved_to(&home, walker.file) };
        return Some(report(severity).with_advice(advice).with_fixes(fix));
    }
    if is_marked_for_filling(&name) || is_stand_in_entry(&name, entry.value.written()) {
        judgement.severity(grade.otherwise)?;
        return Some(report(Severity::Hint).with_advice(Advice::Clause(FILL_IN.into())));
    }
    let is_evident = grade.evident == Some(Severity::Error) && !looks_like_a_field(&name, authority.field);
    let severity = judgement.severity(grade.severity(is_evident))?;
    if let Some(version) = version_with_field(judgement.object, walker) {
        return Some(report(severity).with_advice(Advice::Clause(format!("it is a field of `{version}`"))));
    }
    if grade.severity(is_evident) < grade.evident {
        let statement = format!("{fact} in {}, though a newer release may have it", authority.field.source());
        return Some(Finding::new(RULE.name, severity, key.span(), statement));
    }
    Some(report(severity))
}

/// Another version of a built-in kind, in which the walker's key is a field.
fn version_with_field(object: Node<'_>, walker: &Walker<'_>) -> Option<&'static str> {
    let own = BuiltInKind::get(&object.get_text("apiVersion")?, &object.get_text("kind")?)?;
    let steps = &walker.steps[walker.steps.iter().position(|step| step.collection == object)?..];
    let has_field = |other: &BuiltInKind| {
        let mut field = yamlens_schema::kubernetes(other.api_version, other.kind);
        for step in steps {
            field =
                field.and_then(|it| step.key.as_deref().map_or_else(|| it.child_at(0), |key| it.child(key)).known());
        }
        field.is_some()
    };
    let others = BuiltInKind::all().filter(|other| other.kind == own.kind && other.api_version != own.api_version);
    others.filter(has_field).max_by_key(|other| (other.removed.is_none(), other.removed)).map(|other| other.api_version)
}

/// Whether a newer release could have added a field of this name.
fn looks_like_a_field(name: &str, holder: &Field) -> bool {
    let has_hyphens = *holder.source() == yamlens_schema::Source::GitHubActions;
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || (c == '-' && has_hyphens))
        && name.starts_with(char::is_alphabetic)
}

pub(super) fn rename(key: Node<'_>, name: &str) -> Fix {
    let written = if can_stand_bare(name, key.in_flow()) { name.to_owned() } else { double_quoted(name) };
    Fix::replace(format!("Rename to {}", code(name)), key.span(), written)
}

/// The mappings from a depth down to the one that holds the walker's key. Behind an alias there is only that one.
fn levels_around<'a>(walker: &Walker<'a>, authority: Authority<'_>, first_depth: usize) -> Vec<Level<'a>> {
    let mapping = walker.steps[walker.steps.len() - 1].collection;
    let is_written_here = walker.steps[0].collection.is_root()
        && walker.steps.windows(2).all(|pair| pair[1].collection.parent() == Some(pair[0].collection));
    let mut levels = Vec::new();
    let outer_steps = if is_written_here { &walker.steps[..walker.steps.len() - 1] } else { &[] };
    for step in outer_steps.iter().skip(first_depth) {
        let mut outer = Walker::new(walker.file, walker.context);
        let place = outer.go_to(step.collection);
        let place = outer.enter(step.collection, place);
        if let Some(field) = authority.field_in(&place)
            && step.key.is_some()
        {
            levels.push(Level { mapping: step.collection, field: field.clone(), shown: outer.path().shown() });
        }
    }
    levels.push(Level { mapping, field: authority.field.clone(), shown: String::new() });
    levels
}

/// The entries beside a stray one. One wrong indent can displace several, and they get one finding.
struct Neighbours<'a> {
    entries: Vec<Child<'a>>,
    position: usize,
    levels: Vec<Level<'a>>,
    /// The file's text, if that is a template.
    template: Option<&'a Rope>,
}

impl<'a> Neighbours<'a> {
    fn new(entry: Child<'a>, mapping: Node<'a>, levels: Vec<Level<'a>>, template: Option<&'a Rope>) -> Self {
        let entries: Vec<Child<'a>> = mapping.children().take(MAX_WALKED_ENTRIES).collect();
        match entries.iter().position(|other| other.value == entry.value) {
            Some(position) => Self { entries, position, levels, template },
            None => Self { entries: vec![entry], position: 0, levels, template },
        }
    }

    fn is_stray_at(&self, position: usize) -> bool {
        let key = self.entries.get(position).and_then(|entry| entry.key);
        key.zip(self.levels.last()).is_some_and(|(key, own)| is_stray(key, &own.field))
    }

    fn home_at(&self, position: usize) -> Option<Home<'a>> {
        home::find(self.entries[position], &self.entries[..position], &self.levels, self.template)
    }

    fn has_earlier_stray_for(&self, home: &Home<'a>) -> bool {
        let mut strays = (0..self.position).rev().take(MAX_SORTED_KEYS).filter(|position| self.is_stray_at(*position));
        matches!(home, Home::Above { .. }) && strays.any(|position| self.home_at(position).as_ref() == Some(home))
    }

    /// Whether the same mistake has displaced the entry above.
    fn follows_from_the_one_above(&self, home: Option<&Home<'a>>) -> bool {
        let mut strays_above = (0..self.position).rev().take_while(|position| self.is_stray_at(*position)).peekable();
        let Some(&above) = strays_above.peek() else { return false };
        // A key that is indented as far as its children is left empty, and they follow it.
        let has_lost_children =
            |position: usize| is_left_empty(self.entries[position].value) && self.home_at(position).is_some();
        (home.is_some() && self.home_at(above).as_ref() == home) || strays_above.any(has_lost_children)
    }

    /// The fix that takes the entry, and those after it that belong with it, to their home.
    fn moved_to(&self, home: &Home<'a>, file: File<'_>) -> Option<Fix> {
        let rope = file.source.rope();
        let (first, position) = (self.entries[self.position], self.position);
        let key = first.key.filter(|key| !key.in_flow() && begins_line(*key, rope))?;
        let has_same_home = |later: &usize| self.is_stray_at(*later) && self.home_at(*later).as_ref() == Some(home);
        let last = self.entries[(position + 1..).take_while(has_same_home).last().unwrap_or(position)];
        let lines = whole_lines(key.span().start..end_of(last.value).max(end_of(last.key?)), rope);
        let shift_to = |column: usize| column as isize - key.column() as isize;
        let follows_stray = position > 0 && self.is_stray_at(position - 1);
        let edits = match home {
            Home::Above { mapping, branch, .. } if is_block(*mapping) => {
                let (shift, branch_end) = (shift_to(mapping.column()), end_of(*branch));
                let after_branch = whole_lines(branch_end..branch_end, rope).end;
                let adopts_next = is_left_empty(first.value) && self.is_stray_at(position + 1);
                match after_branch <= lines.end || adopts_next {
                    true => shift_lines(lines, shift, rope),
                    false if file.nesting == 0 => move_lines(lines, shift, after_branch, rope),
                    false => return None,
                }
            }
            Home::Below { mapping, .. } if !follows_stray => shift_lines(lines, shift_to(mapping.column()), rope),
            Home::UnderEmpty { key: parent, needs_dash } if !follows_stray => {
                let mut edits = shift_lines(lines, shift_to(parent.column() + 2), rope);
                if *needs_dash {
                    let end = key.span().start;
                    *edits.first_mut()? =
                        Edit { span: end - key.column()..end, text: format!("{}- ", " ".repeat(parent.column())) };
                }
                edits
            }
            _ => return None,
        };
        let title = format!("Move {} {}", code(&key.text()), home.described());
        Some(Fix::new(title, edits)).filter(|fix| !fix.edits.is_empty())
    }
}
