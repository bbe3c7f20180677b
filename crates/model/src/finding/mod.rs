//! What rules report.
//!
//! A rule starts a [`Finding`] with [`Finding::new`]. Those who carry it to another place add a [`LeadIn`], and those
//! who know a reason for doubt add a [`Caveat`]. Nobody edits the severity or the message: [`Finding::severity`] and
//! [`Finding::message`] derive them from the parts, and decisions rest on the parts alone.

mod caveat;
mod fix;
mod message;
mod related;

use std::path::PathBuf;

use yamlens_schema::Accepts;

use crate::Span;
pub use caveat::Caveat;
pub use fix::{Edit, Fix, FixKind};
pub use message::{Advice, Consequence, LeadIn};
pub use related::{Related, RelatedKind};

/// How sure we are of harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// Why the marked text is not edited automatically.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    /// Any change makes `sops` refuse to decrypt the file.
    Sops,
    /// Some other signature covers it.
    Signed,
    /// The file says that a tool writes it. Its fixes are offered, but never made in bulk.
    Generated,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static str,
    pub span: Span,
    /// The severity on the rule's own evidence. What users see is [`Self::severity`].
    pub harm: Severity,
    /// What is wrong, in words that make a message by themselves.
    pub statement: String,
    pub consequence: Option<Consequence>,
    pub advice: Vec<Advice>,
    /// How the text came to the marked place, with the step that is nearest to the rule first.
    pub lead_ins: Vec<LeadIn>,
    pub caveats: Vec<Caveat>,
    /// The level that the user has set for the rule.
    pub level: Option<Severity>,
    /// What the field takes, in a finding about a list or a mapping that it refuses.
    pub expected: Option<Accepts>,
    /// It is about a value that lands in a Secret or comes from one, so `check` does not print that value. This need
    /// not be set where the marked text or a related place can be told to be secret from its own file.
    pub is_secret: bool,
    pub protection: Option<Protection>,
    /// The scalar of which only a part is marked. A baseline knows the finding by that, however narrow the mark.
    pub whole_span: Option<Span>,
    /// The preferred fix comes first.
    pub fixes: Vec<Fix>,
    pub related: Vec<Related>,
}

impl Finding {
    pub fn new(rule: &'static str, harm: Severity, span: Span, statement: String) -> Self {
        Self {
            rule,
            span,
            harm,
            statement,
            consequence: None,
            advice: Vec::new(),
            lead_ins: Vec::new(),
            caveats: Vec::new(),
            level: None,
            expected: None,
            is_secret: false,
            protection: None,
            whole_span: None,
            fixes: Vec::new(),
            related: Vec::new(),
        }
    }

    /// The user's level for the rule, or else the harm, as far as every caveat allows.
    pub fn severity(&self) -> Severity {
        self.level.unwrap_or_else(|| self.caveats.iter().map(Caveat::max_severity).fold(self.harm, Severity::min))
    }

    pub fn with_consequence(self, consequence: impl Into<Option<Consequence>>) -> Self {
        Self { consequence: consequence.into(), ..self }
    }

    /// Adds "`judge` rejects this".
    pub fn rejected_by(self, judge: &'static str) -> Self {
        self.with_consequence(Consequence::RejectedBy(judge))
    }

    pub fn with_advice(mut self, advice: impl Into<Option<Advice>>) -> Self {
        self.advice.extend(advice.into());
        self
    }

    /// Adds "did you mean …?", if there is a name to suggest.
    pub fn suggesting(self, meant: Option<&str>) -> Self {
        self.with_advice(meant.map(|name| Advice::DidYouMean(name.into())))
    }

    pub fn with_lead_in(mut self, lead_in: impl Into<Option<LeadIn>>) -> Self {
        self.lead_ins.extend(lead_in.into());
        self
    }

    /// A hint claims no harm, so it takes no caveat. Of several of one kind, the first stays.
    pub fn add_caveat(&mut self, caveat: Caveat) {
        let is_same_kind = |other: &Caveat| std::mem::discriminant(other) == std::mem::discriminant(&caveat);
        if self.severity() > Severity::Hint && !self.caveats.iter().any(is_same_kind) {
            self.caveats.push(caveat);
        }
    }

    pub fn with_caveat(mut self, caveat: impl Into<Option<Caveat>>) -> Self {
        if let Some(caveat) = caveat.into() {
            self.add_caveat(caveat);
        }
        self
    }

    /// See [`Self::is_secret`].
    pub fn secret_if(self, is_secret: bool) -> Self {
        Self { is_secret: self.is_secret || is_secret, ..self }
    }

    pub fn with_fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    /// A `path` of `None` is the finding's own file.
    pub fn related_to(mut self, path: Option<PathBuf>, span: Span, kind: RelatedKind) -> Self {
        self.related.push(Related { path, span, kind });
        self
    }

    /// The first related place of a kind.
    pub fn related_place(&self, kind: &RelatedKind) -> Option<&Related> {
        self.related.iter().find(|related| related.kind == *kind)
    }

    /// The same finding at another place, without the fixes and related places, whose offsets do not hold there.
    pub fn copied_to(&self, span: Span) -> Self {
        Self { span, whole_span: None, fixes: Vec::new(), related: Vec::new(), ..self.clone() }
    }

    /// Marks only a part of the scalar that it is about.
    pub fn narrowed_to(self, span: Span) -> Self {
        Self { whole_span: Some(self.span.clone()), span, ..self }
    }

    /// Whether it suggests a spelling of its text in which this part of that text is changed.
    pub fn respells(&self, part: &str) -> bool {
        self.advice.iter().any(|advice| matches!(advice, Advice::DidYouMean(meant) if !meant.contains(part)))
    }

    /// Whether another finding says that the same thing is wrong, wherever it stands.
    pub fn has_same_claim(&self, other: &Self) -> bool {
        self.rule == other.rule && self.statement == other.statement && self.lead_ins == other.lead_ins
    }

    /// Moves every offset that lies in the finding's own file.
    pub fn moved(mut self, to: impl Fn(usize) -> usize) -> Self {
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        let related = self.related.iter_mut().filter(|related| related.path.is_none()).map(|related| &mut related.span);
        for span in edits.chain(related).chain(&mut self.whole_span).chain([&mut self.span]) {
            *span = to(span.start)..to(span.end);
        }
        self
    }
}
