import { ModalsProvider } from "@mantine/modals";
import { lazy } from "react";
import { Route, Routes } from "react-router";
import { Empty } from "../shared/states";
import { EnterPage, SetupPage } from "./account/LinkPages";
import { DatasetPage } from "./datasets/DatasetPage";
import { DatasetsPage } from "./datasets/DatasetsPage";
import { DesignTab } from "./design/DesignTab";
import { AddItems } from "./launch/AddItems";
import { LaunchPage } from "./launch/LaunchPage";
import { MarketPage } from "./markets/MarketPage";
import { MarketsTab } from "./markets/MarketsTab";
import { ModelPage } from "./models/ModelPage";
import { ModelsPage } from "./models/ModelsPage";
import { PaymentsTab } from "./payments/PaymentsTab";
import { MonitorTab } from "./people/MonitorTab";
import { PeopleTab } from "./people/PeopleTab";
import { ExportTab } from "./results/ExportTab";
import { ReportTab } from "./results/ReportTab";
import { Shell } from "./Shell";
import { StudiesPage } from "./studies/StudiesPage";
import { StudyPage } from "./studies/StudyPage";
import { TeamPage } from "./team/TeamPage";

const LabRoutes = lazy(() => import("../lab/routes"));

export default function AdminRoutes() {
  return (
    <ModalsProvider>
      <Routes>
        <Route path="setup" element={<SetupPage />} />
        <Route path="enter" element={<EnterPage />} />
        <Route element={<Shell />}>
          <Route index element={<StudiesPage />} />
          <Route path="studies/new" element={<LaunchPage />} />
          <Route path="studies/:id" element={<StudyPage />}>
            <Route index element={<MarketsTab />} />
            <Route path="items" element={<AddItems />} />
            <Route path="people" element={<PeopleTab />} />
            <Route path="monitor" element={<MonitorTab />} />
            <Route path="design" element={<DesignTab />} />
            <Route path="report" element={<ReportTab />} />
            <Route path="payments" element={<PaymentsTab />} />
            <Route path="export" element={<ExportTab />} />
          </Route>
          <Route path="markets/:id" element={<MarketPage />} />
          <Route path="datasets" element={<DatasetsPage />} />
          <Route path="datasets/:id" element={<DatasetPage />} />
          <Route path="models" element={<ModelsPage />} />
          <Route path="models/:id" element={<ModelPage />} />
          <Route path="lab/*" element={<LabRoutes />} />
          <Route path="team" element={<TeamPage />} />
          <Route path="*" element={<Empty title="There is no such page">Choose one from the menu.</Empty>} />
        </Route>
      </Routes>
    </ModalsProvider>
  );
}
