package org.qferry.scripts.common;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.qferry.model.source.SourceFile;

/**
 * Changes to stretches of a file. Every byte outside them survives. Texts have a char for each
 * byte.
 */
public final class Edits {
  public record Edit(int start, int end, String text) {}

  /** Of two that start together, an insertion comes first, and then the wider. */
  private static final Comparator<Edit> ORDER =
      Comparator.comparingInt((Edit edit) -> edit.start == edit.end ? 0 : 1)
          .thenComparingInt(edit -> -edit.end);

  private final String raw;
  private final NavigableMap<Integer, List<Edit>> byStart = new TreeMap<>();

  public Edits(SourceFile file) {
    this.raw = file.raw();
  }

  /** An edit inside a wider one is void. */
  public void replace(int start, int end, String text) {
    byStart.computeIfAbsent(start, at -> new ArrayList<>()).add(new Edit(start, end, text));
  }

  /** After whatever was inserted there before. */
  public void insert(int at, String text) {
    replace(at, at, text);
  }

  /** Those in force within a stretch of the file, in order. */
  public List<Edit> within(int start, int end) {
    List<Edit> inForce = new ArrayList<>();
    int done = start;
    for (List<Edit> together : byStart.subMap(start, true, end, true).values()) {
      together.sort(ORDER);
      for (Edit edit : together) {
        if (edit.start >= done && edit.end <= end) {
          inForce.add(edit);
          done = edit.end;
        }
      }
    }
    return inForce;
  }

  /** A stretch of the file with the edits so far. */
  public String textOf(int start, int end) {
    StringBuilder text = new StringBuilder();
    int done = start;
    for (Edit edit : within(start, end)) {
      text.append(raw, done, edit.start).append(edit.text);
      done = edit.end;
    }
    return text.append(raw, done, end).toString();
  }

  public String result() {
    return textOf(0, raw.length());
  }
}
