import { useContext } from "react";
import { DEFAULT_NAMESPACE } from "../api/client";
import { useGet } from "../api/queries";
import { useView } from "./location";
import { Session } from "./session";

/** Only the dashboard shows all at once. No namespace can have this name. */
export const ALL_NAMESPACES = "*";

export function useNamespaces(): string[] {
  return useGet("/namespaces", {}, { every: 10_000 }).data?.items.map(({ name }) => name) ?? [];
}

/** That of the address, or else one that the token may see. */
export function useChosenNamespace(): string {
  const [{ namespace }] = useView();
  const allowed = useContext(Session)?.namespaces;
  if (namespace && namespace !== ALL_NAMESPACES) return namespace;
  return !allowed || allowed.includes(DEFAULT_NAMESPACE) ? DEFAULT_NAMESPACE : (allowed[0] ?? DEFAULT_NAMESPACE);
}
