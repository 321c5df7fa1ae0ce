import { useState } from "preact/hooks";

/** One of a few values, which the browser remembers. The first is the default. */
export function useSetting<const T extends string>(name: string, values: readonly [T, ...T[]]) {
  const [value, setValue] = useState<T>(() => values.find((own) => own === localStorage.getItem(name)) ?? values[0]);
  const keep = (next: T) => {
    localStorage.setItem(name, next);
    setValue(next);
  };
  return [value, keep] as const;
}
