//! Renames an anchor, or an object, key or port across files: [`renameable`] and [`rename`].
//!
//! `plan` gathers the places that have the name, `obstacles` looks for users that cannot be edited, and `proof` builds
//! the deployments again with the edits made.

mod obstacles;
mod plan;
mod proof;
mod validity;

use yamlens_model::Span;
use yamlens_model::file::File;
use yamlens_model::value::FileRange;
use yamlens_model::wording::whole_code;
use yamlens_workspace::Lookup;

use self::plan::Plan;
use crate::edits::FileEdits;
use crate::lines::line_in;
use crate::names;
use crate::navigation::anchors;

/// The text that a rename at an offset replaces. An error says why the name there cannot be renamed.
pub fn renameable(file: File<'_>, offset: usize) -> Result<Option<Span>, String> {
    if let Some(span) = anchors::renameable(file.source, offset) {
        return Ok(Some(span));
    }
    let Some(named) = names::at(file, offset) else { return Ok(None) };
    Ok(Some(Plan::new(&named, file.lookup)?.at_cursor))
}

/// The edits to each file, or why they cannot be made.
pub fn rename(file: File<'_>, offset: usize, new_name: &str) -> Result<Vec<FileEdits>, String> {
    if anchors::renameable(file.source, offset).is_some() {
        return Ok(vec![FileEdits { path: None, edits: anchors::rename(file.source, offset, new_name)? }]);
    }
    let named = names::at(file, offset).ok_or("only an anchor, an object, a key or a port's name can be renamed")?;
    let (plan, lookup) = (Plan::new(&named, file.lookup)?, file.lookup);
    if new_name == plan.old {
        return Ok(Vec::new());
    }
    validity::check(&plan, new_name, lookup)?;
    obstacles::check(&plan, lookup)?;
    let mut edits = plan.edits(new_name);
    // A name that could not be edited may follow by itself. If it does not, it is the likeliest cause.
    proof::check(&plan, &edits, new_name, lookup).map_err(|why| plan.unedited.first().cloned().unwrap_or(why))?;
    for of_file in &mut edits {
        of_file.path.take_if(|path| Some(&**path) == file.path);
    }
    Ok(edits)
}

/// `base/app.yaml:12`.
fn shown(at: &FileRange, lookup: &Lookup<'_>) -> String {
    let top = at.file.parent().and_then(|folder| lookup.workspace_of(folder)).unwrap_or_default();
    let path = at.file.strip_prefix(&top).unwrap_or(&at.file);
    whole_code(&format!("{}:{}", path.display(), line_in(&at.file, at.span.start, lookup)))
}
