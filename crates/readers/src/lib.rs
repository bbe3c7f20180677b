//! Models of how YAML specifications, parsers and serialisers treat a scalar.
