import type { Environment } from "./environment.ts";

/** One contestant in a row. */
export interface Side {
  readonly name: string;
  readonly mode?: string;
  /** Gets ready, leaving to `cleanUp` whatever must be ended, and gives a function that takes one sample. */
  prepare(environment: Environment, cleanUp: AsyncDisposableStack): Sampler | Promise<Sampler>;
}

export type Sampler = () => Promise<number>;

export interface Comparison {
  /** One side, or a product's modes, of which the best counts. */
  readonly sides: readonly Side[];
  /** How many times larger than notebench's its figure should be. */
  readonly target: number;
}

export interface Rounds {
  readonly samples: number;
  /** Samples taken first and thrown away, to fill caches. */
  readonly warmUps: number;
}

export interface Row extends Rounds {
  /** Its name for `--only`. */
  readonly key: string;
  readonly title: string;
  readonly unit: "ms" | "MiB";
  readonly own: Side;
  readonly comparisons: readonly Comparison[];
  /** Measured in turn with the others, and shown beside them, but held to no target. */
  readonly references?: readonly Side[];
}

export type Samples = Map<Side, number[]>;

/** The sides take turns, and a different one leads each round, so that changes in the machine's load fall on all. */
export async function measure(environment: Environment, rounds: Rounds, sides: readonly Side[]): Promise<Samples> {
  await using cleanUp = new AsyncDisposableStack();
  const samplers = [];
  for (const side of sides) samplers.push(await side.prepare(environment, cleanUp));
  const samples: Samples = new Map(sides.map((side) => [side, []]));
  for (let round = 0; round < rounds.warmUps + rounds.samples; round++) {
    for (const turn of sides.keys()) {
      const index = (round + turn) % sides.length;
      const value = await samplers[index]();
      if (round >= rounds.warmUps) samples.get(sides[index])!.push(value);
    }
  }
  return samples;
}
