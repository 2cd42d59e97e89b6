// Starts the compiler, so that it gets ready while the far larger code of the page is read and laid out.

import { compiler } from "./compiler/index.ts";

/** Building the page holds up this thread, so the worker gets its wasm first, if that is cached or near. */
const HEAD_START_MS = 60;

const headStart = Promise.race([compiler.start(), new Promise((resolve) => setTimeout(resolve, HEAD_START_MS))]);
Promise.all([import("./page.ts"), headStart])
  .then(([page]) => page.open())
  .catch(() => document.body.append("The page could not be downloaded. Reload it to try again."));
