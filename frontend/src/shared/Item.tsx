import { Anchor, Stack } from "@mantine/core";
import type { Feature } from "../api/schema";
import { columnInWords } from "./columnNames";
import { cell } from "./format";
import classes from "./Item.module.css";
import { t } from "./language";
import { Markdown } from "./Markdown";

export function pictureUrl(id: string): string {
  return `/api/v1/pictures/${id}`;
}

type ItemProps = { picture_id: string | null; description_html: string; links: string[] };

/** What a question is about: its picture, description and links. */
export function Item({ picture_id, description_html, links }: ItemProps) {
  return (
    <div className={classes.item}>
      {picture_id && (
        <a href={pictureUrl(picture_id)} target="_blank" rel="noreferrer">
          <img src={pictureUrl(picture_id)} alt={t("What the question asks about")} />
        </a>
      )}
      {(description_html || links.length > 0) && (
        <Stack gap={6} className={classes.words}>
          {description_html && <Markdown html={description_html} small />}
          {links.map((link) => (
            <Anchor
              key={link}
              href={link}
              target="_blank"
              rel="noreferrer"
              size="sm"
              underline="always"
              truncate
            >
              {link.replace(/^https?:\/\//, "")}
            </Anchor>
          ))}
        </Stack>
      )}
    </div>
  );
}

/** An item's features under their labels. */
export function Features({ features }: { features: Feature[] }) {
  return (
    <dl className={classes.features}>
      {features.map(({ label, value }) => (
        <div key={label}>
          <dt>{columnInWords(label)}</dt>
          <dd>{value === null ? t("unknown") : cell(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
