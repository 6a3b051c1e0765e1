import { pathToFileURL } from 'node:url';
import type { Snippet } from '#broker/contract';
import { connectionSettings, springBuild } from '#tutorials';
import { QUEUE, quote, type Target } from './target.ts';

const MESSAGING = `package com.example.demo;

import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class Messaging {
    public static void main(String[] args) {
        SpringApplication.run(Messaging.class, args);
    }

    @Bean
    Queue hello() {
        return new Queue("${QUEUE}");
    }

    @Bean
    ApplicationRunner send(RabbitTemplate rabbit) {
        return args -> rabbit.convertAndSend("${QUEUE}", "Hello from Spring");
    }

    @RabbitListener(queues = "${QUEUE}")
    public void receive(String text) {
        System.out.println("Received: " + text);
    }
}
`;

export function springSnippet({ endpoint, tls }: Target): Snippet {
  const trust = tls
    ? `  ssl:
    bundle:
      pem:
        warren:
          truststore:
            certificate: ${quote(pathToFileURL(tls.caFile).href)}
`
    : '';
  const settings = `spring:
  rabbitmq:
    ${connectionSettings(endpoint, tls !== undefined).join('\n    ')}
${trust}`;
  const { pom, install, run } = springBuild();
  return {
    client: 'spring',
    files: [
      { name: 'src/main/resources/application.yml', language: 'yaml', code: settings },
      { name: 'src/main/java/com/example/demo/Messaging.java', language: 'java', code: MESSAGING },
      { name: pom.path, language: 'xml', code: pom.code },
    ],
    install,
    run,
  };
}
