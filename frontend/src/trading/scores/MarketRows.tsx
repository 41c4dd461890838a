import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { pictureUrl } from "../../shared/Item";
import { t } from "../../shared/language";
import { pageOf, useProfile } from "../session";
import { Section } from "../shell/Page";
import classes from "./scores.module.css";

const AT_A_TIME = 50;

type Row = {
  market_id: string;
  question: string;
  picture_id?: string | null;
  stage: ReactNode;
  facts: (string | false)[];
  figure: string;
};

/** Markets as lines that lead to their pages, each with one figure on the right. */
export function MarketRows({ title, rows }: { title: string; rows: Row[] }) {
  const { id } = useProfile();
  const [shown, setShown] = useState(AT_A_TIME);
  if (!rows.length) return null;
  return (
    <Section title={title}>
      <ul className={classes.rows}>
        {rows.slice(0, shown).map(({ market_id, question, picture_id, stage, facts, figure }) => (
          <li key={market_id}>
            {picture_id && <img src={pictureUrl(picture_id)} alt="" loading="lazy" />}
            <div>
              <Link to={pageOf(id, `markets/${market_id}`)}>{question}</Link>
              <div className={classes.facts}>
                {stage}
                {facts.map((fact) => fact && <span key={fact}>{fact}</span>)}
              </div>
            </div>
            <b>{figure}</b>
          </li>
        ))}
      </ul>
      {rows.length > shown && (
        <Button variant="default" mx="auto" onClick={() => setShown(shown + AT_A_TIME)}>
          {t("Show more")}
        </Button>
      )}
    </Section>
  );
}
