
// The page. Whatever comes from the trace or the source is set as text, never as markup.

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);

/** @type {{title: string, summary: string, machines: Machine[]}} */
const data = JSON.parse(byId("data").textContent);
const choices = data.machines.flatMap((machine) => machine.runs.map(([id, recorded]) => ({ machine, id, recorded })));
const [timeline, chooser, folding, rows] = ["timeline", "machine", "fold", "rows"].map(byId);
const diagram = byId("diagram").attachShadow({ mode: "open" });

/** As in the style sheet. */
const ROW_HEIGHT = 22;
const DIAGRAM_STYLE = `
  svg { width: 100%; height: 100%; cursor: zoom-in; }
  :host(.zoomed) svg { width: var(--natural-width); height: auto; cursor: zoom-out; }
  [data-et=node], [data-et=cluster] { --fill: white; --inner: white; --line: #59636e; }
  [data-et].active { --fill: #b7f0c1; --inner: #f0fbf2; --line: #167a33; }
  [data-et].paused { --fill: #ffe3a3; --inner: #fffaee; --line: #9a6700; }
  [data-et] rect:is(.basic, .outer, .inner) { fill: var(--fill) !important; stroke: var(--line) !important; }
  [data-et] rect.inner { --fill: var(--inner); }
  .paused rect { stroke-dasharray: 5 3; }
`;

/** @type {Run} */
let run;
let position = 0;
/** @type {Map<string, Element>} */
let shapes = new Map();

/** @type {(tag: string, className: string, ...children: (string | Node)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** @type {(count: number) => string} */
const number = (count) => count.toLocaleString("en");

/** @type {(position: number) => [number, number]} */
const rowAt = (position) => (folding.checked ? run.row(position) : [position, position]);

/** @type {() => number} */
const rowsInView = () => Math.max(1, Math.floor(rows.clientHeight / ROW_HEIGHT));

/** Sums of floats end in digits that nobody meant. @type {(position: number) => string} */
function timeAt(position) {
  const time = run.time(position) ?? "";
  return /^\d+\.\d{7,}$/.test(time) ? String(Number(Number(time).toFixed(6))) : time;
}

/** @param {Machine} machine */
function showMachine({ chart }) {
  byId("warnings").replaceChildren(...chart.warnings.map((warning) => element("p", "", warning)));
  const style = element("style", "", DIAGRAM_STYLE);
  const picture = chart.svg && new DOMParser().parseFromString(chart.svg, "image/svg+xml").documentElement;
  diagram.replaceChildren(style, picture ?? "");
  picture?.style.setProperty("--natural-width", picture.style.maxWidth);
  const nameOf = new Map(chart.states.map(({ name, shape }) => [shape, name]));
  shapes = new Map();
  for (const node of diagram.querySelectorAll("[data-et=node], [data-et=cluster]")) {
    const name = nameOf.get(node.dataset.id);
    if (name) shapes.set(name, node);
  }
  const untaken = chart.arms?.filter((arm) => !arm.is_taken) ?? [];
  byId("untaken").hidden = !chart.arms;
  byId("untaken").firstChild.textContent = `Arms never taken: ${untaken.length} of ${chart.arms?.length}`;
  byId("untaken").lastChild.replaceChildren(
    ...untaken.map(({ state, text, file, line, is_tried }) => {
      const note = `${state ?? "the machine"} · ${file}:${line} · ${is_tried ? "tried" : "never tried"}`;
      return element("li", "", element("code", "", text), " ", element("small", "", note));
    }),
  );
}

/** @param {number} index */
function choose(index) {
  const { machine, recorded } = choices[index];
  if (run?.machine !== machine) showMachine(machine);
  run = new Run(machine, recorded);
  chooser.selectedIndex = index;
  timeline.max = run.last;
  // The machine is in its first states only when all of the start is over.
  const afterStart = run.steps.findIndex((step) => step.cause !== "start");
  go(afterStart < 0 ? run.last : afterStart - 1);
}

/** @param {number} target */
function go(target) {
  position = Math.min(Math.max(target, 0), run.last);
  timeline.value = position;
  const time = timeAt(position);
  byId("position").textContent = `Step ${number(position + 1)} of ${number(run.last + 1)}${time && ` · time ${time}`}`;
  showLights();
  showDetail();
  showRows();
}

function showLights() {
  const lights = run.lights(position);
  for (const [name, shape] of shapes) {
    for (const light of ["active", "paused"]) shape.classList.toggle(light, lights.get(name) === light);
  }
  const newest = [...lights.keys()].findLast((name) => lights.get(name) === "active");
  shapes.get(newest)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const list = (light, title) => {
    const names = [...lights.keys()].filter((name) => lights.get(name) === light);
    return names.length ? element("span", light, `${title}: ${names.join(", ")}`) : "";
  };
  byId("states").replaceChildren(list("active", "Active"), " ", list("paused", "Paused"));
}

