// Uses each feature of RabbitMQ's stream client for Java, and prints a line for what came of it.
import com.rabbitmq.stream.*;
import com.rabbitmq.stream.compression.Compression;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.BooleanSupplier;

public class Features {
    static Environment environment;

    static void await(BooleanSupplier isDone) throws Exception {
        for (int tries = 0; !isDone.getAsBoolean(); tries++) {
            if (tries == 6000) throw new TimeoutException();
            Thread.sleep(10);
        }
    }

    static String create(String stream) {
        environment.streamCreator().stream(stream).maxAge(Duration.ofDays(1)).create();
        return stream;
    }

    static void send(Producer producer, int from, int count) throws Exception {
        CountDownLatch confirms = new CountDownLatch(count);
        for (int n = from; n < from + count; n++) {
            MessageBuilder message = producer.messageBuilder().publishingId(n).addData(("" + n).getBytes());
            message.applicationProperties().entry("key", "k" + n % 5);
            producer.send(message.build(), status -> { if (status.isConfirmed()) confirms.countDown(); });
        }
        await(() -> confirms.getCount() == 0);
    }

    static int numberOf(Message message) {
        return Integer.parseInt(new String(message.getBodyAsBinary()));
    }

    static ConsumerBuilder into(List<Integer> numbers) {
        return environment.consumerBuilder().offset(OffsetSpecification.first())
            .messageHandler((context, message) -> numbers.add(numberOf(message)));
    }

    static List<Integer> list() {
        return Collections.synchronizedList(new ArrayList<>());
    }

    static String outline(List<Integer> numbers, int count) throws Exception {
        await(() -> numbers.size() >= count);
        List<Integer> sorted = new ArrayList<>(new TreeSet<>(numbers));
        return numbers.size() + (sorted.equals(numbers) ? " in order " : " mixed ") + sorted.get(0) + ".." + sorted.get(sorted.size() - 1);
    }

    static String read(String stream, OffsetSpecification from, int count) throws Exception {
        List<Integer> numbers = list();
        try (Consumer consumer = into(numbers).stream(stream).offset(from).build()) {
            return outline(numbers, count);
        }
    }

    static String keyOf(Message message) {
        return (String) message.getApplicationProperties().get("key");
    }

    public static void main(String[] args) throws Exception {
        // The client's threads would keep a failed program alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        environment = Environment.builder().host("127.0.0.1").port(Integer.parseInt(args[0]))
            .recoveryBackOffDelayPolicy(BackOffDelayPolicy.fixed(Duration.ofMillis(300)))
            .topologyUpdateBackOffDelayPolicy(BackOffDelayPolicy.fixed(Duration.ofMillis(300))).build();

        send(environment.producerBuilder().stream(create("plain")).build(), 0, 20000);
        System.out.println("> first: " + read("plain", OffsetSpecification.first(), 20000));
        System.out.println("> offset: " + read("plain", OffsetSpecification.offset(19950), 50));
        System.out.println("> stats: " + environment.queryStreamStats("plain").firstOffset() + " " + environment.streamExists("none"));

        for (Compression compression : Compression.values()) {
            String stream = create("batches-" + compression);
            send(environment.producerBuilder().stream(stream).subEntrySize(10).compression(compression).build(), 0, 5000);
            System.out.println("> " + compression + ": " + read(stream, OffsetSpecification.offset(5), 4995));
        }

        Producer named = environment.producerBuilder().stream(create("named")).name("app").build();
        for (int from : new int[] {0, 50}) {
            send(named, from, 100);
            System.out.println("> last id: " + named.getLastPublishingId());
        }
        System.out.println("> deduplicated: " + read("named", OffsetSpecification.first(), 150));

        Producer filtering = environment.producerBuilder().stream(create("filtered")).filterValue(Features::keyOf).build();
        for (int n = 0; n < 20; n++) send(filtering, n, 1);
        List<Integer> filtered = list();
        into(filtered).stream("filtered").filter().values("k2").postFilter(message -> keyOf(message).equals("k2")).builder().build();
        System.out.println("> filtered: " + outline(filtered, 4));

        Producer producer = environment.producerBuilder().stream(create("single")).build();
        List<Integer> one = list(), two = list();
        Consumer active = into(one).stream("single").name("app").singleActiveConsumer().build();
        into(two).stream("single").name("app").singleActiveConsumer().build();
        send(producer, 0, 10);
        System.out.println("> active: " + outline(one, 10) + ", waiting: " + two.size());
        active.close();
        send(producer, 10, 10);
        System.out.println("> successor: " + outline(two, 10));

        environment.streamCreator().name("super").superStream().partitions(3).creator().create();
        List<Integer> shared = list();
        for (int n = 0; n < 2; n++) into(shared).superStream("super").name("app").singleActiveConsumer().build();
        // A partition that changed hands with messages under way would give some twice.
        Thread.sleep(3000);
        send(environment.producerBuilder().superStream("super").routing(message -> "" + numberOf(message)).producerBuilder().build(), 0, 300);
        await(() -> shared.size() >= 300);
        System.out.println("> super stream: " + shared.size() + " " + new HashSet<>(shared).size());

        Producer surviving = environment.producerBuilder().stream(create("recovery")).name("app").confirmTimeout(Duration.ZERO).build();
        List<Integer> recovered = list();
        into(recovered).stream("recovery").build();
        send(surviving, 0, 100);
        await(() -> recovered.size() == 100);
        System.out.println("Ready for a restart");
        System.in.read();
        for (boolean isSent = false; !isSent; Thread.sleep(100)) {
            CompletableFuture<Boolean> confirmed = new CompletableFuture<>();
            surviving.send(surviving.messageBuilder().publishingId(100).addData("100".getBytes()).build(), status -> confirmed.complete(status.isConfirmed()));
            isSent = confirmed.get();
        }
        await(() -> recovered.contains(100));
        System.out.println("> after a kill: " + read("recovery", OffsetSpecification.first(), 101));
        environment.deleteSuperStream("super");
        environment.close();
    }
}
