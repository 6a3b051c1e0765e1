import { pathToFileURL } from 'node:url';
import { PASSWORD_PLACEHOLDER, type Snippet } from '#broker/contract';
import { QUEUE, quote, type Target } from './target.ts';

const MESSAGING = `package com.example.demo;

import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
public class Messaging {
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
    ? `    ssl:
      bundle: warren
  ssl:
    bundle:
      pem:
        warren:
          truststore:
            certificate: ${quote(pathToFileURL(tls.caFile).href)}
`
    : '';
  const settings = `spring:
  rabbitmq:
    host: ${quote(endpoint.host)}
    port: ${tls ? endpoint.ports.amqps : endpoint.ports.amqp}
    username: ${quote(endpoint.username)}
    password: ${quote(endpoint.password ?? PASSWORD_PLACEHOLDER)}
    virtual-host: ${quote(endpoint.vhost)}
${trust}`;
  return {
    client: 'spring',
    files: [
      { name: 'src/main/resources/application.yml', language: 'yaml', code: settings },
      { name: 'src/main/java/com/example/demo/Messaging.java', language: 'java', code: MESSAGING },
    ],
    install: 'spring init --dependencies=amqp --build=maven --extract',
    run: 'mvn spring-boot:run',
  };
}
