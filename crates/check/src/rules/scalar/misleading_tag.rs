use yamlens_consumers::Scalar;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_readers::{Reader, Value};

use super::reporting::Reporting;
use crate::rules::Check;
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "misleading-tag",
    summary: "A tag does not do what it seems to.",
    why: "YAML has `!!int`, `!!str` and `!!bool`, but no `!!integer`, `!!string` or `!!boolean`. kubectl drops a tag that it\n\
          does not know and keeps the value as a string; most other parsers refuse the file. An application's own tag,\n\
          such as `!include`, is reported only where the consumer is known not to have any.",
    example: ["app.yaml", "pin: !!string 4711\n", "pin: \"4711\"\n"],
    traits: &[Trait::JudgesFields],
    checks: &[Check::Scalar(check)],
};

/// Tags from YAML 1.1's type repository that are not about scalars' types.
const OTHER_KNOWN_TAGS: [&str; 7] = ["!!map", "!!seq", "!!set", "!!omap", "!!pairs", "!!merge", "!!value"];

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    let tag = scalar.tag.as_deref().filter(|tag| !OTHER_KNOWN_TAGS.contains(tag))?;
    let (reader, value) = scalar.reading();
    if scalar.has_standard_tag() {
        let unreadable = scalar.context.deciding_readers().iter().all(|reader| scalar.read(*reader) == Value::Error);
        let message = format!("{}: the text does not fit the tag", scalar.as_read_by(reader));
        return unreadable.then(|| scalar.report(&RULE, Severity::Warning, message));
    }
    let profile = scalar.context.profile();
    if scalar.node.span().is_empty() && !tag.starts_with("!!") && !profile.rejects_tags {
        let message = format!("{} is a tag, which leaves the value empty: quote it if it is text", code(tag));
        let quote = Fix::quote(scalar.node.tag_span()?, tag);
        return Some(scalar.report(&RULE, Severity::Warning, message).with_fixes([quote]));
    }
    let who = if profile.rejects_tags { profile.label } else { scalar.context.name_of(reader) };
    let is_rejected = profile.rejects_tags || (value == Value::Error && profile.reader.is_some());
    let effect = match profile.reader {
        _ if is_rejected => "the file is rejected".into(),
        Some(_) => scalar.as_read_by(reader),
        None => "some parsers make a string of this value, and others reject the file".into(),
    };
    let unknown =
        if tag.starts_with("!!") { "is not a YAML tag".into() } else { format!("is a tag that {who} does not know") };
    let bare = Reader::Yaml12.read(&scalar.text);
    let seems_text = tag.starts_with("!!str") || bare == Value::Str;
    let quote = scalar.quote(scalar.wants_string() && tag.starts_with("!!"));
    let untag = if !seems_text && !scalar.wants_string() { scalar.write(&scalar.text, false) } else { None };
    let severity = if is_rejected { Severity::Error } else { Severity::Warning };
    let finding = scalar.report(&RULE, severity, format!("{} {unknown}: {effect}", code(tag)));
    // Dropping an application's tag would hide that the file needs a tool to run first.
    let fixes = if scalar.expectation.is_some_and(|expectation| expectation.is_numeric()) {
        [untag, None]
    } else {
        [quote, untag]
    };
    if !tag.starts_with("!!") {
        return Some(finding);
    }
    Some(finding.with_fixes(fixes.into_iter().flatten()))
}
