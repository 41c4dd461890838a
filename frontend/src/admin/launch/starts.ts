import { comparedArms } from "../design/arms";
import type { Design } from "../design/types";

const DAY_SECONDS = 86_400;

type Start = {
  title: string;
  text: string;
  /** What it changes in the defaults. */
  settings: (defaults: Design, hasBots: boolean) => Partial<Design>;
};

export const STARTS = {
  class: {
    title: "A class",
    text: "People join by QR code. Questions come one at a time, two minutes each, and known answers are revealed.",
    settings: () => ({
      duration_seconds: 120,
      items_per_round: 1,
      resolve_at_close: true,
      open_link: true,
    }),
  },
  experiment: {
    title: "An experiment",
    text: "Arms are compared over a week. People practise, give a private forecast first, and see no leaderboard.",
    settings(defaults, hasBots) {
      const shows = { ...defaults.shows, leaderboard: false };
      return {
        duration_seconds: 7 * DAY_SECONDS,
        expected_participants: 60,
        arms: comparedArms({ ...defaults, shows }, hasBots),
        shows,
        practice_market: true,
        private_forecast: true,
      };
    },
  },
  panel: {
    title: "A standing panel",
    text: "Questions keep coming, from you or a program, and stay open for two weeks. People answer privately first.",
    settings: () => ({
      duration_seconds: 14 * DAY_SECONDS,
      expected_participants: 20,
      ongoing: true,
      private_forecast: true,
    }),
  },
} satisfies Record<string, Start>;

export type StartName = keyof typeof STARTS;
