// Opens the page's one match. `#step-7` in the address is the step that it shows.

const viewer = new Viewer((step) => history.replaceState(null, "", `#step-${step}`));
const addressedStep = () => Number(location.hash.match(/^#step-(\d+)$/)?.[1] ?? Infinity);

viewer.open(0, addressedStep());
byId("replay").focus({ preventScroll: true });
window.addEventListener("hashchange", () => viewer.show(addressedStep()));
