// One of many processes that write to the same store: node writer.ts <file> <name> <count> <waitMs>
import { setTimeout as sleep } from "node:timers/promises";
import { openStore } from "../../../src/pool/store/index.ts";

const [file, name, count, waitMs] = process.argv.slice(2);
const store = openStore(file, {
  waitMs: Number(waitMs),
  onFault: (message) => /locked/.test(message) || console.error(message),
});
for (let at = 1; at <= Number(count); at += 1) {
  store.facts.record(name, [
    { kind: "success", at, model: `model-${at}` },
    { kind: "sign-in", at },
  ]);
  if (at === 1) console.log("writing");
}
while (!store.database.isWritten) await sleep(20);
