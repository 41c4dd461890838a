import { Route, Routes } from "react-router";
import { Logo } from "../shared/Logo";

export default function TradingRoutes() {
  return (
    <Routes>
      <Route index element={<Logo />} />
    </Routes>
  );
}
