//! Every small language answers for any text, and points at a place in it.

use fastrand::Rng;
use yamlens_languages::Language;

use crate::Target;
use crate::samples::{damaged, pick};

pub(crate) const TARGET: Target = Target { name: "languages", check, sample };

const TEXTS: &[&str] = &[
    "1h30m",
    "1.5d",
    "256Mi",
    "1e3",
    "*/5 0-23 1,15 JAN-MAR MON",
    "@every 5m",
    "Europe/Oslo",
    "registry.example:5000/shop/web:1.2@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
    "sum by (job) (rate(http_requests_total{code=~\"5..\"}[5m] offset 1h)) / on (job) group_left up > 0.1",
    "max_over_time(topk(3, a or b)[1h:5m] @ end())",
    "(?P<host>[^:]+)(?::\\d{1,5})?",
    "{{ range $i, $e := .Alerts }}{{ $labels.pod | printf \"%q\" }}{{ else }}é{{ end }}",
    "c2VjcmV0Cg==",
    "10.0.0.0/8",
    "127.0.0.1:8080:80/tcp",
    "2031-04-17T00:00:00Z",
];

fn sample(rng: &mut Rng) -> String {
    damaged(pick(rng, TEXTS).into(), 2, rng)
}

fn check(text: &str) {
    for language in Language::all() {
        let checked = language.check(text);
        assert_eq!(checked.is_ok(), language.holds(text), "{} gives two answers", language.name);
        if let Err(mistake) = checked {
            let is_in_text = text.get(mistake.span.clone()).is_some_and(|part| part.is_empty() == text.is_empty());
            assert!(is_in_text, "{} points astray: {mistake:?}", language.name);
        }
    }
}
