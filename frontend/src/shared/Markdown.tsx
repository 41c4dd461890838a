import classes from "./Markdown.module.css";

/** A researcher's text, from one of the server's `_html` fields. Nothing else may be passed as `html`. */
export function Markdown({ html, small }: { html: string; small?: boolean }) {
  // biome-ignore lint/security/noDangerouslySetInnerHtml: the server escapes all that the writer typed
  return <div className={classes.text} data-small={small} dangerouslySetInnerHTML={{ __html: html }} />;
}
