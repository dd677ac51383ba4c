package oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.apache.hadoop.fs.FsShell;

/** Runs `hadoop fs -text` with its output in a side file. As in the shell, the path may be a glob. */
final class ShellText implements Command {
  private String path;
  private String sideFile;

  @Override
  public Object run() throws Exception {
    PrintStream stdout = System.out;
    PrintStream stderr = System.err;
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    try (var printed = new PrintStream(new BufferedOutputStream(new FileOutputStream(sideFile)), false, UTF_8)) {
      System.setOut(printed);
      System.setErr(new PrintStream(messages, true, UTF_8));
      int status = new FsShell(Local.conf()).run(new String[] {"-text", Local.path(path).toString()});
      if (status != 0) throw new IOException(messages.toString(UTF_8).strip());
    } finally {
      System.setOut(stdout);
      System.setErr(stderr);
    }
    return null;
  }
}
