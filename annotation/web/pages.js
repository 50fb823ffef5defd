// Streamlit runs this again whenever it draws the sidebar anew.
if (!window.annotationWatches) {
  window.annotationWatches = true;
  const ASK_MS = 3000;

  // A signed-out page has no connection over which it could be told. It stays, so that nothing typed is lost.
  const banner = Object.assign(document.createElement("div"), {
    className: "signed-out",
    role: "alert",
    textContent:
      "You are signed out, so nothing here can be saved. Ask your project's lead for a new link, " +
      "and open it in another tab: this page then goes on.",
  });
  setInterval(async () => {
    if (document.hidden) return;
    const reply = await fetch("/api/signed-in").catch(() => null);
    if (reply?.status === 401) document.body.append(banner);
    else if (reply?.ok) {
      banner.remove();
      followRole(await reply.json());
    }
  }, ASK_MS);

  // People's text is sent with dir="auto", and gets each paragraph's own direction here, as at the desk.
  const direct = () => {
    for (const node of document.querySelectorAll('.plain[dir="auto"]')) writeDirected(node, node.textContent);
  };
  new MutationObserver(direct).observe(document.body, { childList: true, subtree: true });
  direct();

  // What another person has changed can push a refusal and its form out of view, just as it appears.
  const shown = new WeakSet();
  new MutationObserver(() => {
    const refusal = document.querySelector(".st-key-refusal .notice");
    if (!refusal || shown.has(refusal)) return;
    shown.add(refusal);
    refusal.scrollIntoView({ block: "center" });
  }).observe(document.body, { childList: true, subtree: true });

  // A page that was drawn for another role offers what no longer works.
  function followRole(roles) {
    const drawn = document.querySelector("[data-drawn-for]")?.dataset;
    if (drawn && (roles[drawn.project] ?? drawn.drawnFor) !== drawn.drawnFor) location.replace(`/${location.search}`);
  }

  // Streamlit draws the page anew for an address that comes as Back's would, which is quicker than loading it.
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a.within");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    history.pushState({}, "", link.href);
    dispatchEvent(new PopStateEvent("popstate"));
    document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  });

  // The server adds the project to each address. That is no step of the visitor's, so Back must not stop at it.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, to) => {
    const [from, next] = [new URL(location), new URL(to, location)];
    const [was, now] = [from, next].map((address) => parseInt(address.searchParams.get("project")));
    for (const address of [from, next]) address.searchParams.delete("project");
    if (from.href === next.href && (Number.isNaN(was) || was === now)) history.replaceState(state, title, to);
    else push(state, title, to);
  };

  // A click on Download comes before the server has heard what was typed last.
  for (const type of ["pointerdown", "click"]) {
    addEventListener(type, nameTypedIndex, true);
  }

  function nameTypedIndex(event) {
    const link = event.target.closest?.(".st-key-export-download a");
    const field = document.querySelector('[class*="st-key-export-index"] input');
    if (!link || !field) return;
    const address = new URL(link.href);
    if (field.value.trim()) address.searchParams.set("index", field.value.trim());
    else address.searchParams.delete("index");
    link.href = address;
  }
}
