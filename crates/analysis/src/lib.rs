//! Type inference, rules, fixes and hovers for yamlens.
