//! What holds for any few files whose findings rest on one another.

use std::path::Path;
use std::sync::Arc;

use yamlens_analysis::{Document, Finding, FixPolicy, Mode, Severity};

use crate::SEPARATOR;
use crate::documents::{open, project, shown};

/// Checks the parts of an input as the files at `paths`, beside some `fixed` files. Returns the findings of each.
pub(crate) fn check(input: &str, paths: &[&str], fixed: &[(&str, &str)]) -> Vec<Vec<Finding>> {
    let parts = input.split(SEPARATOR).chain(std::iter::repeat(""));
    let mut files: Vec<(&str, &str)> = paths.iter().copied().zip(parts).collect();
    files.extend(fixed);
    files.push(("/project/.git/HEAD", ""));

    let check_one = |index: usize| {
        let (text, mut document) = (files[index].1, open(&files, index, Mode::Editor));
        let holes = text.match_indices("${").map(|(at, _)| at).take(4);
        shown(&mut document, (0..6).map(|sixth| text.len() * sixth / 6).chain(holes));
        assert_eq!(document.findings(), open(&files, index, Mode::Batch).findings(), "the modes differ");
        for allow_unsafe in [false, true] {
            let policy = FixPolicy { min_severity: Severity::Warning, allow_unsafe };
            let Some((mut fixed, _)) = document.fixed(policy) else { continue };
            assert!(fixed.fixed(policy).is_none(), "fixing twice differs from fixing once: {:?}", fixed.rope());
        }
        document.findings().to_vec()
    };
    let findings: Vec<_> = (0..paths.len()).map(check_one).collect();
    assert_follows_neighbours(&files, &findings);
    findings
}

/// Each file is checked while its neighbours are still half typed, and must then catch up with them.
fn assert_follows_neighbours(files: &[(&str, &str)], findings: &[Vec<Finding>]) {
    let project = project(files);
    for (index, wanted) in findings.iter().enumerate() {
        let (path, text) = files[index];
        let mut document = Document::new(text, Some(path.into()), Arc::default(), project.clone(), Mode::Editor);
        let neighbours = || files[..findings.len()].iter().filter(|(other, _)| *other != path);
        for (other, text) in neighbours() {
            project.set_buffer(Path::new(other), text[..text.floor_char_boundary(text.len() / 2)].into());
        }
        for (other, text) in neighbours() {
            document.findings();
            project.set_buffer(Path::new(other), (*text).into());
        }
        assert_eq!(document.findings(), wanted, "{path} is stale");
    }
}
