export type Argv = readonly [string, ...string[]];

/** A command of ours that starts at login. */
export interface Service {
  /** Unique to the command and the OpenClaw profile. Letters, digits and - only. */
  name: string;
  kind: "daemon" | "widget";
  /** Node, our script, and its arguments. */
  argv: readonly [node: string, script: string, ...args: string[]];
  env: Record<string, string>;
}

interface Machine {
  home: string;
  stateDir: string;
  env: NodeJS.ProcessEnv;
  uid: number;
}

/** How one system starts a service at login. Pure: the caller writes the files and runs the commands. */
export interface Autostart {
  /** The first is the one whose presence means installed. */
  files: readonly [ServiceFile, ...ServiceFile[]];
  start: Argv[];
  /** These fail when there is nothing to stop. */
  stop: Argv[];
  /** Run once the files are gone. */
  forget?: Argv[];
}

export interface ServiceFile {
  path: string;
  text: string;
  encoding?: "utf16le";
}

export type System = (service: Service, machine: Machine) => Autostart;
