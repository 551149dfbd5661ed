// What the reader has chosen is kept in the address, so that Back, a reload and a link all keep it:
// `#agent-3/show-loss/page-2/match-17/step-5`.

// A browser ignores or refuses more than about a hundred changes of address in ten seconds.
const BURST = 70;
const BURST_MS = 10_000;
const PAUSE_MS = 250;

let writtenAt = [];
let deferred = null;

/** A word with no value, such as `#search`, is a section. */
function readAddress(hash) {
  const pairs = hash.slice(1).split("/").filter(Boolean).map((word) => word.match(/^([^-]*)-(.*)$/)?.slice(1) ?? ["section", word]);
  return Object.fromEntries(pairs.map(([key, text]) => [key, /^\d{1,15}$/.test(text) ? Number(text) : text]));
}

function addressText({ section, ...choices }) {
  const words = Object.entries(choices).filter(([, value]) => value != null && value !== "");
  return `#${[...words.map((pair) => pair.join("-")), section].filter(Boolean).join("/")}`;
}

/** Change the address in place. While a key is held down, only the latest change is written. */
function replaceAddress(choices) {
  const write = () => {
    deferred = null;
    writtenAt.push(Date.now());
    history.replaceState("visited", "", addressText(choices));
  };
  clearTimeout(deferred?.timer);
  writtenAt = writtenAt.filter((time) => time > Date.now() - BURST_MS);
  if (writtenAt.length < BURST) write();
  else deferred = { write, timer: setTimeout(write, PAUSE_MS) };
}

function pushAddress(choices) {
  clearTimeout(deferred?.timer);
  deferred?.write();
  history.pushState("visited", "", addressText(choices));
}

/** Call `show` now and at each change of address, with whether the reader has been there before. */
function followAddress(show) {
  const follow = () => {
    clearTimeout(deferred?.timer);
    deferred = null;
    const isReturn = history.state === "visited";
    history.replaceState("visited", "");
    show(readAddress(location.hash), isReturn);
  };
  window.addEventListener("popstate", follow);
  follow();
}
