// Keeps one build's files for use offline. The build puts `BUILD` and `FILES` before this text.
//
// The page itself comes from the network where there is one, so a reload takes up a new version. A new worker
// waits for the old tabs to close, which keeps the files that they may still ask for.

const { scope } = self.registration;
const CACHE = `${scope} ${BUILD}`;

self.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: file === "./" ? "no-cache" : "default" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

self.addEventListener("activate", (event) => event.waitUntil(takeOver()));

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.slice(scope.length).replace(/[?#].*/, "");
  const kept = (file) => caches.match(file, { cacheName: CACHE, ignoreVary: true });
  if (!request.url.startsWith(scope)) return;
  if (path === "" || path === "index.html") {
    event.respondWith(fetch(request).catch(() => kept("./")));
  } else if (FILES.includes(path)) {
    event.respondWith(kept(path).then((response) => response ?? fetch(request)));
  }
});
