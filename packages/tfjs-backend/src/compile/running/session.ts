import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type * as tf from '@tensorflow/tfjs';
import { nativeBackend, type Handle } from '../../native/binding.ts';
import { encode, GRAPH_TAG } from '../graph/encode.ts';
import type { GraphNode } from '../graph/graph-node.ts';
import { variableNames, variableNodes } from '../graph/variable-nodes.ts';
import { untraced } from '../tracing/active.ts';
import type { Program } from './program.ts';
import { residenceOf } from './residence.ts';

/** Past this, the programs that ran longest ago leave a session, and join again if they are run. */
const MAX_PROGRAMS = 24;
/** TensorFlow prepares each new set of feeds once, so only small sets are pushed on their own. */
const MAX_SEPARATE_PUSHES = 4;

/**
 * A TensorFlow session with the variables that live in it. Sessions cannot share variables, so all programs that have
 * one in common (training and evaluation, each batch shape) are loaded together, and nothing is copied between steps.
 */
export class Session {
  readonly #backend = nativeBackend();
  readonly #programs: Set<Program>;
  readonly #variables: tf.Variable[];
  /** Variables whose value in tfjs is newer than the one here. */
  readonly #assigned: Set<tf.Variable>;
  readonly #id: number;

  /** Loads `program` together with those that share its variables. */
  static open(program: Program): Session {
    const sessions = new Set(program.variables.flatMap((variable) => residenceOf(variable).session ?? []));
    const others = [...sessions].flatMap((session) => [...session.#programs]).sort((a, b) => b.lastRun - a.lastRun);
    for (const session of sessions) session.close();
    return new Session([program, ...others.slice(0, MAX_PROGRAMS - 1)]);
  }

  private constructor(programs: Program[]) {
    this.#programs = new Set(programs);
    this.#assigned = new Set(programs.flatMap(({ variables }) => variables));
    this.#variables = [...this.#assigned];
    this.#id = this.#load([...this.#variables.flatMap(variableNodes), ...programs.flatMap(({ graph }) => graph.nodes)]);
    for (const program of programs) program.session = this;
    for (const variable of this.#variables) residenceOf(variable).session = this;
  }

  run(inputs: number[], feeds: string, fetches: string): Handle[] {
    if (this.#assigned.size > 0) this.#push();
    return this.#backend.binding.runSavedModel(this.#id, inputs, feeds, fetches);
  }

  noteAssigned(variable: tf.Variable): void {
    this.#assigned.add(variable);
  }

  /** Brings tfjs's variables up to date. On a CPU both sides share the memory until the next update. */
  pull(): void {
    const outdated = this.#variables.map((variable) => residenceOf(variable).outdated);
    if (!outdated.includes(true)) return;
    const fetches = this.#variables.map((variable) => variableNames(variable).pull).join();
    const handles = this.#backend.binding.runSavedModel(this.#id, [], '', fetches);
    untraced(() => {
      this.#variables.forEach((variable, index) => {
        const value = this.#backend.createOutputTensor(handles[index]!);
        if (outdated[index]) {
          variable.assign(value);
          this.#assigned.delete(variable);
        }
        value.dispose();
      });
    });
  }

  remove(program: Program): void {
    this.#programs.delete(program);
    program.session = undefined;
    if (this.#programs.size === 0) this.close();
  }

  /** Hands the variables back to tfjs and frees the session. */
  close(): void {
    this.pull();
    for (const program of this.#programs) program.session = undefined;
    for (const variable of this.#variables) residenceOf(variable).session = undefined;
    this.#backend.binding.deleteSavedModel(this.#id);
  }

  #push(): void {
    const variables = this.#assigned.size > MAX_SEPARATE_PUSHES ? this.#variables : [...this.#assigned];
    const inputs = this.#backend.getInputTensorIds(variables);
    const names = variables.map(variableNames);
    const [feeds, fetches] = [names.map(({ feed }) => feed).join(), names.map(({ push }) => push).join()];
    const { binding } = this.#backend;
    for (const { id } of binding.runSavedModel(this.#id, inputs, feeds, fetches)) binding.deleteTensor(id);
    this.#assigned.clear();
  }

  /** The addon loads graphs only from a folder. */
  #load(nodes: GraphNode[]): number {
    const bytes = encode(nodes);
    const folder = mkdtempSync(join(tmpdir(), 'x-train-graph-'));
    try {
      writeFileSync(join(folder, 'saved_model.pb'), bytes);
      return this.#backend.binding.loadSavedModel(folder, GRAPH_TAG);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
