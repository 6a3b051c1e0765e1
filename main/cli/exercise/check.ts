import { attemptOptionsSchema, type ExamVerdict, type Language } from '#tutorials/contract';
import { fill, WORDS } from '../../../tutorials/exercises/index.ts';
import { CliError } from '../cli-error.ts';
import { printable, printableJson } from '../printable.ts';
import { examNamed } from './exam-named.ts';
import type { CheckOptions } from './index.ts';
import { sit, type Sitting } from './judges.ts';
import { Program } from './program.ts';
import { type CommandLine, projectCommand } from './project-command.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'];

/** Keeps what is running equal to what the judge asks for, until there is a verdict. Nothing outlives it. */
async function drive(sitting: Sitting, command: CommandLine): Promise<ExamVerdict> {
  const programs = new Map<number, Program>();
  const reports: Promise<void>[] = [];
  let giveUp!: (error: unknown) => void;
  const trouble = new Promise<never>((_, reject) => (giveUp = reject));
  const killAll = (): void => programs.forEach((program) => program.kill());
  process.on('exit', killAll);
  for (const signal of SIGNALS) process.on(signal, () => giveUp(new CliError('The exam was interrupted.')));
  try {
    for (let attempt = sitting.first; ; attempt = await Promise.race([sitting.next(attempt), trouble])) {
      const { runs, verdict } = attempt;
      if (verdict) return verdict;
      for (const [number, program] of programs) if (!runs.some((run) => run.number === number)) program.kill();
      for (const run of runs.filter(({ number }) => !programs.has(number))) {
        const program = new Program(command, run);
        programs.set(run.number, program);
        reports.push(program.ended.then((end) => sitting.report(run.number, end)).catch(giveUp));
      }
    }
  } finally {
    killAll();
    await Promise.all(reports);
  }
}

function linesOf({ passed, story, steps, notes, advice, lesson }: ExamVerdict, language: Language): string[] {
  const words = WORDS[language].project;
  if (passed) return [fill(words.passed, { story })];
  const numbered = steps.map((step, index) => `${String(index + 1).padStart(4)}. ${step}`);
  const paragraphs = [[fill(words.failed, { story })], numbered, notes, [advice ?? '', fill(words.lesson, lesson)]];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
}

async function takeExam(id: string, [program, ...args]: string[], options: CheckOptions): Promise<void> {
  const { language, patience, dataDir, json } = options;
  examNamed(id);
  const command: CommandLine = program ? [program, ...args] : projectCommand();
  const sitting = await sit(id, attemptOptionsSchema.parse({ language, patienceSeconds: patience }), dataDir);
  const { first, studioUrl } = sitting;
  if (studioUrl) console.error(fill(WORDS[language].project.watch, { vhost: first.vhost, url: studioUrl }));
  let verdict: ExamVerdict | undefined;
  try {
    verdict = await drive(sitting, command);
  } finally {
    await sitting.leave(verdict !== undefined);
  }
  if (verdict.passed) process.exitCode = 0;
  console.log(json ? printableJson({ exam: id, ...verdict }) : linesOf(verdict, language).map(printable).join('\n'));
}

export async function check(id: string, words: string[], options: CheckOptions): Promise<void> {
  // However it ends, only a pass exits with 0.
  process.exitCode = 1;
  process.stderr.on('error', () => process.exit());
  try {
    await takeExam(id, words, options);
  } catch (cause) {
    if (!(cause instanceof CliError)) throw cause;
    if (options.json) console.log(printableJson({ exam: id, passed: false, error: cause.message }));
    throw new CliError(cause.message, 1, { cause });
  }
}
