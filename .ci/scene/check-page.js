// Checks that a page's game is a sound module, and that its loader has every function that the game imports.
// The pages are linked with undefined names allowed, so a missing one would show only in a browser.
const fs = require("fs");
const path = require("path");

const page = process.argv[2];
const html = fs.readFileSync(page, "utf8");
const beside = (name) => fs.readFileSync(path.join(path.dirname(page), name));
const loader = beside(html.match(/<script src=([^>]+)>/)[1]).toString();
const game = new WebAssembly.Module(beside(html.match(/load\('([^']+)'\)/)[1]));

const names = WebAssembly.Module.imports(game).map((entry) => entry.name);
const missing = names.filter((name) => !new RegExp(`\\b${name}\\b`).test(loader));
if (missing.length > 0) {
    console.error(`${page}: the loader lacks ${missing.join(", ")}`);
    process.exit(1);
}
