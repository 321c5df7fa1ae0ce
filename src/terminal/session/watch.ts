import { type JsonObject, parseObject } from "../../../schemas/json.ts";
import type { Ask, HookAnswer } from "../ask.ts";
import { gatherRecent } from "../gather.ts";
import { Hooks } from "./hooks.ts";
import type { Leg } from "./leg.ts";
import { watchRefusals } from "./mod.ts";
import { StatusFeed } from "./status.ts";
import { askWhyStalled, moveIfAtRest, onFailure, onFullWindow } from "./steer.ts";

const PRESENCE_MS = 500;
/** After the launch has had the machine to itself. */
const GATHER_AFTER_MS = 2000;

/** Wires up all that reacts to one `claude`. None of it can fail in a way that the session would feel. */
export function watchLeg(leg: Leg, ownStatusLine: JsonObject | undefined) {
  const { picker, world, folder } = leg.session;
  const [hooks, status] = [new Hooks(leg), new StatusFeed(leg, ownStatusLine)];
  const quietly = (work: () => Promise<unknown>) => () => void work().catch(() => {});
  leg.on("failure", (failure) => quietly(() => (failure.kind === "other" ? hooks.retry() : onFailure(leg, failure)))());
  const stopWatching = watchRefusals(folder, world.now, (readings) => quietly(() => onFullWindow(leg, readings))());

  let isToContinue = leg.phase.kind === "occupied";
  // With `disableAllHooks` or `--safe-mode` no hook ever calls, and this is all that there is to go by.
  const unheard = setInterval(
    quietly(async () => {
      const presence = await leg.presence();
      leg.adopt(presence?.sessionId ?? "");
      await leg.catchUp();
      if (!isToContinue || !presence?.waiting || leg.hasServed || leg.phase.kind !== "occupied") return;
      isToContinue = false;
      await askWhyStalled(leg);
    }),
    PRESENCE_MS,
  );
  const idle = setInterval(
    quietly(() => {
      picker.reload();
      return moveIfAtRest(leg, true);
    }),
    Math.min(picker.settings.idleMoveMs, 2 ** 31 - 1),
  );
  const gather = setTimeout(
    quietly(() => gatherRecent(leg.session, picker.siblingsOf(leg.account), leg.account)),
    GATHER_AFTER_MS,
  );

  return {
    async answer({ kind, input }: Extract<Ask, { input: string }>): Promise<HookAnswer> {
      const record = parseObject(input);
      if (!record || !(await leg.observe(record))) return {};
      if (kind === "status-line") return status.answer(record);
      clearInterval(unheard);
      idle.refresh();
      return hooks.answer(record);
    },
    stop() {
      stopWatching();
      [unheard, idle, gather].forEach(clearTimeout);
    },
  };
}
