import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Date;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.configuration.YamlParserUtils;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** Answers for the one-line documents on standard input, as snakeyaml or as flink-standard. */
final class Probe {
  private Probe() {}

  private static String describe(Object value) {
    if (value == null) {
      return "null";
    } else if (value instanceof String || value instanceof byte[]) {
      return "str";
    } else if (value instanceof Boolean) {
      return "bool " + value;
    } else if (value instanceof Integer || value instanceof Long || value instanceof BigInteger) {
      return "int " + value;
    } else if (value instanceof Double) {
      return "float " + value;
    }
    return value instanceof Date ? "timestamp" : value.getClass().getName();
  }

  private static String answer(Function<String, Map<?, ?>> load, String document) {
    try {
      return describe(load.apply(document + "\n").get("k"));
    } catch (RuntimeException refusal) {
      return "error";
    }
  }

  public static void main(String[] arguments) {
    Function<String, Map<?, ?>> load =
        arguments[0].equals("snakeyaml")
            ? document -> new Yaml(new SafeConstructor(new LoaderOptions())).load(document)
            : document -> YamlParserUtils.convertToObject(document, Map.class);
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(document -> System.out.println(answer(load, document)));
  }
}
