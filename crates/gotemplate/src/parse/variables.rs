//! Finds the variables that a template uses without having declared them. Go refuses the whole file for one.

use super::{Action, ChainStart, Part, Pipeline, Template, Term};

impl Template {
    /// Each name, without its `$`, with the action that uses it.
    pub fn undeclared_variables(&self) -> Vec<(&str, &Action)> {
        let mut search = Search { template: self, declared: Vec::new(), found: Vec::new() };
        for body in self.definitions.values().chain([&self.body]) {
            search.declared = vec![""];
            search.parts(body);
        }
        search.found
    }
}

struct Search<'a> {
    template: &'a Template,
    declared: Vec<&'a str>,
    found: Vec<(&'a str, &'a Action)>,
}

impl<'a> Search<'a> {
    fn parts(&mut self, parts: &'a [Part]) {
        for part in parts {
            match part {
                Part::Action(index) => self.action(&self.template.actions[*index]),
                // To Go's parser, what one branch declares is there until the `end`.
                Part::Control(control) => {
                    let outer_count = self.declared.len();
                    for branch in &control.branches {
                        self.action(&branch.head);
                        self.parts(&branch.body);
                    }
                    self.declared.truncate(outer_count);
                }
                Part::Text(_) | Part::Break | Part::Continue => {}
            }
        }
    }

    fn action(&mut self, action: &'a Action) {
        if let Some(pipeline) = &action.pipeline {
            self.pipeline(pipeline, action);
        }
    }

    fn pipeline(&mut self, pipeline: &'a Pipeline, action: &'a Action) {
        self.declared.extend(pipeline.variables.iter().map(|name| &**name));
        for term in pipeline.commands.iter().flat_map(|command| &command.terms) {
            match term {
                Term::Chain(ChainStart::Variable(name), _) if !self.declared.iter().rev().any(|it| *it == &**name) => {
                    self.found.push((name, action));
                }
                Term::Chain(ChainStart::Parentheses(inner), _) => self.pipeline(inner, action),
                _ => {}
            }
        }
    }
}
