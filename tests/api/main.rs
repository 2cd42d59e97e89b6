//! Tests that a file with `RUN:` lines cannot express.

mod check;
mod diff;
mod examples;
mod extract;
mod generated;
mod language;
mod links;
mod ordinary_files;
mod reduce;
mod shader;
mod simulator;
mod variants;
mod workbench;
