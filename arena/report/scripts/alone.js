// Opens the one match of a page that has no other section. That match is not stored, so its id is 0.

new Viewer().open(0, Infinity);
