/**
 * Runs first in every page, and reports on the console each grade pressed and each new pair shown.
 * Its state is in sessionStorage, since a tool may load a new page for every pair.
 */
(selector) => {
  if (window !== top || location.protocol !== "http:") return;
  const { debug } = console; // Potato silences it later.
  const report = (event) => debug(`probe ${JSON.stringify(event)}`);
  const onScreen = () => {
    const query = document.querySelector(selector);
    return (query?.checkVisibility() && query.textContent.match(/PAIR-\d+/)?.[0]) || null;
  };

  let watching = false;
  const watch = () => {
    const marker = onScreen();
    watching = !marker || marker === sessionStorage.probeLeft;
    if (watching) return requestAnimationFrame(watch);
    const hasImage = [...document.images].some((image) => image.complete && image.naturalWidth > 0);
    // A message that is posted in a frame arrives once the frame is done.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => report({ shown: marker, hasImage, ms: performance.timeOrigin + performance.now() - sessionStorage.probeKeyAt });
    port2.postMessage(null);
  };
  const beginWatching = () => {
    if (!watching) requestAnimationFrame(watch);
    watching = true;
  };

  addEventListener(
    "keydown",
    ({ key, timeStamp }) => {
      const marker = onScreen();
      if (/^\d$/.test(key)) report({ pressed: +key, on: marker });
      if (marker) sessionStorage.probeLeft = marker;
      sessionStorage.probeKeyAt = performance.timeOrigin + timeStamp;
      beginWatching();
    },
    true,
  );
  beginWatching();
}
