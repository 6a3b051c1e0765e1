import { basename } from 'node:path/posix';
import type { ExamProject, ExamProjectChoice, SampleClient } from '../contract/index.ts';
import { INBOX } from '../samples/amqp10/python-inbox.ts';
import { JAVA_CLIENTS, MAVEN_VERSIONS } from '../samples/maven.ts';
import { fillGaps } from '../programs/gaps.ts';
import { type ExamEntry, labelOf, viewExam } from './catalog.ts';
import { AMQP10_WORDS } from './words/amqp10.ts';
import { fill, WORDS } from './words/index.ts';

/** Each client's files, as fenced blocks named by their paths. The first is the one that the learner edits. */
const templates = import.meta.glob<string>('./projects/*.md', { eager: true, query: '?raw', import: 'default' });

/** A client of AMQP 1.0 takes the files that it lacks from this other client of its language. */
const BASES: Partial<Record<SampleClient, SampleClient>> = { 'java-amqp10': 'java', 'python-amqp10': 'pika' };

const FENCE = /^```(\w+) (\S+)\n(.*?)^```$/gms;
/** Where a template takes the exam's block of the same file name. */
const SLOT = /^( *)\{\{exam\}\}\n/m;

function blocksOf(markdown: string): Map<string, { syntax: string; text: string }> {
  const fences = markdown.replaceAll('\r\n', '\n').matchAll(FENCE);
  return new Map(Array.from(fences, ([, syntax = '', name = '', text = '']) => [name, { syntax, text }]));
}

/** A project that builds and runs. A starter has a comment where the solution has its essential lines. */
export function examProject(entry: ExamEntry, { client, variant, language }: ExamProjectChoice): ExamProject {
  const base = BASES[client];
  const template = blocksOf([base, client].map((name) => templates[`./projects/${name}.md`] ?? '').join('\n'));
  const programs = blocksOf(entry.read(base ? 'amqp10' : 'programs'));
  const versions = { ...MAVEN_VERSIONS, ...JAVA_CLIENTS[base ? 'amqp10' : 'amqp'] };

  function linesFor(path: string, indent: string): string {
    const solution = programs.get(basename(path))?.text ?? '';
    const chosen = fillGaps(solution, variant, (goal) => labelOf(entry, language, `goal ${goal}`));
    return chosen.replace(/^(?=.)/gm, indent);
  }

  /** Takes a block out of the template, for the README. */
  function fenced(name: string): string {
    const block = template.get(name);
    template.delete(name);
    return `\`\`\`${block?.syntax ?? ''}\n${block?.text ?? ''}\`\`\``;
  }

  const [commands, calls] = [fenced('commands'), fenced('calls')];
  const files = Array.from(template, ([path, { text }]) => ({
    path,
    text: (path === 'pom.xml' ? fill(text, versions) : text.replace('{{inbox}}', INBOX)).replace(
      SLOT,
      (_, indent: string) => linesFor(path, indent),
    ),
  }));
  const main = files[0]?.path ?? '';
  const { title, brief } = viewExam(entry, language);
  const guide = fill(WORDS[language].project.readme, { id: entry.id, main, commands });
  const parts = [`# ${title}`, brief, base && AMQP10_WORDS[language].terms, guide, calls].filter(Boolean);
  return { main, files: [...files, { path: 'README.md', text: `${parts.join('\n\n')}\n` }] };
}
