// Building elements and phrases.

/** Strings become text nodes, so outside text is never read as markup. */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.flat().filter(Boolean));
  return element;
}

function link(href, ...children) {
  return Object.assign(make("a", "", ...children), { href });
}

const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const dotted = (...parts) => parts.flat().filter(Boolean).join(" · ");

/** Where a passage is from. Only a web address becomes a link. */
function source({ origin }) {
  if (!origin) return null;
  const place = /^https?:\/\/\S+$/.test(origin)
    ? Object.assign(link(origin, origin), { rel: "noreferrer", target: "_blank" })
    : origin;
  return make("p", "origin muted small", "Source: ", place);
}

let album;

/** A passage's picture, if the report had room for it. */
function pictureOf({ picture, title }) {
  album ??= JSON.parse(document.getElementById("album")?.textContent ?? "{}");
  if (!Object.hasOwn(album, picture)) return null;
  return Object.assign(make("img", "picture"), { src: album[picture], alt: title });
}
