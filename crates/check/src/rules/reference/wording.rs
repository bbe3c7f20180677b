//! What the findings about references share: phrases, near misses, links and fixes.

use yamlens_deploy::references::{Form, Name, Reference, Written};
use yamlens_model::finding::RelatedKind;
use yamlens_model::value::{FileRange, Step, VariableSource};
use yamlens_model::wording::{code, listed};
use yamlens_model::{Finding, Fix, Severity};
use yamlens_readers::is_ordinary;
use yamlens_workspace::{FileId, Lookup};

use crate::Rule;

const MAX_LISTED: usize = 6;

pub(super) fn warning(rule: &Rule, at: &Written, statement: String) -> Finding {
    let is_from_secret = at.value.origin.steps().any(|step| {
        matches!(step, Step::Substituted(it) if it.variables.iter().any(|it| matches!(it.source, VariableSource::Secret(_))))
    });
    Finding::new(rule.name, Severity::Warning, at.at().span, statement).secret_if(is_from_secret)
}

pub(super) fn linked(finding: Finding, file: FileId, to: FileRange, kind: RelatedKind) -> Finding {
    finding.related_to((to.file != file).then(|| to.file.to_path_buf()), to.span, kind)
}

pub(super) fn quoted(name: &Name) -> String {
    code(&name.to_string())
}

/// " in the namespace `shop`", if that is known.
pub(super) fn in_namespace(reference: &Reference) -> String {
    reference.namespace.known().map(|it| format!(" in the namespace {}", code(it))).unwrap_or_default()
}

/// "`a`, `b` and 4 more".
pub(super) fn some_of(mut names: Vec<String>) -> String {
    if names.len() > MAX_LISTED {
        let more = names.split_off(MAX_LISTED - 1).len();
        names.push(format!("{more} more"));
    }
    listed(&names, "and")
}

/// How many slips of the finger part two names, if no more than two. Names that differ in a number or in a short word,
/// as `db-1` and `db-2` or `db-ro` and `db-rw` do, are of one series.
pub(super) fn slips_between(a: &str, b: &str) -> Option<usize> {
    if a.len().abs_diff(b.len()) > 2 || a.len().min(b.len()) < 4 || a.len() > 253 {
        return None;
    }
    let stem = |name: &str| {
        let words = name.split(['-', '.', '_']).map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
        words.filter(|word| word.len() > 2).collect::<Vec<_>>().join("-")
    };
    let slips = strsim::osa_distance(a, b);
    let is_close = slips <= if a.len().min(b.len()) < 7 { 1 } else { 2 };
    let is_respelt = a.replace(['_', '.'], "-").eq_ignore_ascii_case(&b.replace(['_', '.'], "-"));
    match (is_respelt, is_close && stem(a) != stem(b)) {
        (true, _) => Some(1),
        (false, true) => Some(slips),
        (false, false) => None,
    }
}

/// Puts another name in the place of one, if the file has that very name there.
pub(super) fn replacing(written: &Written, new: &Name, lookup: &Lookup<'_>) -> Option<Fix> {
    let (at, old, new) = (written.at(), written.name.known()?, new.known()?);
    let text = lookup.read(&at.file).ok()?;
    let scalar = text.get(at.span.clone())?;
    let bare = scalar.trim_matches(['"', '\'']);
    let start = at.span.start + (scalar.len() - bare.len()) / 2;
    let range = match &written.form {
        Form::Whole | Form::Key if bare == old => 0..old.len(),
        Form::Part(part) if Some(bare) == written.value.text() => part.clone(),
        _ => return None,
    };
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_./".contains(c);
    let is_number = new.parse::<u16>().is_ok();
    let stays_as_typed = if is_number { old.parse::<u16>().is_ok() } else { bare != scalar || is_ordinary(new) };
    if !new.chars().all(is_in_name) || !stays_as_typed {
        return None;
    }
    Some(Fix::replace(format!("Change to {}", code(new)), start + range.start..start + range.end, new))
}

#[cfg(test)]
mod tests {
    use super::slips_between;

    #[test]
    fn names_of_one_series_are_no_slips() {
        assert_eq!(slips_between("ledger", "ledgers"), Some(1));
        assert_eq!(slips_between("db_password", "DB-PASSWORD"), Some(1));
        assert_eq!(slips_between("till-setings", "till-settings"), Some(1));
        for (a, b) in [("store-1", "store-2"), ("main-ro", "main-rw"), ("redis", "redis2"), ("web", "wet")] {
            assert_eq!(slips_between(a, b), None, "{a} {b}");
        }
    }
}
