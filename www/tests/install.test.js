import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { newFolder, runIn } from "./folders.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** Cargo keeps a copy of each repository that it has seen. */
function forget(repository) {
  for (const kind of ["db", "checkouts"]) {
    const cache = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "git", kind);
    const copies = readdirSync(cache).filter((name) => name.startsWith(`${basename(repository)}-`));
    for (const name of copies) rmSync(join(cache, name), { recursive: true });
  }
}

test("cargo install --git gives the command line, and nothing else", (t) => {
  const [repository, home] = [newFolder(), newFolder()];
  const filter = (path) => basename(path) !== "target";
  for (const name of ["Cargo.toml", "Cargo.lock", "crates", "tests"]) {
    cpSync(join(root, name), join(repository, name), { recursive: true, filter });
  }
  const git = (...args) => runIn(repository, "git", ["-c", "user.name=Test", "-c", "user.email=test@invalid", ...args]);
  git("init");
  git("add", ".");
  git("commit", "--no-gpg-sign", "--message", "The working tree");
  t.after(() => forget(repository));

  // Optimising would take minutes, and show nothing more.
  const quickly = ["--debug", "--config", "profile.dev.package.kernelscope-run.opt-level=0"];
  runIn(home, "cargo", ["install", "--git", pathToFileURL(repository).href, "--locked", "--root", home, ...quickly]);
  assert.deepEqual(readdirSync(join(home, "bin")), ["kernelscope"]);

  const installed = (args, input) => runIn(home, join(home, "bin/kernelscope"), args, { input });
  installed(["compile", "-", "--target", "amdgpu", "-o", "k.s"], "kernel void k(global int *p) { *p = 1; }");
  assert.match(readFileSync(join(home, "k.s"), "utf8"), /global_store_dword/);
  assert.match(installed(["--help"]), /Usage: kernelscope/);
  assert.match(installed(["completions", "bash"]), /complete -F/);
});
