// Loads the project in the working directory into @gdscript-analyzer/core, and asks for every script's diagnostics.
const fs = require("node:fs");
const { AnalysisHandle } = require("@gdscript-analyzer/core");

/** @type {string[]} */
const files = fs.readdirSync(".", { recursive: true }).filter((name) => /\.(gd|tscn)$/.test(name));
const analyzer = new AnalysisHandle();
analyzer.setProjectConfig(fs.readFileSync("project.godot", "utf8"));
for (const name of files) {
  analyzer.openDocument(`file:///${name}`, fs.readFileSync(name, "utf8"), `res://${name}`);
}
let diagnostics = 0;
for (const name of files.filter((name) => name.endsWith(".gd"))) {
  diagnostics += analyzer.diagnostics(`file:///${name}`).length;
}
console.log(diagnostics);
