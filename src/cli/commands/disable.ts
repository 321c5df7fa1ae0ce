import { defineSwitch } from "../setup/switch.ts";

export const define = defineSwitch(false);
