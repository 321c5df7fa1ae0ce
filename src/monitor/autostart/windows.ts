import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Fault } from "../../../schemas/fault.ts";
import { escapeMarkup } from "../notify.ts";
import type { Service, System } from "./autostart.ts";

/** A task cannot set variables, so it runs this script, which does. */
const launcherOf = ({ argv: [, script, ...args], env }: Service) =>
  `Object.assign(process.env, ${JSON.stringify(env, null, 2)});
process.argv.splice(1, Infinity, ...${JSON.stringify([script, ...args])});
await import(${JSON.stringify(pathToFileURL(script).href)});
`;

/** By default a task does not start on battery, and is ended after three days. conhost runs Node with no window. */
function taskOf({ argv: [node] }: Service, launcher: string, user: string): string {
  const args = `--headless "${node}" "${launcher}"`;
  // Windows reads what lies between two % as a variable, and a task has no way to escape one.
  const variable = /%[\w()]+%/.exec(args)?.[0];
  if (variable) {
    throw new Fault(`A path holds ${variable}, which a Windows task would take for a variable`, {
      next: "multi-clawd daemon",
    });
  }
  const who = `<UserId>${escapeMarkup(user)}</UserId>`;
  return `\ufeff<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger>${who}</LogonTrigger></Triggers>
  <Principals>
    <Principal id="User">${who}<LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <RestartOnFailure><Interval>PT1M</Interval><Count>10</Count></RestartOnFailure>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>%SystemRoot%\\System32\\conhost.exe</Command>
      <Arguments>${escapeMarkup(args)}</Arguments>
    </Exec>
  </Actions>
</Task>
`;
}

/** A logon task for this user alone, which needs no administrator. */
export const windows: System = (service, { stateDir, env }) => {
  const [task, launcher] = ["xml", "mjs"].map((type) => join(stateDir, "autostart", `${service.name}.${type}`)) as [
    string,
    string,
  ];
  const user = [env.USERDOMAIN, env.USERNAME].filter(Boolean).join("\\");
  const schtasks = (verb: string, ...args: string[]) => ["schtasks.exe", verb, "/TN", service.name, ...args] as const;
  return {
    files: [
      { path: task, text: taskOf(service, launcher, user), encoding: "utf16le" },
      { path: launcher, text: launcherOf(service) },
    ],
    start: [schtasks("/Create", "/XML", task, "/F"), schtasks("/Run")],
    stop: [schtasks("/End"), schtasks("/Delete", "/F")],
  };
};
