package oracle;

import java.util.Collections;
import java.util.List;
import java.util.StringTokenizer;

/** Cuts each text with String.split if there is a pattern, and else with StringTokenizer. */
final class Strings implements Command {
  List<String> texts;
  String pattern;
  String delimiters;

  @Override
  public Object run() {
    return texts.stream().map(this::cut).toList();
  }

  private Object cut(String text) {
    if (pattern != null) return text.split(pattern);
    return Collections.list(delimiters == null ? new StringTokenizer(text) : new StringTokenizer(text, delimiters));
  }
}
