package oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Map;

/** Answers each JSON line on standard input with one on standard output, so that tests start the JVM only once. */
public final class Oracle {
  private static final Map<String, Class<? extends Command>> COMMANDS = Map.ofEntries(
      Map.entry("composites", Composites.class),
      Map.entry("describe", Describe.class),
      Map.entry("job", RunJob.class),
      Map.entry("mapFiles", MapFiles.class),
      Map.entry("positions", Positions.class),
      Map.entry("read", Read.class),
      Map.entry("samples", Samples.class),
      Map.entry("splits", TextSplits.class),
      Map.entry("strings", Strings.class),
      Map.entry("text", ShellText.class),
      Map.entry("version", Version.class),
      Map.entry("append", Append.class),
      Map.entry("write", Write.class));

  private static final Gson GSON = new GsonBuilder().serializeNulls().create();

  private record Answer(Object result, Failure error) {}

  private record Failure(String exception, String message) {}

  private Oracle() {}

  public static void main(String[] args) throws IOException {
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    // Whatever a library prints must not be taken for an answer.
    System.setOut(System.err);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = requests.readLine()) != null; ) answers.println(GSON.toJson(answer(line)));
    System.exit(0);
  }

  private static Answer answer(String line) {
    try {
      JsonObject request = GSON.fromJson(line, JsonObject.class);
      String name = request.get("command").getAsString();
      if (!COMMANDS.containsKey(name)) throw new IllegalArgumentException("Unknown command " + name);
      return new Answer(GSON.fromJson(request, COMMANDS.get(name)).run(), null);
    } catch (Throwable failure) {
      // Errors too: Hadoop meets a damaged length with OutOfMemoryError.
      return new Answer(null, new Failure(failure.getClass().getName(), failure.getMessage()));
    }
  }
}
