import java.util.Map;
import org.apache.flink.configuration.GlobalConfiguration;

/** Prints what Flink loads from each folder that is named, as lines of index, key and value. */
final class Load {
  private Load() {}

  public static void main(String[] folders) {
    for (int index = 0; index < folders.length; index++) {
      Map<String, String> settings = GlobalConfiguration.loadConfiguration(folders[index]).toMap();
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        System.out.println(index + "\0" + setting.getKey() + "\0" + setting.getValue());
      }
    }
  }
}
