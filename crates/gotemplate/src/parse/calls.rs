//! The functions that a template names, in any branch and in any `define`.

use super::{Action, ChainStart, Part, Pipeline, Template, Term, branches};

impl Template {
    /// Each function's name with the action that calls it. The keyword `template` counts as one.
    pub fn calls(&self) -> Vec<(&str, &Action)> {
        let mut actions: Vec<&Action> = self.actions.iter().collect();
        for body in self.definitions.values().chain([&self.body]) {
            add_heads(body, &mut actions);
        }
        let mut calls = Vec::new();
        for action in actions {
            if let Some(pipeline) = &action.pipeline {
                add_calls(pipeline, action, &mut calls);
            }
        }
        calls
    }
}

fn add_heads<'a>(parts: &'a [Part], heads: &mut Vec<&'a Action>) {
    for branch in branches(parts) {
        heads.push(&branch.head);
        add_heads(&branch.body, heads);
    }
}

fn add_calls<'a>(pipeline: &'a Pipeline, action: &'a Action, calls: &mut Vec<(&'a str, &'a Action)>) {
    for term in pipeline.commands.iter().flat_map(|command| &command.terms) {
        match term {
            Term::Function(name) => calls.push((name, action)),
            Term::Chain(ChainStart::Parentheses(inner), _) => add_calls(inner, action, calls),
            _ => {}
        }
    }
}
