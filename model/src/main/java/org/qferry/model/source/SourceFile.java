package org.qferry.model.source;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.qferry.model.Bytes;

/** A script or configuration file: its name as the user gave it, and its bytes. */
public final class SourceFile {
  /** Real lines are shorter; in a longer one (a one-line XML dump) a column counts bytes. */
  private static final int LONGEST_DECODED_PREFIX = 4096;

  private static final String BYTE_ORDER_MARK = Bytes.of("\uFEFF").raw();

  private final String path;
  private final Bytes bytes;
  private final String raw;
  private final int[] lineStarts;
  private final Map<Integer, String> lineTexts = new ConcurrentHashMap<>();

  public SourceFile(String path, Bytes bytes) {
    this.path = path;
    this.bytes = bytes;
    this.raw = bytes.raw();
    IntStream.Builder starts = IntStream.builder();
    starts.add(raw.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0);
    for (int end = raw.indexOf('\n'); end >= 0; end = raw.indexOf('\n', end + 1)) {
      starts.add(end + 1);
    }
    this.lineStarts = starts.build().toArray();
  }

  public static SourceFile of(String path, String text) {
    return new SourceFile(path, Bytes.of(text));
  }

  public String path() {
    return path;
  }

  public Bytes bytes() {
    return bytes;
  }

  /** One char for each byte: an index into this is a byte offset. Lexers read it. */
  public String raw() {
    return raw;
  }

  /** Where the content starts: after the byte-order mark, if there is one. */
  public int contentStart() {
    return lineStarts[0];
  }

  /** The place for a finding about the file as a whole. */
  public Span top() {
    return span(contentStart(), contentStart());
  }

  /** Whether it starts with {@code #!}. */
  public boolean namesInterpreter() {
    return raw.startsWith("#!", contentStart());
  }

  public String text(int startByte, int endByte) {
    return bytes.slice(startByte, endByte).text();
  }

  public Span span(int startByte, int endByte) {
    int found = Arrays.binarySearch(lineStarts, startByte);
    int line = found >= 0 ? found : Math.max(0, -found - 2);
    int offset = Math.max(0, startByte - lineStarts[line]);
    int column =
        offset > LONGEST_DECODED_PREFIX
            ? offset
            : text(lineStarts[line], lineStarts[line] + offset).length();
    return new Span(
        path,
        line + 1,
        column + 1,
        startByte,
        endByte,
        lineTexts.computeIfAbsent(line, this::lineText));
  }

  private String lineText(int line) {
    int start = lineStarts[line];
    int end = line + 1 < lineStarts.length ? lineStarts[line + 1] - 1 : raw.length();
    return text(start, end > start && raw.charAt(end - 1) == '\r' ? end - 1 : end);
  }
}
