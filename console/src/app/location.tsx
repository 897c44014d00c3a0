// The address bar holds every choice of a view, so that any view is a bookmark.
import { type ComponentProps, type MouseEvent, type ReactNode, useContext } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";
import { DEFAULT_NAMESPACE } from "../api/client";
import { Namespace } from "../api/queries";

export type Choices = Record<string, string | number | null | undefined>;
export type View = Record<string, string | undefined>;

/** A tag for paths, which keeps each name one segment. */
export function path(fixed: TemplateStringsArray, ...names: (string | number)[]): string {
  return String.raw(fixed, ...names.map((name) => encodeURIComponent(name)));
}

function address(to: string, choices: Choices): string {
  const given = Object.entries(choices).filter(([, value]) => value !== undefined && value !== null);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `${to}?${query}` : to;
}

function useAddress(): (to: string, choices?: Choices) => string {
  const namespace = useContext(Namespace);
  return (to, choices) => address(to, { namespace: namespace === DEFAULT_NAMESPACE ? null : namespace, ...choices });
}

export function useGo(): (to: string, choices?: Choices, options?: { replace?: boolean }) => void {
  const addressOf = useAddress();
  return (to, choices, options) => navigate(addressOf(to, choices), options);
}

/** A change of any other choice goes back to the first page of the list. */
export function useView(): [View, (changes: Choices, options?: { replace?: boolean }) => void] {
  const view: View = Object.fromEntries(new URLSearchParams(useSearch()));
  return [
    view,
    (changes, options) => navigate(address(location.pathname, { ...view, cursor: null, ...changes }), options),
  ];
}

export function pick(view: View, names: readonly string[]): View {
  return Object.fromEntries(Object.entries(view).filter(([name]) => names.includes(name)));
}

interface LinkProps extends ComponentProps<"a"> {
  to: string;
  choices?: Choices;
}

export function Link({ to, choices, ...rest }: LinkProps): ReactNode {
  const href = useAddress()(to, choices);
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  };
  return <a href={href} onClick={follow} {...rest} />;
}

/** The page of a thing, by the words that the audit trail and the doctor use for it. */
export function pageOf(kind: string, name: string): { to: string; choices?: Choices } | undefined {
  const withOwnPage = new Map([
    ["queue", "queues"],
    ["job", "jobs"],
    ["process", "processes"],
    ["instance", "instances"],
    ["fault", "faults"],
    ["recovery", "recoveries"],
    ["subscription", "subscriptions"],
  ]);
  const listedOn = new Map([
    ["schedule", "/calendar"],
    ["blackout", "/calendar"],
    ["alert", "/alerts"],
    ["channel", "/alerts"],
    ["policy", "/policies"],
    ["search", "/searches"],
    ["node", "/nodes"],
    ["token", "/tokens"],
  ]);
  // The doctor calls a recovery by its name, and its page goes by its id.
  if (kind === "recovery" && !/^\d+$/.test(name)) return { to: "/recoveries" };
  const to = withOwnPage.has(kind) ? path`/${withOwnPage.get(kind) ?? ""}/${name}` : listedOn.get(kind);
  return to ? { to } : undefined;
}

export function Thing({
  kind,
  name,
  children,
}: {
  kind: string;
  name?: string | null;
  children?: ReactNode;
}): ReactNode {
  if (name === undefined || name === null) return null;
  const page = pageOf(kind, name);
  return page ? <Link {...page}>{children ?? name}</Link> : (children ?? name);
}
