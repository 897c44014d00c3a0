import {
  CalendarDays,
  Gauge,
  HeartPulse,
  Layers,
  type LucideIcon,
  Rss,
  ScrollText,
  Server,
  Workflow,
} from "lucide-react";
import type { ReactNode } from "react";
import { Audit } from "../pages/Audit";
import { Calendar } from "../pages/calendar/Calendar";
import { Dashboard } from "../pages/dashboard/Dashboard";
import { Alerts } from "../pages/hospital/Alerts";
import { Fault } from "../pages/hospital/Fault";
import { Faults } from "../pages/hospital/Faults";
import { Policies } from "../pages/hospital/Policies";
import { Recoveries, Recovery } from "../pages/hospital/Recoveries";
import { Searches } from "../pages/hospital/Searches";
import { Events } from "../pages/log/Events";
import { Record as RecordPage, Records } from "../pages/log/Records";
import { Subscription, Subscriptions } from "../pages/log/Subscriptions";
import { Instance } from "../pages/processes/Instance";
import { Instances } from "../pages/processes/Instances";
import { Process } from "../pages/processes/Process";
import { Processes } from "../pages/processes/Processes";
import { Job } from "../pages/queues/Job";
import { Jobs } from "../pages/queues/Jobs";
import { Queue } from "../pages/queues/Queue";
import { Queues } from "../pages/queues/Queues";
import { Search } from "../pages/Search";
import { Nodes } from "../pages/server/Nodes";
import { Settings } from "../pages/server/Settings";
import { Tokens } from "../pages/server/Tokens";
import { Page } from "../ui/layout";
import { Empty } from "../ui/states";
import { Link } from "./location";

/** By the first segment of the path. Each gets the segments after it. */
type Pages = Record<string, (name?: string, inner?: string) => ReactNode>;

export interface Section {
  label: string;
  Icon: LucideIcon;
  /** The first is where the menu leads. */
  pages: Pages;
}

export const SECTIONS: Section[] = [
  { label: "Dashboard", Icon: Gauge, pages: { "": () => <Dashboard />, search: () => <Search /> } },
  {
    label: "Queues",
    Icon: Layers,
    pages: {
      queues: (name) => (name ? <Queue name={name} /> : <Queues />),
      jobs: (id) => (id ? <Job id={id} /> : <Jobs />),
    },
  },
  {
    label: "Processes",
    Icon: Workflow,
    pages: {
      processes: (id) => (id ? <Process id={id} /> : <Processes />),
      instances: (id) => (id ? <Instance id={id} /> : <Instances />),
    },
  },
  {
    label: "Hospital",
    Icon: HeartPulse,
    pages: {
      faults: (id) => (id ? <Fault id={id} /> : <Faults />),
      recoveries: (id) => (id ? <Recovery id={id} /> : <Recoveries />),
      searches: () => <Searches />,
      policies: () => <Policies />,
      alerts: () => <Alerts />,
    },
  },
  {
    label: "Subscriptions",
    Icon: Rss,
    pages: {
      subscriptions: (name) => (name ? <Subscription name={name} /> : <Subscriptions />),
      records: (name, id) => (name && id ? <RecordPage class={name} id={id} /> : <Records />),
      events: () => <Events />,
    },
  },
  { label: "Calendar", Icon: CalendarDays, pages: { calendar: () => <Calendar /> } },
  { label: "Audit trail", Icon: ScrollText, pages: { audit: () => <Audit /> } },
  {
    label: "Server",
    Icon: Server,
    pages: { nodes: () => <Nodes />, tokens: () => <Tokens />, settings: () => <Settings /> },
  },
];

export const homeOf = ({ pages }: Section): string => `/${Object.keys(pages)[0]}`;

export function sectionOf(pathname: string): Section | undefined {
  return SECTIONS.find(({ pages }) => Object.hasOwn(pages, pathname.split("/")[1] ?? ""));
}

export function Routed({ pathname }: { pathname: string }): ReactNode {
  const [, first = "", ...names] = pathname.split("/");
  return (
    sectionOf(pathname)?.pages[first]?.(...names.map(decodeURIComponent)) ?? (
      <Page title="No such page">
        <Empty>
          Check the address, or <Link to="/">go to the dashboard</Link>.
        </Empty>
      </Page>
    )
  );
}
