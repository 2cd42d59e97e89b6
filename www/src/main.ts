// Starts the compiler, so that it gets ready while the far larger code of the page is read and laid out.

import { compiler } from "./compiler/index.ts";

compiler.start();
import("./page.ts").catch(() => document.body.append("The page could not be downloaded. Reload it to try again."));
