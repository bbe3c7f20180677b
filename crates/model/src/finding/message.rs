//! The parts of a finding's message, and [`Finding::message`], which puts them together.

use super::{Finding, Protection};
use crate::wording::code;

/// What follows from the mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    /// Names who rejects it: "the API server".
    RejectedBy(&'static str),
    /// The same, for text in a template.
    RejectedIfRenderedBy(&'static str),
    HelmStops,
}

/// What helps to mend the mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The name that was likely meant.
    DidYouMean(String),
    /// Words that follow a semicolon.
    Clause(String),
    /// A sentence of its own, without its full stop.
    Sentence(String),
    /// Words in brackets.
    Aside(&'static str),
}

/// A step on the way between the marked place and the text that the rule has judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LeadIn {
    /// An alias, as it is written, brings the text here.
    Alias(String),
    /// The text is in the Terraform template of this name.
    TemplateFile(String),
    /// The mistake shows in the Helm template of this name.
    ChartTemplate(String),
    /// The text is in the file of this name, which the marked entry lists.
    ListedFile(String),
    /// The marked action prints the text.
    Output,
    /// The marked patch makes the text.
    Patch,
    /// Any other step, as a clause: "`.Values.tag` is printed as `1.1`".
    Step(String),
}

impl Finding {
    /// The words for users, in this order: lead-ins, statement, consequence, its conditions, advice, other caveats.
    pub fn message(&self) -> String {
        let mut message = String::new();
        for lead_in in self.lead_ins.iter().rev() {
            message += &match lead_in {
                LeadIn::Alias(alias) => format!("through {}, ", code(alias)),
                LeadIn::TemplateFile(name) => format!("in {}: ", code(name)),
                LeadIn::ChartTemplate(name) | LeadIn::ListedFile(name) => format!("in {}, ", code(name)),
                LeadIn::Output => "in what this prints, ".into(),
                LeadIn::Patch => "with this patch, ".into(),
                LeadIn::Step(clause) => format!("{clause}; "),
            };
        }
        message += &self.statement;
        let is_elsewhere = self.lead_ins.iter().any(|lead_in| matches!(lead_in, LeadIn::ChartTemplate(_)));
        match self.consequence {
            Some(Consequence::RejectedBy(judge)) => message += &format!(": {judge} rejects this"),
            Some(Consequence::RejectedIfRenderedBy(judge)) => {
                message += &format!(": {judge} rejects this if it is rendered");
            }
            Some(Consequence::HelmStops) if is_elsewhere => message += ": Helm stops",
            Some(Consequence::HelmStops) => message += ": Helm stops here",
            None => {}
        }
        for condition in self.caveats.iter().filter(|caveat| caveat.is_condition()) {
            condition.append_to(&mut message);
        }
        for advice in &self.advice {
            match advice {
                Advice::DidYouMean(name) => message += &format!("; did you mean {}?", code(name)),
                Advice::Clause(clause) => message += &format!("; {clause}"),
                Advice::Sentence(sentence) => append_sentence(&mut message, sentence),
                Advice::Aside(words) => message += &format!(" ({words})"),
            }
        }
        for caveat in self.caveats.iter().filter(|caveat| !caveat.is_condition()) {
            caveat.append_to(&mut message);
        }
        match self.protection {
            Some(Protection::Sops) => append_sentence(&mut message, "SOPS signs this text, so edit it through `sops`"),
            Some(Protection::Signed) => {
                append_sentence(&mut message, "This text is signed, so sign it again after editing")
            }
            Some(Protection::Generated) => message += " (this file is generated, so mend its source)",
            None => {}
        }
        message
    }
}

pub(super) fn append_sentence(message: &mut String, sentence: &str) {
    *message += if message.ends_with('?') { " " } else { ". " };
    *message += sentence;
}
