import type { ReactNode } from "react";
import { PauseButton } from "../../actions/pauses";
import { useClient } from "../../api/queries";
import { useView } from "../../app/location";
import { ALL_NAMESPACES, useNamespaces } from "../../app/namespaces";
import { Page } from "../../ui/layout";
import { Activity } from "../Activity";
import {
  ComingBlackouts,
  FaultCategories,
  FiringAlerts,
  KeySettings,
  RunningRecoveries,
  TopFaults,
  Workers,
} from "./cards";
import { Findings } from "./Findings";
import { Spread } from "./spread";

export function Dashboard(): ReactNode {
  const { namespace } = useClient();
  const isAll = useView()[0].namespace === ALL_NAMESPACES;
  const all = useNamespaces();
  const namespaces = isAll ? all : [namespace];
  return (
    <Page title="Dashboard" actions={<PauseButton scope={isAll ? "everything" : "namespace"} name={namespace} />}>
      <Spread value={namespaces}>
        <Findings />
        <Activity namespaces={namespaces} />
        <div className="halves">
          <TopFaults />
          <FaultCategories />
          <Workers />
          <RunningRecoveries />
          <FiringAlerts />
          <ComingBlackouts />
        </div>
        <KeySettings />
      </Spread>
    </Page>
  );
}
