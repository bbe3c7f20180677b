//! The servers side by side: keystrokes, hovers, memory and start-up.

use super::editing::{Editing, Server, Stroke};
use super::inputs::{self, Shape};
use super::{Bench, median, row, table};

/// Plain values that a letter more does not make wrong.
const TYPED_LINES: &[&str] = &["  tier: ", "  title: "];

/// The cases before those on a broken line.
const SOUND_CASES: usize = 4;

pub(super) struct Figures {
    /// For each kind of stroke, at the top and in the middle.
    pub strokes: Vec<f64>,
    pub hover: f64,
    pub megabytes: f64,
}

impl Figures {
    pub(super) fn of(bench: &Bench, server: Server, text: &str, count: usize) -> Self {
        let mut editing = Editing::open(bench, server, "app.yaml", text);
        let lines = [0.0, 0.5].map(|from| editing.line_with(TYPED_LINES, from));
        let cases = Stroke::ALL.into_iter().flat_map(|stroke| lines.map(|line| (stroke, line)));
        let strokes = cases.map(|(stroke, line)| editing.strokes(stroke, line, count)).collect();
        Self { strokes, hover: editing.hovers(lines[1], count), megabytes: editing.peak_megabytes() }
    }

    pub(super) fn slowest(&self) -> f64 {
        self.strokes.iter().copied().fold(0.0, f64::max)
    }

    /// ryl stops at a broken line and checks nothing after it, so those cases are shown apart.
    fn fastest_sound(&self) -> f64 {
        self.strokes[..SOUND_CASES].iter().copied().fold(f64::INFINITY, f64::min)
    }
}

pub(super) fn compare(bench: &Bench) {
    let mut results = Vec::new();
    table(
        "Keystroke to diagnostics, ms: the slowest case of yamlens, and the fastest of each peer on sound text",
        &[
            "Input",
            "yamlens",
            "ryl",
            "ryl / yamlens",
            "yaml-language-server",
            "ryl, broken at the top",
            "in the middle",
        ],
    );
    let of_size = |lines| Shape::ALL.map(|shape| (format!("{lines} lines, {}", shape.name()), shape.text(lines, 1)));
    let with_languages = [("500 alerts".into(), inputs::alerts(500)), ("500 routes".into(), inputs::routes(500))];
    for (name, text) in [200, 5000, 50_000].into_iter().flat_map(of_size).chain(with_languages) {
        let [ours, ryl] = [Server::Yamlens, Server::Ryl].map(|server| Figures::of(bench, server, &text, 21));
        let other = bench.yaml_language_server.as_ref().map(|_| Figures::of(bench, Server::RedHat, &text, 1));
        let times = [ours.slowest(), ryl.fastest_sound(), ryl.fastest_sound() / ours.slowest()].map(Some);
        let broken = ryl.strokes[SOUND_CASES..].iter().copied().map(Some);
        row(&name, times.into_iter().chain([other.as_ref().map(Figures::fastest_sound)]).chain(broken));
        results.push((name, [Some(ours), Some(ryl), other]));
    }
    table(
        "Keystrokes in yamlens, ms: at the top, in the middle",
        &["Input", "Character", "", "New line", "", "Broken line", ""],
    );
    for (name, [ours, ..]) in &results {
        row(name, ours.iter().flat_map(|ours| ours.strokes.iter().copied().map(Some)));
    }
    table(
        "Hover, ms, and peak memory, MB",
        &["Input", "Hover: yamlens", "ryl", "yaml-language-server", "Memory: yamlens", "ryl", "yaml-language-server"],
    );
    for (name, all) in &results {
        let each = |figure: fn(&Figures) -> f64| all.iter().map(move |one| one.as_ref().map(figure));
        row(name, each(|one| one.hover).chain(each(|one| one.megabytes)));
    }
}

pub(super) fn start(bench: &Bench) {
    table("Start to first diagnostics, ms", &["Input", "yamlens", "ryl", "yamlens / ryl", "yaml-language-server"]);
    for (lines, runs) in [(200, 41), (50_000, 9)] {
        let text = Shape::Documents.text(lines, 1);
        let time = |server, runs| median((0..runs).map(|_| Editing::open(bench, server, "app.yaml", &text).start_time));
        let (ours, ryl) = (time(Server::Yamlens, runs), time(Server::Ryl, runs));
        let other = bench.yaml_language_server.as_ref().map(|_| time(Server::RedHat, 3));
        row(&format!("{lines} lines"), [Some(ours), Some(ryl), Some(ours / ryl), other]);
    }
}
