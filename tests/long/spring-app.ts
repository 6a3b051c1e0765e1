import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { findEntry, viewOf } from '../../tutorials/runner/library.ts';
import { springBuild } from '../../tutorials/samples/maven.ts';
import { launch, runToEnd } from '../support/scratch.ts';

export const SPRING_STEPS = ['spring-template', 'spring-listeners', 'spring-failures'].flatMap(
  (id) => viewOf(findEntry(id), 'en').steps,
);

/** Returns the blocks of one language that a step shows to the learner. */
export function snippet(step: string, language: 'java' | 'properties'): string {
  const body = SPRING_STEPS.find(({ id }) => id === step)?.body ?? '';
  const blocks = [...body.matchAll(new RegExp('```' + language + '\\n(.*?)```', 'gs'))].map(([, code]) => code);
  if (blocks.length === 0) throw new Error(`the step '${step}' shows no ${language}`);
  return blocks.join('\n');
}

export const settings = (step: string) => snippet(step, 'properties').trim().split('\n');

const IMPORTS = [
  'com.rabbitmq.client.Channel',
  'jakarta.annotation.PostConstruct',
  'java.io.IOException',
  'java.util.concurrent.TimeUnit',
  'org.springframework.amqp.core.QueueBuilder',
  'org.springframework.amqp.rabbit.annotation.*',
  'org.springframework.amqp.rabbit.connection.CorrelationData',
  'org.springframework.amqp.support.AmqpHeaders',
  'org.springframework.amqp.support.converter.*',
  'org.springframework.boot.autoconfigure.EnableAutoConfiguration',
  'org.springframework.context.annotation.Bean',
  'org.springframework.messaging.handler.annotation.Header',
];
const JACKSON =
  '<dependency><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-jackson</artifactId></dependency>';

/** Builds one jar, in which each program is a class with these members. */
export async function buildApps(dir: string, programs: Record<string, string>) {
  const sources = join(dir, 'src/main/java/com/example');
  mkdirSync(sources, { recursive: true });
  writeFileSync(join(dir, 'pom.xml'), springBuild().pom.code.replace('</dependencies>', `${JACKSON}$&`));
  writeFileSync(join(sources, 'App.java'), readFileSync(new URL('App.java', import.meta.url)));
  for (const [name, members] of Object.entries(programs)) {
    // The annotation and the class are both named Queue.
    const imports = members.includes('@Queue') ? IMPORTS : [...IMPORTS, 'org.springframework.amqp.core.Queue'];
    const head = ['package com.example;', ...imports.map((each) => `import ${each};`)].join('\n');
    writeFileSync(
      join(sources, `${name}.java`),
      `${head}\n@EnableAutoConfiguration class ${name} extends App {\n${members}}\n`,
    );
  }
  const { code, output } = await runToEnd('mvn', ['--batch-mode', '--quiet', 'package'], { cwd: dir });
  expect(code, output).toBe(0);
}

export function launchApp(dir: string, url: string, name: string, properties: string[] = []) {
  const options = [`spring.rabbitmq.addresses=${url}`, ...properties].map((each) => `--${each}`);
  const program = launch('java', ['-XX:TieredStopAtLevel=1', '-jar', join(dir, 'target/app.jar'), name, ...options]);
  const prints = (text: string) => expect.poll(() => program.output, { timeout: 90_000 }).toContain(text);
  const results = () => [...program.output.matchAll(/^result (.*)$/gm)].map(([, result]) => result);
  return Object.assign(program, {
    prints,
    /** Lists the calls of `ship`. */
    shipped: () =>
      [...program.output.matchAll(/^ship (.*) on (.*)$/gm)].map(([, order, thread]) => ({ order, thread })),
    /** Calls one of the program's methods, and returns its result as text. */
    async call(method: string) {
      const before = results().length;
      program.child.stdin?.write(`${method}\n`);
      await expect.poll(() => results().length).toBe(before + 1);
      return results().at(-1);
    },
  });
}
