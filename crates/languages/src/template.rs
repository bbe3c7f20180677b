//! Go templates that a controller runs: those of alerts, of Alertmanager and of External Secrets.

use std::path::Path;

use yamlens_gotemplate::{Problem, Template, function_names};

use crate::Span;
use crate::language::{Checked, Language, Mistake, Notation, quoted, span_of};
use crate::spelling::nearest;

const fn template(name: &'static str, check: fn(&str) -> Checked) -> Language {
    Language::parsed(name, check, "a Go template").with_notation(Notation::Template)
}

pub(crate) const LANGUAGES: &[Language] = &[
    template("go-template", |text| PLAIN.check(text)),
    template("alert-template", |text| PROMETHEUS.check(text)),
    template("alertmanager-template", |text| ALERTMANAGER.check(text)),
    template("external-secret-template", |text| EXTERNAL_SECRETS.check(text)),
];

const BUILT_IN: &str =
    "and call html index slice js len not or print printf println urlquery eq ge gt le lt ne template";

/// An action with more parentheses than this may be one that Go reads, and the parser here does not.
const MAX_PARENTHESES: usize = 32;

/// What a program gives to its templates. New releases add functions, so a name that is merely unknown is let pass.
struct Program {
    name: &'static str,
    variables: &'static [&'static str],
    /// Separated by white space.
    functions: &'static str,
    sprig: Sprig,
}

/// Whether a program has the functions that people know from Helm.
#[derive(PartialEq)]
enum Sprig {
    Included,
    Absent,
    Unknown,
}

const PLAIN: Program = Program { name: "Go", variables: &[], functions: "", sprig: Sprig::Unknown };

const PROMETHEUS: Program = Program {
    name: "Prometheus",
    variables: &["labels", "value", "externalLabels", "externalURL"],
    functions: "args externalURL first graphLink humanize humanize1024 humanizeDuration humanizePercentage
        humanizeTimestamp label match now parseDuration pathPrefix query reReplaceAll safeHtml sortByLabel stripDomain
        stripPort strvalue tableLink title toDuration toLower toTime toUpper urlQueryEscape value",
    sprig: Sprig::Absent,
};

const ALERTMANAGER: Program = Program {
    name: "Alertmanager",
    variables: &[],
    functions: "date humanizeDuration join match reReplaceAll safeHtml safeUrl since stringSlice title toJson toLower
        toUpper trimSpace tz urlUnescape",
    // Its releases keep adding functions under Sprig's names.
    sprig: Sprig::Unknown,
};

const EXTERNAL_SECRETS: Program = Program {
    name: "External Secrets",
    variables: &[],
    functions: "base64decode base64encode certSANs filterCertChain filterPEM fromJSON fromYaml fullPemToPkcs12
        fullPemToPkcs12Pass getSecretKey jwkPrivateKeyPem jwkPublicKeyPem pemCertificate pemPrivateKey pemToPkcs12
        pemToPkcs12Pass pemTruststoreToPKCS12 pemTruststoreToPKCS12Pass pkcs12cert pkcs12certPass pkcs12key
        pkcs12keyPass rsaDecrypt toBytes toJSON toYaml",
    sprig: Sprig::Included,
};

impl Program {
    fn check(&self, text: &str) -> Checked {
        if !text.contains("{{") || is_rendered_first(text) || is_for_grafana(text) {
            return Ok(());
        }
        // Flux and `envsubst` make one dollar of two.
        let template = Template::parse(Path::new(""), text.replace("$$", " $"));
        // Go stops at the first of these, and the others may only follow from it.
        if let Some((span, problem)) = template.problems.first() {
            return malformed(text, span.clone(), *problem).map_or(Ok(()), Err);
        }
        for (name, action) in template.undeclared_variables() {
            if !self.variables.contains(&name) {
                let variable = format!("${name}");
                let meant = nearest(name, self.variables.iter().copied()).map(|meant| format!("${meant}"));
                let reason = format!("the variable {} is not declared", quoted(&variable));
                return Err(Mistake::new(word_in(text, &action.span, &variable), reason).replaced_by(meant));
            }
        }
        template.calls().into_iter().try_for_each(|(name, action)| self.check_call(text, name, &action.span))
    }