/** @type {(step: Step) => string} */
function subject({ kind, state, event, arm }) {
  if (arm) return `in ${state ?? "the machine"}`;
  return LIGHT_AFTER.has(kind) ? (state ?? "") : `${event ?? ""}${state ? ` in ${state}` : ""}`;
}

function showDetail() {
  const step = run.steps[position];
  const { kind, cause, event, why } = step;
  const arm = step.arm ?? run.armBehind(position);
  const parts = [element("h2", "", badge(kind), " ", subject(step))];
  if (arm) parts.push(element("code", "", arm.text), element("small", "", `${arm.file}:${arm.line}`));
  if (why) parts.push(element("p", "why", `Passed because ${why}.`));
  if (!arm && cause) parts.push(element("small", "", `Cause: ${event ?? cause}`));
  byId("detail").replaceChildren(...parts);
}

/** @type {(kind: string) => HTMLElement} */
function badge(kind) {
  const node = element("b", "", kind);
  node.dataset.kind = kind;
  return node;
}

/** Only the rows in view exist, so the length of a trace costs nothing here. */
function showRows() {
  const count = rowsInView();
  const shown = [rowAt(position)];
  while (shown.length < count && (shown[0][0] > 0 || shown.at(-1)[1] < run.last)) {
    if (shown.at(-1)[1] < run.last) shown.push(rowAt(shown.at(-1)[1] + 1));
    if (shown.length < count && shown[0][0] > 0) shown.unshift(rowAt(shown[0][0] - 1));
  }
  rows.replaceChildren(...shown.map(([first, last]) => row(first, last)));
}

/** @type {(first: number, last: number) => HTMLElement} */
function row(first, last) {
  const step = run.steps[first];
  const isFold = first < last;
  const text = isFold ? `▸ ${number(last - first + 1)} steps` : (step.arm?.text ?? subject(step));
  const moment = timeAt(first) || number(first + 1);
  const node = element("li", isFold ? "fold" : "", element("small", "", moment), badge(step.kind), element("code", "", text));
  node.title = step.why ? `${text}: ${step.why}` : text;
  if (first <= position && position <= last) node.ariaCurrent = "step";
  node.onclick = () => {
    if (isFold) run.opened.add(first);
    go(first);
  };
  return node;
}

/** @param {number} count how many rows on, or back if it is negative */
function move(count) {
  let target = position;
  for (let moved = 0; moved < Math.abs(count); moved++) {
    const [first, last] = rowAt(target);
    target = count > 0 ? Math.min(last + 1, run.last) : rowAt(Math.max(first - 1, 0))[0];
  }
  go(target);
}

function toggleFold() {
  const [first] = run.quiet(position);
  if (!run.opened.delete(first)) run.opened.add(first);
  go(position);
}

function toggleZoom() {
  byId("diagram").classList.toggle("zoomed");
  showLights();
}

/** @type {(direction: 1 | -1) => (isShifted: boolean) => void} */
const stepper = (direction) => (isShifted) => (isShifted ? go(run.nextTaken(position, direction)) : move(direction));

/** @type {Record<string, (isShifted: boolean) => void>} */
const KEYS = {
  ArrowRight: stepper(1),
  ArrowDown: stepper(1),
  ArrowLeft: stepper(-1),
  ArrowUp: stepper(-1),
  PageDown: () => move(rowsInView()),
  PageUp: () => move(-rowsInView()),
  Home: () => go(0),
  End: () => go(run.last),
  Enter: toggleFold,
  z: toggleZoom,
  m: () => choose((chooser.selectedIndex + 1) % choices.length),
  M: () => choose((chooser.selectedIndex || choices.length) - 1),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isOwnKey = key === "Enter" ? target.matches("button, summary, select") : target === chooser && /Up|Down/.test(key);
  if (!KEYS[key] || isOwnKey || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[key](event.shiftKey);
});

let unspentScroll = 0;
rows.addEventListener("wheel", (event) => {
  event.preventDefault();
  unspentScroll += event.deltaY / ROW_HEIGHT;
  move(Math.trunc(unspentScroll));
  unspentScroll %= 1;
});
timeline.oninput = () => go(timeline.valueAsNumber);
chooser.onchange = () => choose(chooser.selectedIndex);
folding.onchange = () => go(position);
byId("diagram").onclick = toggleZoom;
byId("back").onclick = () => move(-1);
byId("forward").onclick = () => move(1);

document.title = byId("title").textContent = data.title;
byId("summary").textContent = data.summary;
chooser.append(...choices.map(({ machine, id }) => new Option(id === null ? machine.name : `${machine.name} ${id}`)));
choose(0);
new ResizeObserver(showRows).observe(rows);
