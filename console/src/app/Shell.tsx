// The frame around every page: the menu, the search box and the namespace.
import { LogOut, Search } from "lucide-react";
import { Component, type ReactNode, type SubmitEvent, useContext, useEffect, useRef } from "react";
import { navigate, usePathname } from "wouter/use-browser-location";
import { useDropToDeploy } from "../actions/deploying";
import { DEFAULT_NAMESPACE } from "../api/client";
import { useClient } from "../api/queries";
import { Select } from "../ui/layout";
import { Problem } from "../ui/states";
import { Link, useGo, useView } from "./location";
import { ALL_NAMESPACES, useNamespaces } from "./namespaces";
import { homeOf, Routed, SECTIONS, sectionOf } from "./routes";
import { Session } from "./session";
import { ThemeButton } from "./theme";

function SearchBox(): ReactNode {
  const go = useGo();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== "/" || (event.target as Element).closest("input, textarea, select, dialog")) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);
  const search = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const q = input.current?.value.trim();
    if (q) go("/search", { q });
    event.currentTarget.reset();
  };
  return (
    <search>
      <form onSubmit={search}>
        <Search />
        <input ref={input} type="search" aria-label="Search" placeholder="Any id, name or business key" />
        <kbd>/</kbd>
      </form>
    </search>
  );
}

function NamespacePicker({ home }: { home: string }): ReactNode {
  const { namespace } = useClient();
  const isAll = useView()[0].namespace === ALL_NAMESPACES;
  const options = useNamespaces().map((name): [string, string] => [name, name]);
  const change = (chosen: string): void =>
    navigate(
      `${chosen === ALL_NAMESPACES ? "/" : home}${chosen === DEFAULT_NAMESPACE ? "" : `?${new URLSearchParams({ namespace: chosen })}`}`,
    );
  return (
    <Select
      label="Namespace"
      options={[...options, [ALL_NAMESPACES, "All namespaces"]]}
      value={isAll ? ALL_NAMESPACES : namespace}
      onChange={change}
    />
  );
}

/** A page that breaks leaves the menu working. */
class Guard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? (
      <Problem error={error}>
        <p>This page cannot be shown. Check its address, or reload it.</p>
      </Problem>
    ) : (
      this.props.children
    );
  }
}

export function Shell({ banner, onSignOut }: { banner: ReactNode; onSignOut: () => void }): ReactNode {
  const pathname = usePathname();
  const { namespace } = useClient();
  const session = useContext(Session);
  const section = sectionOf(pathname);
  const main = useRef<HTMLElement>(null);
  const shown = useRef(pathname);
  useDropToDeploy();
  useEffect(() => {
    if (shown.current === pathname) return;
    shown.current = pathname;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [pathname]);
  return (
    <div className="shell">
      <nav className="menu" aria-label="Main">
        <button type="button" className="skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <div className="brand">
          <img src="/icon.svg" alt="" /> <span>Weirgate</span>
        </div>
        {SECTIONS.filter((each) => !session?.queues || homeOf(each) === "/queues").map((each) => (
          <Link
            key={each.label}
            to={homeOf(each)}
            title={each.label}
            aria-current={each === section ? "page" : undefined}
          >
            <each.Icon /> <span>{each.label}</span>
          </Link>
        ))}
      </nav>
      <header className="bar">
        {session?.queues ? (
          <span className="limited muted">This token sees only the queues {session.queues.join(", ")}.</span>
        ) : (
          <SearchBox />
        )}
        <NamespacePicker home={section ? homeOf(section) : "/"} />
        <ThemeButton />
        {session?.sign_in_required && (
          <>
            <span className="muted line" title={`Role: ${session.role}`}>
              {session.name}
            </span>
            <button type="button" className="icon" aria-label="Sign out" title="Sign out" onClick={onSignOut}>
              <LogOut />
            </button>
          </>
        )}
        {banner}
      </header>
      <main ref={main} tabIndex={-1}>
        <Guard key={`${namespace} ${pathname}`}>
          <Routed pathname={session?.queues && pathname === "/" ? "/queues" : pathname} />
        </Guard>
      </main>
    </div>
  );
}
