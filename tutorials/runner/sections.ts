/** One `## id: Title` part of a lesson's Markdown, or the part under its `# Title`. */
export interface Section {
  title: string;
  body: string;
  /** Lines of the form `- kind: words` and `- kind id: words`, by what comes before the colon. */
  labels: Map<string, string>;
}

const HEADING = /^(?:# |## ([\w-]+): )(.+)$/;
const LABEL = /^- ((?:ask|hint|then)|(?:option|button|field|goal|series|todo) \S+): (.+)$/;

/** The words of a lesson, by section id. The opening section's id is empty. */
export function parseSections(markdown: string): Map<string, Section> {
  const sections = new Map<string, Section>();
  let section: Section | undefined;
  let inFence = false;
  for (const line of markdown.split(/\r?\n/)) {
    if (line.startsWith('```')) inFence = !inFence;
    const [, id = '', title] = (inFence ? null : HEADING.exec(line)) ?? [];
    const [, key, words] = (inFence ? null : LABEL.exec(line)) ?? [];
    if (title) sections.set(id, (section = { title, body: '', labels: new Map() }));
    else if (key && words) section?.labels.set(key, words);
    else if (section) section.body += `${line}\n`;
  }
  for (const each of sections.values()) each.body = each.body.trim();
  return sections;
}
