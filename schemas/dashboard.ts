// What the dashboard's server and its page say to each other. Times are epoch milliseconds.
import type { KeyRow } from "./output/keys.ts";
import type { AccountReport, CapacityReport } from "./output/overview.ts";
import type { Alert, UsageReport, WindowUsage } from "./output/usage.ts";

export interface SessionView {
  id: string;
  /** Only a terminal session can be asked to switch. */
  origin: "terminal" | "gateway";
  title: string;
  detail: string;
}

export interface AccountView extends AccountReport {
  windows: WindowUsage[];
  /** Its part of the pool's usable capacity. Absent outside the pool, and where another folder stands for its seat. */
  usable?: number;
  pollProblem?: string;
  sessions: SessionView[];
  /** Sessions beyond those listed. */
  moreSessions: number;
}

export interface PoolView {
  name: string;
  strategy: string;
  capacity: CapacityReport;
  outlook: UsageReport["pool"];
  next: { account?: string; model?: string; reason: string };
  /** The soonest first. `gain` is the fraction of its window that comes back. */
  resets: { account: string; window: string; at: number; gain?: number }[];
}

interface MoveView {
  at: number;
  title: string;
  from: string;
  to: string;
  reason: string;
}

export interface SignInView {
  account: string;
  state: "waiting" | "running" | "done" | "failed" | "cancelled";
  message?: string;
  url?: string;
  endsAt?: number;
}

export interface Snapshot {
  at: number;
  accounts: AccountView[];
  pool?: PoolView;
  alerts: Alert[];
  /** What is wrong with the config. */
  problems: string[];
  moves: MoveView[];
  keys: KeyRow[];
  signIns: SignInView[];
  /** A reading older than this is shown as stale. */
  staleMs: number;
}

/** The fraction of one window that each account had used, at even steps. null where nothing is known. */
export interface History {
  window: string;
  times: number[];
  used: Record<string, (number | null)[]>;
}

export type Action =
  | { kind: "refresh" }
  | { kind: "add"; label: string }
  | { kind: "enable" | "disable"; account: string }
  | { kind: "switch"; session: string; account: string; now: boolean }
  | { kind: "sign-in"; accounts: string[] }
  | { kind: "paste-code"; code: string }
  | { kind: "skip-sign-in" }
  | { kind: "cancel-sign-ins" };
