// Playwright drives only its own build of Firefox, so here a script in the page reports what it sees.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { findProgram, kernelscope, serveSite } from "./harness.js";

/** Sends whatever is not for loopback to the test's own server, so that Firefox calls nobody else. */
const preferences = (port) => ({
  "network.proxy.type": 1,
  "network.proxy.http": "127.0.0.1",
  "network.proxy.http_port": port,
  "network.proxy.ssl": "127.0.0.1",
  "network.proxy.ssl_port": port,
  "network.proxy.failover_direct": false,
  "network.proxy.allow_bypass": false,
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
});

function watch() {
  const timer = setInterval(() => {
    const texts = [...document.querySelectorAll(".pane .cm-content, td")].map((element) => element.textContent);
    if (texts.filter(Boolean).length < 5) return;
    clearInterval(timer);
    fetch(`seen/${encodeURIComponent(texts.join("\n"))}`);
  }, 100);
}

test("Firefox opens a link, compiles it for four targets and runs it", { timeout: 90_000 }, async (t) => {
  let report;
  const seen = new Promise((resolve) => (report = resolve));
  const site = await serveSite((path, body) => {
    if (path.startsWith("seen/")) report(decodeURIComponent(path));
    if (path === "index.html") return String(body).replace("</head>", '<script src="watch.js"></script></head>');
    return path === "watch.js" ? `(${watch})()` : body;
  });
  const profile = mkdtempSync(join(tmpdir(), "kernelscope-firefox-"));
  const settings = Object.entries(preferences(Number(new URL(site.url).port)));
  writeFileSync(
    join(profile, "user.js"),
    settings.map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(""),
  );
  const link = kernelscope(
    ["link", "-", "--site", site.url, "--global", "1"],
    "kernel void fox(global int *p) { *p = 6 * 7; }",
  );
  const program = process.env.FIREFOX ?? findProgram("firefox-esr");
  const firefox = spawn(program, ["--headless", "--no-remote", "--profile", profile, link.trim()], { stdio: "ignore" });
  t.after(async () => {
    if (firefox.kill()) await once(firefox, "exit");
    site.close();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });
  assert.match(await seen, /^seen\/42\n.*st_global.*s_endpgm.*OpStore.*BufferStore/s);
});
