import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import spawn from 'cross-spawn';
import { CliError } from '../cli-error.ts';

export type CommandLine = [program: string, ...args: string[]];

const IS_WINDOWS = process.platform === 'win32';
const PYTHON = IS_WINDOWS ? 'python' : 'python3';
const VENV_PYTHON = IS_WINDOWS ? '.venv/Scripts/python.exe' : '.venv/bin/python';
/** pika 1.5 warns at every start of the connection that all its earlier versions, and all tutorials, use. */
const PYTHON_ARGS = ['-u', '-W', 'ignore:BlockingConnection is deprecated', 'main.py'];
const JAR = 'target/exam.jar';

const succeeds = (...[program, ...args]: CommandLine): boolean => spawn.sync(program, args).status === 0;

/** Fetching and building happen before the exam, so that its clock does not run for them. */
function prepare(...command: CommandLine): void {
  const [program, ...args] = command;
  const line = command.join(' ');
  console.error(`$ ${line}`);
  const { status, error } = spawn.sync(program, args, { stdio: ['ignore', 2, 2] });
  if (error) throw new CliError(`This project needs ${program}, which could not be started: ${error.message}`);
  if (status !== 0) throw new CliError(`The project could not be built, because "${line}" failed.`);
}

function nodeProject(): CommandLine {
  if (!existsSync('node_modules') && !succeeds(process.execPath, '--input-type=module', '-e', "import 'amqplib'"))
    prepare('npm', 'install', '--no-audit', '--no-fund');
  return ['npm', 'start', '--silent', '--no-update-notifier'];
}

function pythonProject(): CommandLine {
  const own = resolve(VENV_PYTHON);
  const python = existsSync(own) ? own : PYTHON;
  const required = existsSync('requirements.txt') ? readFileSync('requirements.txt', 'utf8') : '';
  const client = /rabbitmq.amqp.python.client/i.test(required) ? 'rabbitmq_amqp_python_client' : 'pika';
  if (succeeds(python, '-c', `import ${client}`)) return [python, ...PYTHON_ARGS];
  prepare(PYTHON, '-m', 'venv', '.venv');
  prepare(own, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '-r', 'requirements.txt');
  return [own, ...PYTHON_ARGS];
}

function mavenProject(): CommandLine {
  const builtMs = statSync(JAR, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = existsSync('src') ? readdirSync('src', { recursive: true, encoding: 'utf8' }) : [];
  if (['pom.xml', ...sources.map((path) => join('src', path))].some((path) => statSync(path).mtimeMs >= builtMs))
    prepare('mvn', '--batch-mode', '--quiet', 'package');
  if (!existsSync(JAR)) throw new CliError(`This project builds no ${JAR}. Name the command that runs it after --.`);
  // A program that lives for seconds starts sooner without the optimising compiler.
  return ['java', '-XX:TieredStopAtLevel=1', '-jar', JAR];
}

const PROJECTS = { 'pom.xml': mavenProject, 'main.py': pythonProject, 'package.json': nodeProject };

/** Makes the project in the current folder ready to run, and returns what runs it. */
export function projectCommand(): CommandLine {
  const [, ready] = Object.entries(PROJECTS).find(([file]) => existsSync(file)) ?? [];
  if (ready) return ready();
  throw new CliError(
    `There is no project in this folder: it has none of ${Object.keys(PROJECTS).join(', ')}.\n` +
      'Make one with "warren exercise start", or name the command to run after --.',
  );
}
