package org.qferry.grammars.requirement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;

/**
 * One part of a requirement, such as {@code span[hosts=1]}.
 *
 * @param keyword empty for text that stands outside any brackets
 * @param start the byte offset of {@code body} in the requirement
 */
public record Section(String keyword, String body, int start) {
  private static final Grammar<SectionsParser> GRAMMAR =
      new Grammar<>(SectionsLexer::new, SectionsParser::new, Map.of());

  /** The sections in order. Their bodies are read by {@link Requirements}. */
  public static List<Section> allOf(String requirement) throws SyntaxException {
    String raw = Bytes.of(requirement).raw();
    List<Section> sections = new ArrayList<>();
    int loose = 0;
    for (var section : GRAMMAR.parse(raw, SectionsParser::requirement).section()) {
      addLoose(raw, loose, section.start.getStartIndex(), sections);
      int body = section.start.getStopIndex() + 1;
      loose = section.stop.getStopIndex() + 1;
      String keyword = section.start.getText().replace("[", "").strip();
      sections.add(new Section(keyword, Bytes.ofRaw(raw.substring(body, loose - 1)).text(), body));
    }
    addLoose(raw, loose, raw.length(), sections);
    return sections;
  }

  /** People join sections with operators and commas, which mean nothing there. */
  private static void addLoose(String raw, int from, int to, List<Section> sections) {
    int start = from;
    int end = to;
    while (start < end && " \t&,".indexOf(raw.charAt(start)) >= 0) {
      start++;
    }
    while (start < end && " \t&,".indexOf(raw.charAt(end - 1)) >= 0) {
      end--;
    }
    if (start < end) {
      sections.add(new Section("", Bytes.ofRaw(raw.substring(start, end)).text(), start));
    }
  }

  @Override
  public String toString() {
    return keyword.isEmpty() ? body : keyword + "[" + body + "]";
  }
}
