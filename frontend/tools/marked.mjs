import ts from "typescript";

/** Where each marking function takes its English forms. */
const TEXT_ARGUMENTS = { t: [0], rich: [0], plural: [1, 2] };
/** Props and fields that are read or heard, whatever they hold. */
const SHOWN = /^(aria-(label|valuetext)|alt|label|title|placeholder|description|caption|message|\w+Label)$/;
/** Two words, a capitalised one, or a word beside a value: none of them is a key, a class or an address. */
const PROSE =
  /\b[A-Za-z’]{2,}[,.]? [A-Za-z’]{2,}\b|^([A-Z][a-z]+\b|[AI] [a-z])|^(YES|NO)$|\0,? [a-z]{2,}\b|\b[A-Za-z]{2,}:? \0/;
const NOT_PROSE = /^(hybridmarket|Enter|Escape)$|var\(|#[0-9a-f]{6}|serif$/;

/** A file's messages, and its faults as sentences. */
export function readSource(file, text) {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const [messages, faults, marked] = [[], [], new Set()];
  function fault(node, what) {
    faults.push(`${file}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}: ${what}`);
  }
  function mark(call, places) {
    const forms = places.map((place) => call.arguments[place]);
    if (!forms.every((form) => form && ts.isStringLiteralLike(form)))
      return fault(call, "a message must be a plain string, with {parameters}");
    if (!ts.findAncestor(call, ts.isFunctionLike))
      fault(call, "outside a function, this runs before the language is known");
    for (const form of forms) marked.add(form);
    messages.push([file, forms.map(({ text }) => text)]);
    const given = call.arguments[places.at(-1) + 1];
    if (given && (!ts.isObjectLiteralExpression(given) || given.properties.some(ts.isSpreadAssignment)))
      return;
    const names = [...(given?.properties.map(({ name }) => name.text) ?? []), places.length > 1 && "count"];
    for (const [, name] of forms.at(-1).text.matchAll(/\{(\w+)\}/g))
      if (!names.includes(name)) fault(call, `{${name}} is given no value`);
  }
  function visit(node) {
    if (ts.isImportDeclaration(node) || ts.isTypeNode(node)) return;
    if (ts.isCallExpression(node) && Object.hasOwn(TEXT_ARGUMENTS, node.expression.getText()))
      mark(node, TEXT_ARGUMENTS[node.expression.getText()]);
    else if (!marked.has(node) && isUnmarked(node)) fault(node, `unmarked text: ${node.getText().trim()}`);
    ts.forEachChild(node, visit);
  }
  visit(source);
  return { messages, faults };
}

function isUnmarked(node) {
  const text = wordsOf(node)?.trim();
  if (!text || node.parent.name === node || NOT_PROSE.test(text)) return false;
  const shown = ts.isJsxText(node) || SHOWN.test(node.parent.name?.getText().replaceAll('"', "") ?? "");
  return (shown ? /\p{L}{2}/u : PROSE).test(text);
}

/** A template's values stand as \0. */
function wordsOf(node) {
  if (ts.isTemplateExpression(node))
    return [node.head, ...node.templateSpans.map(({ literal }) => literal)]
      .map(({ text }) => text)
      .join("\0");
  return ts.isJsxText(node) || ts.isStringLiteralLike(node) ? node.text : undefined;
}
