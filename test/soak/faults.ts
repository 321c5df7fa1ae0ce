import * as fc from "fast-check";
import type { World } from "../plugin/world.ts";
import { FAULTS, type ModelRequest, type Override } from "../support/api/index.ts";

export type Fault = "limit" | "dead login" | "throttle" | "529" | "cut stream" | "cancel" | "kill";

export interface Step {
  usesTool: boolean;
  fault: Fault | undefined;
  /** Whether the fault waits for the request that carries the tool's result. */
  isLate: boolean;
}

/** A conversation's script. About one turn in three meets a fault. */
export function script(seed: number, turns: number, faults: Fault[]): Promise<Step[]> {
  const fault = fc.oneof(
    { weight: 2, arbitrary: fc.constant(undefined) },
    { weight: 1, arbitrary: fc.constantFrom(...faults) },
  );
  return fc.sample(fc.record({ usesTool: fc.boolean(), fault, isLate: fc.boolean() }), {
    seed,
    numRuns: turns,
    unbiased: true,
  });
}

const OUT_MS = 8000;
/** An account counts as out for a while longer, since a turn that began meanwhile may still pass it over. */
const SLACK_MS = 12_000;

/** Takes accounts out for a few seconds, never more than two of the four, so that every turn has one to go to. */
export class Outages {
  readonly #world: World;
  readonly #out = new Set<string>();

  constructor(world: World) {
    this.#world = world;
  }

  /** Returns whether it did. */
  begin(name: string, kind: "limit" | "dead login"): boolean {
    if (this.#out.size >= 2 || this.#out.has(name)) return false;
    const account = this.#world.api.account(name);
    this.#out.add(name);
    if (kind === "limit") account.exhaust("five_hour", OUT_MS);
    else {
      account.fault = FAULTS.deadLogin;
      setTimeout(() => {
        account.fault = undefined;
      }, OUT_MS).unref();
      setTimeout(() => this.#signIn(name), OUT_MS + SLACK_MS / 2).unref();
    }
    setTimeout(() => this.#out.delete(name), OUT_MS + SLACK_MS).unref();
    return true;
  }

  #signIn(name: string): void {
    if (name === "claw4") this.#world.home.tokenLogin(name);
    else this.#world.home.login(name);
  }
}

/** The faults that the API itself causes. Undefined for one that could not be applied. */
export function atApi(fault: Fault, { account }: ModelRequest, outages: Outages): Override | undefined {
  if (fault === "limit" || fault === "dead login") return outages.begin(account, fault) ? {} : undefined;
  if (fault === "cut stream") return { cut: true };
  return { verdict: fault === "throttle" ? FAULTS.throttle : FAULTS.overloaded };
}
