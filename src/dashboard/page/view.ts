import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { AccountView, Action, Snapshot } from "../../../schemas/dashboard.ts";

export interface View extends Snapshot {
  now: number;
  /** Shows its own outcome, and never rejects. */
  act: (action: Action) => Promise<void>;
}

export const ViewContext = createContext<View | undefined>(undefined);

export const useView = () => useContext(ViewContext) as View;

const HUES = 8;

export const hueOf = (accounts: readonly AccountView[], id: string) => {
  const index = accounts.findIndex((account) => account.id === id);
  return index < 0 ? "var(--muted)" : `var(--hue-${index % HUES})`;
};

export const nameOf = ({ id, label }: AccountView) => label || id;

export const canSignIn = ({ login }: AccountView) => login.kind === "native" || login.kind === "folder";

export const needsSignIn = ({ id, login }: AccountView, alerts: Snapshot["alerts"]) =>
  !["verified", "unverified"].includes(login.state) ||
  alerts.some(({ kind, account }) => kind === "login-lapsing" && account === id);
