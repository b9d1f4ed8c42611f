// The steps of one machine: which states are active at each, and which steps fold away.

/**
 * @typedef {{index: number, text: string, file: string, line: number}} Arm
 * @typedef {{kind: string, state: ?string, cause: ?string, event: ?string, arm: ?Arm, why: ?string}} Step
 * @typedef {{name: string, parent: ?string, shape: string}} State
 * @typedef {{state: ?string, text: string, file: string, line: number, is_tried: boolean, is_taken: boolean}} DeclaredArm
 * @typedef {{svg: ?string, states: State[], arms: ?DeclaredArm[], warnings: string[]}} Chart
 * @typedef {{steps: number[], times: [number, ?string][]}} Recorded
 * @typedef {{name: string, chart: Chart, happenings: Step[], runs: [?string, Recorded][]}} Machine
 * @typedef {"active" | "paused"} Light
 */

/** A few `Passed` steps explain the one that follows them, so they stay in view. */
const SHORTEST_FOLD = 4;

/** @type {Map<string, ?Light>} */
const LIGHT_AFTER = new Map([["Entered", "active"], ["Resumed", "active"], ["Paused", "paused"], ["Left", null]]);

class Run {
  /** @param {Machine} machine @param {Recorded} recorded */
  constructor(machine, { steps, times }) {
    this.machine = machine;
    this.steps = steps.map((position) => machine.happenings[position]);
    this.times = times;
    this.last = steps.length - 1;
    /** The first steps of the folds that have been opened. @type {Set<number>} */
    this.opened = new Set();
    this.lightsAtFirst = this.inferLights();
  }

  /**
   * A trace can begin in the middle of a run. A state that is mentioned before it is entered was
   * there from the beginning, and so were the states around it.
   * @returns {Map<string, Light>}
   */
  inferLights() {
    const parents = new Map(this.machine.chart.states.map(({ name, parent }) => [name, parent]));
    const known = new Set();
    const lights = new Map();
    for (const { kind, state, cause } of this.steps) {
      if (cause === "start") break;
      for (let name = state; name && !known.has(name); name = parents.get(name)) {
        known.add(name);
        if (name !== state) lights.set(name, "active");
        else if (kind !== "Entered") lights.set(name, kind === "Resumed" ? "paused" : "active");
      }
    }
    return lights;
  }

  /** @param {number} position @returns {Map<string, Light>} the states once that step is over */
  lights(position) {
    const lights = new Map(this.lightsAtFirst);
    for (let index = 0; index <= position; index++) {
      const { kind, state, cause } = this.steps[index];
      if (cause === "start" && this.steps[index - 1]?.cause !== "start") lights.clear();
      const light = LIGHT_AFTER.get(kind);
      if (light && state) lights.set(state, light);
      else if (light === null) lights.delete(state);
    }
    return lights;
  }

  /** @param {number} position @returns {?string} */
  time(position) {
    let [low, high] = [0, this.times.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.times[middle][0] <= position) low = middle;
      else high = middle - 1;
    }
    return this.times[low][1];
  }

  /** @param {number} position @returns {[number, number]} the ends of the `Passed` steps around it */
  quiet(position) {
    let [first, last] = [position, position];
    if (this.steps[position].kind === "Passed") {
      while (this.steps[first - 1]?.kind === "Passed") first--;
      while (this.steps[last + 1]?.kind === "Passed") last++;
    }
    return last - first + 1 >= SHORTEST_FOLD ? [first, last] : [position, position];
  }

  /** @param {number} position @returns {[number, number]} the ends of the row that holds it */
  row(position) {
    const [first, last] = this.quiet(position);
    return this.opened.has(first) ? [position, position] : [first, last];
  }

  /** @param {number} position @returns {?Arm} the arm that changed this step's state, if only one can have */
  armBehind(position) {
    let index = position;
    while (LIGHT_AFTER.has(this.steps[index]?.kind) && this.steps[index].cause !== "start") index--;
    const [before, step] = [this.steps[index - 1], this.steps[index]];
    return step?.kind === "Taken" && before?.kind !== "Taken" ? step.arm : null;
  }

  /** @param {number} position @param {1 | -1} direction @returns {number} where the next arm taken has had its effect */
  nextTaken(position, direction) {
    const moves = (index) => LIGHT_AFTER.has(this.steps[index]?.kind);
    for (let index = position + direction; this.steps[index]; index += direction) {
      if (this.steps[index].kind !== "Taken") continue;
      let end = index;
      while (moves(end + 1)) end++;
      if (direction > 0 || end < position) return end;
    }
    return direction > 0 ? this.last : 0;
  }
}
