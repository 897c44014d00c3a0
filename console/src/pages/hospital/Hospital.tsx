import type { ReactNode } from "react";
import { Page, Tabs } from "../../ui/layout";

const TABS = {
  "/faults": "Faults",
  "/recoveries": "Recoveries",
  "/searches": "Saved searches",
  "/policies": "Policies",
  "/alerts": "Alerts",
};

export function Hospital({
  tab,
  actions,
  children,
}: {
  tab: keyof typeof TABS;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <Page title="Hospital" actions={actions}>
      <Tabs label="Parts of the hospital" tabs={TABS} current={tab} />
      {children}
    </Page>
  );
}
