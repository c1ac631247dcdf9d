import type { VNode } from "preact";
import { isProvisional } from "../../src/curation/patch/submission.ts";
import type { Suggestion } from "../../src/curation/review/entity-search.ts";
import { fetchJson } from "../shell/api.ts";
import { Combobox, type ComboboxProps } from "../shell/combobox.tsx";

interface EntityComboboxProps extends Omit<ComboboxProps, "fetchOptions" | "emptyMessage"> {
  readonly type: "class" | "role";
}

/** An autocomplete field over the ontology, in which only existing entities can be selected. */
export function EntityCombobox({ type, ...props }: EntityComboboxProps): VNode {
  const fetchOptions: ComboboxProps["fetchOptions"] = async (query) =>
    (await fetchJson<Suggestion[]>("search", { q: query, type })).map((suggestion) => ({
      ...suggestion,
      displayId: isProvisional(suggestion.id) ? "new term" : undefined,
    }));
  return <Combobox {...props} fetchOptions={fetchOptions} emptyMessage="Nothing in the ontology has that name." />;
}
