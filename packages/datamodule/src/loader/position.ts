/** The batch that comes next: number `batch` of pass `epoch`, both from 0. */
export interface Place {
  epoch: number;
  batch: number;
}

/** One pass's hold on the position. */
export interface Pass extends Readonly<Place> {
  /** Whether any batch can be left. Throws if there is, and the loader has moved on to another pass. */
  hasMore(): boolean;
  /** Counts a batch as handed out. */
  advance(): void;
  /** The pass ran out or was abandoned, so the next batch is the first of the next pass. */
  end(): void;
}

/** Where a loader is in its data. It counts batches handed out, never those made ahead. */
export class Position {
  readonly #length: number;
  #next: Place = { epoch: 0, batch: 0 };
  #current: Pass | undefined;

  constructor(length = Infinity) {
    this.#length = length;
  }

  get next(): Place {
    return { ...this.#next };
  }

  moveTo({ epoch, batch }: Place): void {
    this.#next = { epoch, batch };
    this.#current = undefined;
  }

  /** A generator that is closed before its first batch runs no code, yet that too abandons a restored pass. */
  watchUnstarted<Batches extends { return(value: void): unknown }>(batches: Batches): Batches {
    const opened = this.#next;
    const close = batches.return.bind(batches);
    batches.return = () => {
      if (this.#next === opened && opened.batch > 0 && !this.#current) this.beginPass().end();
      return close();
    };
    return batches;
  }

  beginPass(): Pass {
    if (this.#current) this.moveTo({ epoch: this.#current.epoch + 1, batch: 0 });
    const { epoch } = this.#next;
    let { batch } = this.#next;
    let hasEnded = false;
    const pass: Pass = {
      epoch,
      batch,
      hasMore: () => {
        if (hasEnded || this.#current === pass) return !hasEnded;
        throw new Error(
          'This DataLoader began another pass, or loaded a state, in the middle of this pass. ' +
            'To read the same data twice at once, make a second DataLoader.',
        );
      },
      advance: () => {
        if (this.#current !== pass) return;
        this.#next = { epoch, batch: ++batch };
        // A consumer that knows the length may never ask again.
        if (batch >= this.#length) pass.end();
      },
      end: () => {
        if (this.#current !== pass) return;
        this.moveTo({ epoch: epoch + 1, batch: 0 });
        hasEnded = true;
      },
    };
    this.#current = pass;
    return pass;
  }
}
