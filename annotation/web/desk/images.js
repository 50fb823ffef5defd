/** Few enough that a slow host is not kept from the image on screen. */
const IMAGES_AHEAD = 12;
const RELOADED_AT = "annotation.reloaded-for-images";
const RELOAD_AGAIN_MS = 5 * 60_000;

/** The images of the pairs ahead, by address. The elements are kept, since a host may forbid the cache. */
let imagesAhead = new Map();

function newImage(address) {
  const image = element("img", { referrerPolicy: "no-referrer", alt: "The product", draggable: false });
  image.src = address; // Last, since it starts the request.
  return image;
}

const isBroken = (image) => image.complete && !image.naturalWidth;

/** Starts on the first pairs' images once the key's own frame is drawn, and gives up on all others. */
function loadImagesAhead(pairs) {
  const addresses = pairs.slice(0, IMAGES_AHEAD).flatMap(({ image }) => image ?? []);
  const load = () => {
    const before = imagesAhead;
    imagesAhead = new Map([...new Set(addresses)].map((address) => [address, before.get(address) ?? newImage(address)]));
    for (const [address, image] of before)
      if (!imagesAhead.has(address) && !image.isConnected) image.removeAttribute("src");
    for (const [address, image] of imagesAhead) if (!before.has(address)) image.decode().catch(() => {});
  };
  if (addresses.length || imagesAhead.size) afterFrame(load);
}

/** A frame of fixed size, so that nothing moves when its image comes. It says so if that is slow or broken. */
function imageFrame(address) {
  const ahead = imagesAhead.get(address);
  const image = ahead && !ahead.isConnected && !isBroken(ahead) ? ahead : newImage(address);
  const words = element("small");
  const frame = element("div", { className: "desk-image" }, image, words);
  const follow = () => {
    frame.dataset.state = !image.complete ? "loading" : isBroken(image) ? "broken" : "loaded";
    words.textContent = { loading: "Loading the image…", broken: "The image did not load." }[frame.dataset.state] ?? "";
  };
  image.onload = image.onerror = follow;
  follow();
  return frame;
}

// A page may load images from other hosts only if one of the person's projects showed them when it was opened.
addEventListener("securitypolicyviolation", ({ effectiveDirective, originalPolicy }) => {
  const isOutdated = effectiveDirective === "img-src" && !originalPolicy.includes("https:");
  if (!isOutdated || !(imagesAhead.size || document.querySelector(".desk-image"))) return;
  if (Date.now() - sessionStorage.getItem(RELOADED_AT) < RELOAD_AGAIN_MS) return;
  sessionStorage.setItem(RELOADED_AT, Date.now());
  location.reload();
});
