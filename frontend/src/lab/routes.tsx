import { Route, Routes } from "react-router";
import { LabPage } from "./LabPage";
import { SimulationPage } from "./SimulationPage";
import { NewSimulation } from "./start/NewSimulation";

export default function LabRoutes() {
  return (
    <Routes>
      <Route index element={<LabPage />} />
      <Route path="new/:kind" element={<NewSimulation />} />
      <Route path=":id" element={<SimulationPage />} />
    </Routes>
  );
}
