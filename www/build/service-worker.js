// Keeps one build's files for use offline. The build puts `BUILD` and `FILES` before this text.
//
// The page and the manual come from the network where there is one, so a reload takes up a new version. A new worker
// waits for the old tabs to close, which keeps the files that they may still ask for.

const { scope } = self.registration;
const CACHE = `${scope} ${BUILD}`;

/** The names of these files hold a hash of their contents. */
const isImmutable = (path) => path.startsWith("assets/");

self.addEventListener("install", (event) => {
  const requests = FILES.map(
    (path) => new Request(scope + path, { cache: isImmutable(path) ? "default" : "no-cache" }),
  );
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
  const path = request.url
    .slice(scope.length)
    .replace(/[?#].*/, "")
    .replace(/(^|\/)index\.html$/, "$1");
  if (!request.url.startsWith(scope) || !FILES.includes(path)) return;
  const kept = () => caches.match(scope + path, { cacheName: CACHE, ignoreVary: true });
  if (isImmutable(path)) event.respondWith(kept().then((response) => response ?? fetch(request)));
  else event.respondWith(fetch(request).catch(kept));
});
