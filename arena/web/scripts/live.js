// While `#page` has `data-live`, asks for the page again and puts what has changed in place.
// Nodes are kept where they can be, and with them the reader's scrolling, focus and selection.

const DELAYS = { now: 300, soon: 1500 };

function merge(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    const isReaders = name === "open" || (name === "class" && old.matches(".scroller"));
    if (isReaders || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  mergeChildren(old, fresh);
}

/** A section that comes or goes is told by its id, so that those after it stay as they are. */
function mergeChildren(old, fresh) {
  const ids = (parent) => new Set([...parent.children].map(({ id }) => id));
  const [had, has] = [ids(old), ids(fresh)];
  for (const child of [...old.children]) if (child.id && !has.has(child.id)) child.remove();
  const children = (parent) => [...parent.childNodes].filter((node) => parent.nodeName !== "MAIN" || node.tagName);
  const left = children(old);
  for (const child of children(fresh)) {
    if (left.length && !(child.id && !had.has(child.id))) merge(left.shift(), child);
    else old.insertBefore(child, left[0] ?? null);
  }
  for (const child of left) child.remove();
}

let lastText = null;

async function refresh() {
  const address = new URL(location);
  address.searchParams.set("wait", "");
  const text = await (await fetch(address)).text();
  if (text === lastText) return;
  lastText = text;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  if (fresh.getElementById("error")) throw new Error("The server could not make the page.");
  document.title = fresh.title;
  const sections = document.querySelectorAll("section").length;
  showSorting("");
  for (const table of document.querySelectorAll(".sortable")) unsorted.delete(table);
  merge(byId("page"), fresh.getElementById("page"));
  sortAsAddressed();
  if (document.querySelectorAll("section").length !== sections) setUpSidewaysHints();
}

/** The order of the tables is in the address, as `#sort=standings.3.descending`. */
function sortAsAddressed() {
  showSorting(location.hash.match(/^#sort=(.*)/)?.[1] ?? "");
  setUpSorting((sorting) => history.replaceState(null, "", `#sort=${sorting}`));
}

async function keepUp() {
  for (let delay; (delay = DELAYS[byId("page").dataset.live]); ) {
    await new Promise((resume) => setTimeout(resume, lastText ? DELAYS.soon : delay));
    if (document.hidden) continue;
    byId("offline").hidden = await refresh().then(
      () => true,
      () => (lastText = "", false),
    );
  }
}

sortAsAddressed();
setUpSidewaysHints();
keepUp();
