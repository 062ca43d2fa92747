package org.qferry.shims.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Something that a user can choose for a column of a table.
 *
 * @param width what it gets if the user gives none; negative to align it on the left, in sacct
 */
public record OutputField<T>(String title, int width, List<String> names, Function<T, ?> source) {
  /** A command's fields. It is filled once and then only read. */
  public static final class Choices<T> {
    private final List<OutputField<T>> all = new ArrayList<>();

    /**
     * @param heading {@code TITLE[:WIDTH] [NAME]...}
     * @param source may give an Optional, for a value that is not always known
     */
    public Choices<T> add(String heading, Function<T, ?> source) {
      List<String> words = List.of(heading.split(" "));
      String[] title = words.get(0).split(":(?=-?[0-9])");
      int width = title.length == 2 ? Integer.parseInt(title[1]) : 0;
      all.add(new OutputField<>(title[0], width, words.subList(1, words.size()), source));
      return this;
    }

    public List<OutputField<T>> all() {
      return List.copyOf(all);
    }
  }

  /** Empty if it is not known. */
  public Object value(T row) {
    Object value = source.apply(row);
    return value instanceof Optional<?> known ? (known.isPresent() ? known.get() : "") : value;
  }
}
