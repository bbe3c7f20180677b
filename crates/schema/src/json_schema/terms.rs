//! Formulas of "all" and "either" over rules.
//!
//! Equal formulas are stored once and never multiplied out, so a step adds at most one term for each that it visits.
//! A term's parts always precede it, so ascending order is bottom-up and nothing here recurses.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::rule::{Demand, Rule, Step};
use crate::Accepts;

/// How many property steps are remembered. Keys come from documents, so there is no natural bound.
const MAX_REMEMBERED: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(usize);

impl Term {
    pub(super) const ANYTHING: Self = Self(0);
    pub(super) const NOTHING: Self = Self(1);

    pub(super) fn index(self) -> usize {
        self.0
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Formula {
    /// These types, with any children.
    Types(Accepts),
    Rule(usize),
    All(Vec<Term>),
    Either(Vec<Term>),
}

#[derive(Default)]
pub(super) struct Terms {
    formulas: Vec<(Formula, Accepts)>,
    known: FxHashMap<Formula, Term>,
    rules: Vec<Rule>,
    /// The term of each schema object that rules refer to.
    pub(super) schemas: Vec<Term>,
    property_steps: FxHashMap<(Term, String), Term>,
}

impl Terms {
    pub(super) fn new() -> Self {
        let mut terms = Self::default();
        terms.types(Accepts::ANY);
        terms.types(Accepts::NOTHING);
        terms
    }

    pub(super) fn accepts(&self, term: Term) -> Accepts {
        self.formulas[term.0].1
    }

    pub(super) fn types(&mut self, accepts: Accepts) -> Term {
        self.intern(Formula::Types(accepts), accepts)
    }

    pub(super) fn rule(&mut self, rule: Rule) -> Term {
        let accepts = rule.accepts;
        if rule.is_silent_on_children() || accepts == Accepts::NOTHING {
            return self.types(accepts);
        }
        self.rules.push(rule);
        self.intern(Formula::Rule(self.rules.len() - 1), accepts)
    }

    pub(super) fn all(&mut self, parts: Vec<Term>) -> Term {
        let accepts = parts.iter().fold(Accepts::ANY, |sum, part| sum.intersection(self.accepts(*part)));
        if accepts == Accepts::NOTHING {
            return Term::NOTHING;
        }
        self.join(parts, Term::ANYTHING, Formula::All, accepts)
    }

    pub(super) fn either(&mut self, parts: Vec<Term>) -> Term {
        if parts.contains(&Term::ANYTHING) {
            return Term::ANYTHING;
        }
        let accepts = parts.iter().fold(Accepts::NOTHING, |sum, part| sum.union(self.accepts(*part)));
        self.join(parts, Term::NOTHING, Formula::Either, accepts)
    }

    fn join(&mut self, mut parts: Vec<Term>, neutral: Term, join: fn(Vec<Term>) -> Formula, accepts: Accepts) -> Term {
        parts.retain(|part| *part != neutral);
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => neutral,
            [only] => only,
            _ => self.intern(join(parts), accepts),
        }
    }

    fn intern(&mut self, formula: Formula, accepts: Accepts) -> Term {
        *self.known.entry(formula).or_insert_with_key(|formula| {
            self.formulas.push((formula.clone(), accepts));
            Term(self.formulas.len() - 1)
        })
    }

    /// What a child must satisfy when its parent satisfies `term`.
    pub(super) fn step(&mut self, term: Term, step: Step<'_>) -> Term {
        let Step::Property(key) = step else { return self.derive(term, step) };
        let question = (term, key.to_owned());
        if let Some(child) = self.property_steps.get(&question) {
            return *child;
        }
        if self.property_steps.len() >= MAX_REMEMBERED {
            self.property_steps.clear();
        }
        let child = self.derive(term, step);
        self.property_steps.insert(question, child);
        child
    }

    fn derive(&mut self, parent: Term, step: Step<'_>) -> Term {
        let mut children: FxHashMap<Term, Term> = FxHashMap::default();
        for term in self.with_parts(parent) {
            let (formula, accepts) = &self.formulas[term.0];
            let can_hold_child = match step {
                Step::Property(_) => accepts.mapping,
                Step::Item(_) => accepts.sequence,
            };
            let child = match formula {
                _ if !can_hold_child => Term::NOTHING,
                Formula::Types(_) => Term::ANYTHING,
                Formula::Rule(rule) => match self.rules[*rule].demand(step) {
                    Demand::All(ids) => self.all(ids.iter().map(|id| self.schemas[*id]).collect()),
                    Demand::Either(ids) => self.either(ids.iter().map(|id| self.schemas[*id]).collect()),
                },
                Formula::All(parts) => self.all(parts.iter().map(|part| children[part]).collect()),
                Formula::Either(parts) => self.either(parts.iter().map(|part| children[part]).collect()),
            };
            children.insert(term, child);
        }
        children[&parent]
    }

    fn with_parts(&self, whole: Term) -> BTreeSet<Term> {
        let mut found = BTreeSet::new();
        let mut pending = vec![whole];
        while let Some(term) = pending.pop() {
            if found.insert(term)
                && let Formula::All(parts) | Formula::Either(parts) = &self.formulas[term.0].0
            {
                pending.extend(parts);
            }
        }
        found
    }
}
