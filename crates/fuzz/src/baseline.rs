//! A baseline of a text hides all its findings, one for each entry, wherever their lines go. Any text can be read as one.

use fastrand::Rng;
use yamlens_analysis::{Baseline, Document, Finding, Mode, Proof};

use crate::documents::open;
use crate::{Target, samples};

pub(crate) const TARGET: Target = Target { name: "baseline", check, sample };

const NAME: &str = "app.yaml";

fn sample(rng: &mut Rng) -> String {
    let text = samples::damaged(samples::sound(rng), 1, rng);
    if rng.u8(..4) == 0 { samples::damaged(baseline_of(&text).to_text(), 2, rng) } else { text }
}

fn opened(text: &str, mode: Mode) -> Document {
    open(&[("/project/app.yaml", text)], 0, mode)
}

fn shown(document: &mut Document) -> Vec<Finding> {
    document.findings_with(Proof::None, |_| true)
}

fn baseline_of(text: &str) -> Baseline {
    let (mut document, mut baseline) = (opened(text, Mode::Batch), Baseline::default());
    let findings = document.findings_to_accept();
    baseline.set(NAME.into(), document.fingerprints(&findings));
    baseline
}

fn check(text: &str) {
    let baseline = baseline_of(text);
    for baseline in Baseline::parse(text).iter().chain([&baseline]) {
        assert_eq!(Baseline::parse(&baseline.to_text()).as_ref(), Ok(baseline), "it does not read back");
    }
    let written = baseline.to_text();
    let cut = written.floor_char_boundary(text.len() % written.trim_end().len());
    assert!(Baseline::parse(&written[..cut]).is_err(), "a part of it passes for the whole");

    let entries = baseline.get(NAME);
    let mut document = opened(text, Mode::Editor);
    let findings = shown(&mut document);
    document.set_baseline(entries.clone());
    assert_eq!((shown(&mut document), document.baselined().stale), (vec![], 0), "the editor sees other findings");
    if let Some((_, all_but_one)) = entries.split_first() {
        document.set_baseline(all_but_one.into());
        assert_eq!(shown(&mut document).len(), 1, "an entry hides other than one finding");
    }

    // What a broken text means can change with any line. A comment cannot go above a mark or a directive.
    let is_sound = findings.iter().all(|finding| !matches!(finding.rule, "syntax-error" | "not-checked"));
    if is_sound && !text.contains(['\r', '\u{feff}']) && !text.starts_with(['{', '#']) {
        assert_eq!(baseline_of(&text.replace('\n', "\r\n")), baseline, "CRLF changes the entries");
        assert_eq!(baseline_of(&format!("# New.\n\n{text}")), baseline, "moved lines change the entries");
    }
}