    fn check_call(&self, text: &str, name: &str, action: &Span) -> Checked {
        let own = || self.functions.split_whitespace().chain(BUILT_IN.split(' '));
        if own().any(|known| known == name) {
            return Ok(());
        }
        let is_of_sprig = function_names().any(|known| known == name);
        if is_of_sprig && self.sprig != Sprig::Absent {
            return Ok(());
        }
        let meant = match self.sprig {
            _ if self.variables.contains(&name) => Some(format!("${name}")),
            Sprig::Absent if name == "upper" => Some("toUpper".into()),
            Sprig::Absent if name == "lower" => Some("toLower".into()),
            Sprig::Included => nearest(name, own().chain(function_names())).map(String::from),
            Sprig::Absent | Sprig::Unknown => nearest(name, own()).map(String::from),
        };
        // A name that stands alone may be another engine's variable, but not one that is applied to Go's.
        let is_surely_go = self.sprig == Sprig::Absent && text[action.clone()].contains('$');
        if meant.is_none() && !is_surely_go {
            return Ok(());
        }
        let reason = format!("{} has no template function {}", self.name, quoted(name));
        let mistake = Mistake::new(word_in(text, action, name), reason).replaced_by(meant);
        Err(if mistake.replacement.is_none() && !is_of_sprig { mistake.doubtful() } else { mistake })
    }
}

/// The labels that an alert's text prints with `{{ $labels.NAME }}`, each with its place. A text with conditions may
/// allow for a label's absence, so it gives none.
pub fn printed_labels(text: &str) -> Vec<(&str, Span)> {
    let actions =
        || text.split("{{").skip(1).map(|rest| rest.split("}}").next().unwrap_or(rest).trim_matches([' ', '-']));
    if actions().any(|action| action == "end") {
        return Vec::new();
    }
    let labels = actions().filter_map(|action| Some((action.strip_prefix("$labels.")?, span_of(text, action))));
    labels.filter(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_')).collect()
}

/// Grafana imports rule files, and has variables and functions of its own. Prometheus's `$value` has no fields.
fn is_for_grafana(text: &str) -> bool {
    text.contains("$values.")
}

/// Whether Helm, Jinja or a substitution changes the actions before the program gets them.
fn is_rendered_first(text: &str) -> bool {
    let mut actions = text.split("{{").skip(1).map(|rest| rest.split("}}").next().unwrap_or(rest));
    let is_foreign = |action: &str| ["${", ".Values.", ".Release.", ".Chart."].iter().any(|mark| action.contains(mark));
    text.contains("{%") || text.contains("${{") || actions.any(is_foreign)
}

fn malformed(text: &str, span: Span, problem: Problem) -> Option<Mistake> {
    let action = &text[span.clone()];
    let is_key_with_dash = |word: &str| {
        let is_chain = word.trim_start_matches(['{', '(']).starts_with(['.', '$']);
        is_chain && word.trim_end_matches(['-', '}']).contains('-')
    };
    let reason = match problem {
        Problem::UnreadableAction if action.matches('(').count() > MAX_PARENTHESES => return None,
        Problem::UnreadableAction if !action.ends_with("}}") || action[2..].contains("{{") => {
            return Some(Mistake::new(span.start..span.start + 2, "no `}}` closes this `{{`"));
        }
        Problem::UnreadableAction if action.split_whitespace().any(is_key_with_dash) => {
            "a key with a dash in it can only be read with `index`"
        }
        Problem::UnreadableAction => "this action of the template is malformed",
        Problem::ClosesNothing => "this action closes nothing",
        Problem::NeverClosed => "no `end` closes this action",
        Problem::NestedTooDeeply | Problem::TooMuchWork | Problem::TooManyBranches => return None,
    };
    Some(Mistake::new(span, reason))
}

/// Where a function or a variable is named in an action.
fn word_in(text: &str, action: &Span, word: &str) -> Span {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let starts = text[action.clone()].match_indices(word).map(|(start, _)| action.start + start);
    let mut spans = starts.map(|start| start..start + word.len());
    let is_whole = |span: &Span| {
        let follows_a_name = text[..span.start].ends_with(|c| is_in_name(c) || c == '.');
        !follows_a_name && !text[span.end..].starts_with(is_in_name)
    };
    spans.find(is_whole).unwrap_or(action.clone())
}
