import java.io.*;
import java.math.*;
import java.time.*;
import java.util.*;

/** Prints an order as Java serialises it, in hex. */
public class Orders {
  enum Status { PAID }

  record Item(String sku, int count) implements Serializable {}

  static class Entity implements Serializable {
    long id = 9007199254740993L;
  }

  static class Order extends Entity {
    Integer number = 42;
    String buyer = "北京 🐇";
    Status status = Status.PAID;
    Status again = Status.PAID;
    BigDecimal total = new BigDecimal("-19.90");
    float ratio = 0.3f;
    int[] counts = {1, 2};
    byte[] raw = {-1, -2};
    UUID uuid = UUID.fromString("f47ac10b-58cc-4372-a567-0e02b2c3d479");
    Date date = new Date(0);
    Instant instant = Instant.parse("2024-05-06T07:08:09.120Z");
    LocalDate day = LocalDate.of(2024, 5, 6);
    LocalDateTime local = LocalDateTime.of(2024, 5, 6, 7, 8);
    OffsetDateTime offset = OffsetDateTime.parse("2024-05-06T07:08:09.5+02:00");
    List<Item> items = new ArrayList<>(List.of(new Item("A-1", 2)));
    List<String> fixed = List.of("a", "b");
    List<String> streamed = java.util.stream.Stream.of("c").toList();
    Set<String> sorted = new TreeSet<>(Set.of("y", "x"));
    Map<String, Object> linked = new LinkedHashMap<>(Map.of("k", 1L));
    Map<Integer, String> small = Map.of(1, "one");
    Map<String, String> shared = new java.util.concurrent.ConcurrentHashMap<>(Map.of("c", "d"));
    Order self = this;
  }

  public static void main(String[] arguments) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(new Order());
    }
    System.out.print(HexFormat.of().formatHex(bytes.toByteArray()));
  }
}
