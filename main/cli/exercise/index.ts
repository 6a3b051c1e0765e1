import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Language } from '#tutorials/contract';
import { SAMPLE_CLIENTS, type SampleClient } from '../../../tutorials/contract/samples.ts';

export interface StartOptions {
  client: SampleClient;
  solution?: boolean;
  language: Language;
}

export interface CheckOptions {
  json?: boolean;
  patience?: number;
  dataDir?: string;
  language: Language;
}

const EXAMPLES = `
Examples:
  warren exercise start safe-worker my-worker --client pika
  cd my-worker && warren exercise check safe-worker
  warren exercise check safe-worker -- go run .     any program that reads AMQP_URL`;

function languageOption(): Option {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  const locale = [LC_ALL, LC_MESSAGES, LANG].find(Boolean) ?? Intl.DateTimeFormat().resolvedOptions().locale;
  return new Option('--language <language>', 'the language of briefs and verdicts')
    .choices(['en', 'zh-CN'])
    .default(locale.startsWith('zh') ? 'zh-CN' : 'en', "the system's");
}

function parsePatience(text: string): number {
  const seconds = Number(text);
  if (seconds >= 1 && seconds <= 600) return seconds;
  throw new InvalidArgumentError('It must be a number of seconds from 1 to 600.');
}

export function registerExercise(program: Command): void {
  const exercise = program
    .command('exercise')
    .description('take an exam with a program in any language')
    .addHelpText('after', EXAMPLES);

  exercise
    .command('list')
    .description('list the exams')
    .option('--json', 'print JSON')
    .addOption(languageOption())
    .action(async (options: Pick<CheckOptions, 'json' | 'language'>) => (await import('./list.ts')).list(options));

  exercise
    .command('start')
    .description('write a project with the essential lines left to write; it never overwrites a file')
    .argument('<id>', 'the exam')
    .argument('<dir>', 'the folder to write it in')
    .addOption(new Option('--client <client>', 'the client library').choices(SAMPLE_CLIENTS).makeOptionMandatory())
    .option('--solution', 'write those lines too')
    .addOption(languageOption())
    .action(async (id: string, dir: string, options: StartOptions) =>
      (await import('./start.ts')).start(id, dir, options),
    );

  exercise
    .command('check')
    .description('run a program against the judge, and exit with 0 if it passes or 1 if not')
    .usage('[options] <id> [-- command...]')
    .argument('<id>', 'the exam')
    .argument('[command...]', 'what to run, if not the project in this folder')
    .option('--json', 'print the verdict as JSON')
    .option('--patience <seconds>', 'how long the program may make no progress (default: 8)', parsePatience)
    .option('--data-dir <dir>', 'the data directory of the Warren to use, if not the default one')
    .addOption(languageOption())
    .action(async (id: string, words: string[], _: unknown, command: Command) => {
      await (await import('./check.ts')).check(id, words, command.optsWithGlobals<CheckOptions>());
    });
}
