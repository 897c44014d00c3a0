import { createContext, useContext } from "react";
import type { Schema } from "../api/types";

export const Session = createContext<Schema["Session"] | undefined>(undefined);

/** It only spares people buttons that would be refused. The server decides. */
export function useMay(needs: "operator" | "admin"): boolean {
  const role = useContext(Session)?.role;
  return role === "admin" || role === needs;
}
