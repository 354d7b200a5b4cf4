// Runs a wasm32-unknown-unknown program, and exits as its `main` does.
const bytes = require("fs").readFileSync(process.argv[2]);
const status = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.main(0, 0);
console.log(status === 0 ? "the hash matches" : "the hash differs");
process.exit(status);
