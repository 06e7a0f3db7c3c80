// The address holds the whole view, as #ANCHOR?NAME=VALUE, so it can be sent, reloaded and gone back to.

function currentAddress() {
  const [anchor, query] = location.hash.slice(1).split("?");
  return { anchor, params: new URLSearchParams(query) };
}

function addressOf(anchor, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value || value === 0);
  return `#${anchor}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

/** Records a change within a view. Only the first one there gives Back a place to return to. */
function amendAddress(anchor, params) {
  if (currentAddress().anchor === anchor) {
    history.replaceState({}, "", addressOf(anchor, params));
  } else {
    history.replaceState({ top: scrollY }, "");
    history.pushState({}, "", addressOf(anchor, params));
  }
}

function focusOn(element) {
  if (!element.matches("a, summary, [tabindex]")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

const linksTo = (href) => [...document.links].filter((each) => each.hash === href);

/** `show` draws an address, and returns the element that it points at. */
function followAddresses(show) {
  function arrive() {
    const target = show(currentAddress());
    if (!target) return;
    (target.closest(".finding, .explorer") ?? target).scrollIntoView();
    focusOn(target.querySelector("h1, h2, h3, h4") ?? target);
    history.replaceState({}, "");
  }

  function comeBack({ top, href, nth }) {
    const target = show(currentAddress());
    const left = href ? linksTo(href)[nth] : target;
    // The browser goes on to scroll to the anchor and drop the focus, so this must come after.
    setTimeout(() => {
      if (left) focusOn(left);
      if (top !== undefined) scrollTo(0, top);
    });
  }

  addEventListener("click", (event) => {
    const clicked = event.target.closest("a[href^='#']");
    if (!clicked || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const href = clicked.hash;
    history.replaceState({ top: scrollY, href, nth: linksTo(href).indexOf(clicked) }, "");
    if (href !== location.hash) history.pushState({}, "", href);
    arrive();
  });
  addEventListener("popstate", ({ state }) => (state ? comeBack(state) : arrive()));
  // After a reload the browser itself puts the scroll position back.
  if (history.state || !location.hash) show(currentAddress());
  else arrive();
}
