package org.qferry.scripts.tree;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.ArrayList;
import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.DiagnosticText;

/** A script and its translation, compared line by line. */
public final class Diffs {
  private static final int CONTEXT = 3;

  /**
   * A line of a side-by-side view.
   *
   * @param line the old side's number; 0 where it has no line
   */
  public record Row(int line, String before, String after, boolean changed) {}

  private Diffs() {}

  /** For patch(1), byte for byte. */
  public static Bytes unified(FileResult file) {
    List<String> before = lines(file.original());
    String path = Bytes.of(file.path()).raw();
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(path, path, before, patch(before, file), CONTEXT);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < diff.size(); i++) {
      String line = diff.get(i);
      // A tab ends the name, so that it may hold blanks.
      text.append(line)
          .append(
              i < 2
                  ? "\t\n"
                  : line.startsWith("@@")
                      ? "\n"
                      : line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n");
    }
    return Bytes.ofRaw(text.toString());
  }

  /** The changed lines, each group with the line before it. */
  static List<Row> sideBySide(FileResult file) {
    List<String> before = lines(Bytes.ofRaw(file.original().raw().replace("\r\n", "\n")));
    List<Row> rows = new ArrayList<>();
    int shown = 0;
    for (AbstractDelta<String> delta : patch(before, file).getDeltas()) {
      int start = delta.getSource().getPosition();
      for (int line = Math.max(shown, start - CONTEXT); line < start; line++) {
        rows.add(new Row(line + 1, shown(before, line), shown(before, line), false));
      }
      List<String> old = delta.getSource().getLines();
      List<String> fresh = delta.getTarget().getLines();
      for (int i = 0; i < Math.max(old.size(), fresh.size()); i++) {
        rows.add(new Row(i < old.size() ? start + i + 1 : 0, shown(old, i), shown(fresh, i), true));
      }
      shown = start + old.size();
    }
    return rows;
  }

  private static Patch<String> patch(List<String> before, FileResult file) {
    List<String> after = lines(file.translation().result().orElseThrow());
    if (before.isEmpty() || !before.get(0).endsWith("\r\n")) {
      return DiffUtils.diff(before, after);
    }
    // Every line has changed, which a search for the shortest edit would take quadratic time to
    // find.
    Patch<String> whole = new Patch<>();
    whole.addDelta(new ChangeDelta<>(new Chunk<>(0, before), new Chunk<>(0, after)));
    return whole;
  }

  private static List<String> lines(Bytes text) {
    return text.isEmpty() ? List.of() : List.of(text.raw().split("(?<=\n)"));
  }

  private static String shown(List<String> lines, int index) {
    return index < lines.size()
        ? DiagnosticText.visible(Bytes.ofRaw(lines.get(index)).text().stripTrailing())
        : "";
  }
}
