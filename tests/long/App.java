package com.example;

import java.io.Serializable;
import java.util.Scanner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.AmqpRejectAndDontRequeueException;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;

record Order(int id, String item) implements Serializable {}

/** Supplies what the Spring lessons' snippets take for granted, and calls each method that standard input names. */
public class App {
  final Logger log = LoggerFactory.getLogger(App.class);
  @Autowired RabbitTemplate rabbitTemplate;

  void ship(String order) {
    System.out.println("ship " + order + " on " + Thread.currentThread().getName());
    if (order.contains("broken")) throw new IllegalStateException(order);
    if (order.contains("hopeless")) throw new AmqpRejectAndDontRequeueException(order);
    while (order.contains("endless")) java.util.concurrent.locks.LockSupport.park();
  }

  public static void main(String[] args) throws Exception {
    Class<?> program = Class.forName("com.example." + args[0]);
    Object app = SpringApplication.run(program, args).getBean(program);
    System.out.println("app is ready");
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
      System.out.println("result " + program.getDeclaredMethod(input.nextLine()).invoke(app));
    }
  }
}
