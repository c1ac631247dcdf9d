import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useReducer } from "preact/hooks";

/** Observable state that outlives the components which render it. */
export class Model {
  readonly listeners = new Set<() => void>();

  protected notifyListeners(): void {
    for (const listener of this.listeners) listener();
  }
}

/** Re-renders the component whenever `model` changes. */
export function useModel(model: Model): void {
  const [, rerender] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    model.listeners.add(rerender);
    return () => void model.listeners.delete(rerender);
  }, [model]);
}

/**
 * Memoizes `children` until one of `dependencies` changes, so that an edit re-renders little except the check result.
 */
export function Memo({ dependencies, children }: { dependencies: readonly unknown[]; children: VNode }): VNode {
  return useMemo(() => children, dependencies);
}
