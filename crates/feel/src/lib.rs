//! FEEL expressions: parse once, evaluate many times.
