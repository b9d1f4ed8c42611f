// What each format's own reader makes of the diagrams. Run it with readers.sh.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import core from "@scion-scxml/core";
import scxml from "@scion-scxml/scxml";
import { JSDOM } from "jsdom";

// Mermaid looks for a DOM as it loads.
globalThis.window = new JSDOM().window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

const MACHINES = ["door", "guard", "washer", "awkward"];
const MARKUP = String.raw`text == "<b>x</b> &amp; {y} \"z\" --> :::w %% #35; $$a$$"`;
const GUARDS = [
  MARKUP,
  "*n < 3 && *n * 2 > 1 || [1, 2].iter().any(|m| { m == n })",
  'text.contains("`` [a](b) **c** _d_ ~~e~~ \\\\| <<fork>> [[choice]]")',
  'text == "direction LR fa:fa-car style x:#f;"',
  'text != "ñ 待機 ]]>"',
];

/** @type {(file: string) => string} */
const read = (file) => readFileSync(`${process.env.DIAGRAMS}/${file}`, "utf8");

/**
 * @param {string} machine
 * @returns {Promise<{nodes: {id: string, parentId?: string}[], edges: {label: string}[]}>}
 */
async function readMermaid(machine) {
  await mermaid.parse(read(`${machine}.mmd`));
  const diagram = await mermaid.mermaidAPI.getDiagramFromText(read(`${machine}.mmd`));
  return diagram.db.getData();
}

/**
 * The pieces of text in Graphviz's picture. A warning fails the test.
 * @param {string} machine
 * @returns {string[]}
 */
function drawDot(machine) {
  const svg = execFileSync("sh", ["-c", "dot -Tsvg 2>&1"], { input: read(`${machine}.dot`) });
  const picture = new JSDOM(svg, { contentType: "image/svg+xml" }).window.document;
  return [...picture.querySelectorAll("text")].map((text) => text.textContent.trim());
}

/**
 * Starts the machine in SCION, and returns a function that sends an event and gives the leaves.
 * @param {string} machine
 * @param {string[]} holding the guards that hold
 * @returns {Promise<(event: string) => string>}
 */
async function startScxml(machine, holding = []) {
  const table = JSON.stringify(Object.fromEntries(holding.map((guard) => [guard, true])));
  const chart = new JSDOM(read(`${machine}.scxml`), { contentType: "application/xml" });
  chart.window.document.querySelector("data[id=guards]")?.setAttribute("expr", table);
  const model = await promisify(scxml.documentStringToModel)(machine, chart.serialize());
  const interpreter = new core.Statechart(await promisify(model.prepare.bind(model))(), {
    // The tests send the timers' events themselves.
    customSend: () => {},
    customCancel: () => {},
  });
  interpreter.on("onError", (error) => assert.fail(JSON.stringify(error)));
  interpreter.start();
  return (event) => interpreter.gen(event).sort().join(" ");
}

/** @type {(send: (event: string) => string, steps: [string, string][]) => void} */
const follows = (send, steps) => assert.deepEqual(steps.map(([event]) => [event, send(event)]), steps);

for (const machine of MACHINES) {
  test(`Mermaid finds every arrow of ${machine}`, async () => {
    const { edges } = await readMermaid(machine);
    assert.equal(edges.length, read(`${machine}.mmd`).match(/ --> /g).length);
  });
  test(`Graphviz draws ${machine}`, () => assert.ok(drawDot(machine).length > 0));
}

test("Mermaid nests the states as they are declared", async () => {
  const { nodes } = await readMermaid("guard");
  const parents = Object.fromEntries(nodes.map((node) => [node.id, node.parentId]));
  const { Walk, Patrol, Active, Stunned, Dead } = parents;
  assert.deepEqual([Walk, Patrol, Active, Stunned, Dead], ["Patrol", "Active", "Alive", "Alive", undefined]);
});

test("guards stay text in Mermaid", async () => {
  const { edges } = await readMermaid("awkward");
  // Mermaid holds an entity in this form until it draws.
  const html = edges.map((edge) => edge.label.replaceAll(/ﬂ°°(\d+)¶ß/g, "&#$1;"));
  const labels = html.map((label) => JSDOM.fragment(label).textContent).join("\n");
  GUARDS.forEach((guard) => assert.ok(labels.includes(`[${guard}]`), `${guard} in ${labels}`));
});

test("guards stay text in Graphviz", () => {
  const labels = drawDot("awkward").join("\n");
  GUARDS.forEach((guard) => assert.ok(labels.includes(`[${guard}]`), `${guard} in ${labels}`));
});

test("guards stay text in SCXML", async () => {
  follows(await startScxml("awkward"), [["Move", "Note"]]);
  follows(await startScxml("awkward", [...GUARDS, String.raw`Key('"' | ';' | '#' | '\\')`]), [
    ["Move", "Default"],
    ["Señal", "Note"],
    ["Key", "Persecución"],
    ["Señal", "Class"],
    ["Señal", "End"],
  ]);
});

test("the door runs in SCXML", async () => {
  follows(await startScxml("door"), [["Lock", "Locked"], ["Open", "Locked"], ["Unlock", "Locked"]]);
  follows(await startScxml("door", ["attempt == *code"]), [["Lock", "Locked"], ["Unlock", "Closed"]]);
});

test("timers and an interrupt run in SCXML", async () => {
  follows(await startScxml("guard"), [["timer-4", "Walk"], ["Stun", "Stunned"], ["timer-8", "Walk"]]);
  follows(await startScxml("guard", ["*hp == 0"]), [["Hit", "Dead"], ["timer-9", "Gone"]]);
});

test("regions, history and the machine's own arms run in SCXML", async () => {
  follows(await startScxml("washer"), [
    ["Start", "Filling Heating"],
    ["Hot", "Filling Heating"],
    ["Help", "Manual"],
    ["Shut", "Filling Heating"],
    ["Full", "Filled Heating"],
    ["Hot", "Wash"],
    ["Next", "Rinse"],
    ["Help", "Manual"],
    ["Shut", "Rinse"],
    ["Next", "Spin"],
    ["Open", "Ajar"],
    ["Shut", "Spin"],
    ["Unplug", "Off"],
  ]);
});

for (const file of readdirSync(`${process.env.DIAGRAMS}/rules`).filter((it) => it.endsWith(".run"))) {
  const machine = `rules/${file.replace(".run", "")}`;
  test(`${machine} runs in SCXML as it does in Rust`, async () => {
    const steps = read(`${machine}.run`).trim().split(/,\s+/).map((step) => step.split(": "));
    follows(await startScxml(machine, ["yes"]), steps);
  });
}

test("the SCXML keeps the rules on ids, targets and shallow history", () => {
  const files = readdirSync(process.env.DIAGRAMS, { recursive: true }).filter((it) => it.endsWith(".scxml"));
  for (const file of files) {
    const chart = new JSDOM(read(file), { contentType: "application/xml" }).window.document;
    const ids = [...chart.querySelectorAll("[id]")].map((element) => element.id);
    assert.deepEqual(ids, [...new Set(ids)], file);
    for (const transition of chart.querySelectorAll("transition[target]")) {
      const source = transition.parentNode;
      for (const id of transition.getAttribute("target").split(" ")) {
        assert.ok(ids.includes(id), `${id} in ${file}`);
        if (source.getAttribute("type") === "shallow") {
          assert.equal(chart.getElementById(id).parentNode, source.parentNode, `${id} in ${file}`);
        }
      }
    }
  }
});
