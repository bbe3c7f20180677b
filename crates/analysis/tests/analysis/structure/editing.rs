//! Findings that rest on a whole object stay right as it is edited.

use yamlens_analysis::Mode;

use super::trials::{self, Originals};
use crate::common::Fixture;

#[test]
fn any_series_of_edits_to_a_list_gives_the_findings_of_a_fresh_look() {
    let originals = Originals::read(&trials::folder().join("manifests.yaml"), "app.yaml").unwrap();
    let as_item = |text: &String| format!("- {}\n", text.trim_end().replace('\n', "\n  "));
    let list = "apiVersion: v1\nkind: List\nitems:\n".to_owned()
        + &originals.documents[..4].iter().map(as_item).collect::<String>();
    let mut random = fastrand::Rng::with_seed(7);
    let mut structural = 0;
    for _ in 0..12 {
        let mut document = Fixture::of_file("app.yaml", &list).open(0, Mode::Editor);
        document.findings();
        for _ in 0..8 {
            let rope = document.rope().clone();
            let line = random.usize(3..rope.len_lines() - 1);
            let (start, end) = (rope.line_to_byte(line), rope.line_to_byte(line + 1));
            match random.u8(..4) {
                0 => document.edit(start..end, ""),
                1 => document.edit(start..start, "  "),
                2 => document.edit(start..start, &rope.line(line).to_string()),
                _ => document.edit(end - 2..end - 1, "x"),
            }
            let fresh = Fixture::of_file("app.yaml", &document.rope().to_string()).findings(0);
            assert_eq!(document.findings().to_vec(), fresh, "{}", document.rope());
            structural += fresh.iter().filter(|finding| finding.rule.ends_with("-field")).count();
        }
    }
    assert!(structural > 30);
}
