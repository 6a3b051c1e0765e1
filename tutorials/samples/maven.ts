import type { SampleFile } from '../contract/index.ts';
import { indenter, sampleFile, type Lines } from './source.ts';

/** Every Java project that Warren writes takes its versions from here. */
export const MAVEN_VERSIONS = {
  springBoot: '4.2.1',
  amqpClient: '5.39.0',
  amqp10Client: '1.4.0',
  streamClient: '1.10.0',
  slf4j: '1.7.36',
  slf4j2: '2.0.18',
  dependencyPlugin: '3.11.0',
};

const BOOT = 'org.springframework.boot';
const nest = indenter(2);

const element = (name: string, ...lines: Lines[]): Lines => [`<${name}>`, nest(lines), `</${name}>`];

function artifact(role: string, group: string, id: string, version?: string): Lines {
  const coordinates = [`<groupId>${group}</groupId>`, `<artifactId>${id}</artifactId>`];
  return element(role, coordinates, version && `<version>${version}</version>`);
}

function pom(...lines: Lines[]): SampleFile {
  return sampleFile(
    { path: 'pom.xml', language: 'xml' },
    '<project xmlns="http://maven.apache.org/POM/4.0.0">',
    nest(
      '<modelVersion>4.0.0</modelVersion>',
      '<groupId>com.example</groupId>',
      '<artifactId>warren-sample</artifactId>',
      '<version>1.0</version>',
      lines,
    ),
    '</project>',
  );
}

/** Each of RabbitMQ's Java clients, and the logger that goes with it. */
export const JAVA_CLIENTS = {
  amqp10: {
    group: 'com.rabbitmq.client',
    id: 'amqp-client',
    version: MAVEN_VERSIONS.amqp10Client,
    slf4j: MAVEN_VERSIONS.slf4j2,
  },
  amqp: { group: 'com.rabbitmq', id: 'amqp-client', version: MAVEN_VERSIONS.amqpClient, slf4j: MAVEN_VERSIONS.slf4j },
  stream: {
    group: 'com.rabbitmq',
    id: 'stream-client',
    version: MAVEN_VERSIONS.streamClient,
    slf4j: MAVEN_VERSIONS.slf4j2,
  },
};

/** Fetches a Java client into `lib`, for programs that run straight from their source. */
export function javaBuild(client: keyof typeof JAVA_CLIENTS = 'amqp'): { pom: SampleFile; install: string } {
  const { group, id, version, slf4j } = JAVA_CLIENTS[client];
  const plugin = artifact(
    'plugin',
    'org.apache.maven.plugins',
    'maven-dependency-plugin',
    MAVEN_VERSIONS.dependencyPlugin,
  );
  return {
    pom: pom(
      element(
        'dependencies',
        artifact('dependency', 'org.slf4j', 'slf4j-simple', slf4j),
        artifact('dependency', group, id, version),
      ),
      element('build', element('plugins', plugin)),
    ),
    install: 'mvn dependency:copy-dependencies -DoutputDirectory=lib',
  };
}

export function springBuild(): { pom: SampleFile; install: string; run: string } {
  return {
    pom: pom(
      artifact('parent', BOOT, 'spring-boot-starter-parent', MAVEN_VERSIONS.springBoot),
      element(
        'dependencies',
        '<!-- Before Spring Boot 4.2 this was spring-boot-starter-amqp, which now means AMQP 1.0. -->',
        artifact('dependency', BOOT, 'spring-boot-starter-rabbitmq'),
      ),
      element(
        'build',
        '<finalName>app</finalName>',
        element('plugins', artifact('plugin', BOOT, 'spring-boot-maven-plugin')),
      ),
    ),
    install: 'mvn package',
    run: 'java -jar target/app.jar',
  };
}
