//! Tests that a file with `RUN:` lines cannot express.

mod check;
mod compare;
mod diff;
mod examples;
mod extract;
mod generated;
mod language;
mod links;
mod ordinary_files;
mod passes;
mod paste;
mod reduce;
mod resources;
mod shader;
mod simulator;
mod variants;
mod workbench;
