import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;

/** The steps of amqplib.js with RabbitMQ's Java client. */
public class Ordinary {
  static final AMQP.BasicProperties OPTIONS = new AMQP.BasicProperties.Builder()
      .deliveryMode(2)
      .contentType("application/json")
      .headers(Map.of("tenant", "acme", "attempt", 1, "v", "2"))
      .build();
  static Connection receiving;
  static Channel publisher;

  interface Work {
    void run() throws Exception;
  }

  static long cpuMs() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
  }

  static void timed(Work work) throws Exception {
    long cpuBefore = cpuMs();
    long startedAt = System.nanoTime();
    work.run();
    System.out.println((System.nanoTime() - startedAt) / 1e6 + " " + (cpuMs() - cpuBefore));
  }

  static String opening(long id) {
    return "{\"id\":" + id + ",";
  }

  static void send(String queue, int id, int size) throws Exception {
    publisher.basicPublish("", queue, OPTIONS, (opening(id) + "\"note\":\"" + "x".repeat(size - 20) + "\"}").getBytes());
  }

  static void pass(String queue, int prefetch, IntUnaryOperator sizeOf) throws Exception {
    publisher.queueDeclare(queue, true, false, false, null);
    Channel consumer = receiving.createChannel();
    consumer.basicQos(prefetch);
    CountDownLatch left = new CountDownLatch(3000);
    consumer.basicConsume(queue, false, (tag, delivery) -> {
      if (!new String(delivery.getBody()).startsWith(opening(3000 - left.getCount()))) System.exit(1);
      consumer.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
      left.countDown();
    }, tag -> {});
    timed(() -> {
      for (int id = 0; id < 3000; id++) send(queue, id, sizeOf.applyAsInt(id));
      publisher.waitForConfirmsOrDie();
      left.await();
    });
    consumer.close();
  }

  public static void main(String[] args) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost("127.0.0.1");
    factory.setPort(Integer.parseInt(args[0]));
    try (Connection sending = factory.newConnection(); Connection other = factory.newConnection()) {
      receiving = other;
      publisher = sending.createChannel();
      publisher.confirmSelect();
      pass("first", 50, id -> 500);
      pass("next", 50, id -> 500);
      pass("single", 1, id -> 500);
      pass("mixed", 50, id -> id % 100 == 0 ? 150_000 : id % 10 == 0 ? 8000 : 40 + id % 7 * 200);
      timed(() -> {
        for (int n = 0; n < 200; n++) {
          publisher.queueDeclare("queue." + n, true, false, false, null);
          publisher.queueBind("queue." + n, "amq.topic", "order." + n + ".*");
        }
      });
      publisher.queueDeclare("quorum", true, false, false, Map.of("x-queue-type", "quorum"));
      timed(() -> {
        for (int id = 0; id < 500; id++) {
          send("quorum", id, 500);
          publisher.waitForConfirmsOrDie();
        }
      });
    }
  }
}
