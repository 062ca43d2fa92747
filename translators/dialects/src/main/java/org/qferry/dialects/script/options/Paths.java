package org.qferry.dialects.script.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.Context;
import org.qferry.model.Environment;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.PathTemplate.Field;
import org.qferry.model.request.value.PathTemplate.Gap;
import org.qferry.model.request.value.PathTemplate.Literal;
import org.qferry.model.request.value.PathTemplate.Part;

/** Builds {@link PathTemplate}s in one normal form, so that equal paths are equal. */
public final class Paths {
  public static final PathTemplate SUBMIT_DIRECTORY =
      PathTemplate.of(new Gap(Field.SUBMIT_DIRECTORY));
  public static final PathTemplate HOME = PathTemplate.of(new Gap(Field.HOME));

  private Paths() {}

  /** The text, with each match of the pattern replaced by the parts that it stands for. */
  public static List<Part> split(String text, Pattern gaps, Function<Matcher, List<Part>> meaning) {
    List<Part> parts = new ArrayList<>();
    Matcher gap = gaps.matcher(text);
    int from = 0;
    for (; gap.find(); from = gap.end()) {
      parts.add(new Literal(text.substring(from, gap.start())));
      parts.addAll(meaning.apply(gap));
    }
    parts.add(new Literal(text.substring(from)));
    return joined(parts).parts();
  }

  public static PathTemplate under(PathTemplate directory, String path) {
    return under(directory, List.of(new Literal(path)));
  }

  /** A path that is anchored already stays where it is. */
  public static PathTemplate under(PathTemplate directory, List<Part> path) {
    List<Part> parts = new ArrayList<>(path);
    if (!parts.isEmpty() && isAnchor(parts.get(0))) {
      return joined(parts);
    }
    if (!parts.isEmpty() && parts.get(0) instanceof Literal first) {
      boolean here = parts.size() == 1 && first.text().equals(".");
      String text = here ? "" : first.text();
      while (text.startsWith("./")) {
        text = text.substring(2);
      }
      parts.set(0, new Literal(text));
    }
    if (joined(parts).parts().isEmpty()) {
      return directory;
    }
    parts.add(0, new Literal(directory.toString().endsWith("/") ? "" : "/"));
    parts.addAll(0, directory.parts());
    return joined(parts);
  }

  /** Whether the path is a directory already, as far as can be told before the job runs. */
  public static boolean isDirectory(PathTemplate path, Context context) {
    if (path.equals(SUBMIT_DIRECTORY) || path.equals(HOME)) {
      return true;
    }
    StringBuilder known = new StringBuilder();
    for (Part part : path.parts()) {
      Optional<String> text = textOf(part, context.environment());
      if (text.isEmpty()) {
        return false;
      }
      known.append(text.get());
    }
    return context.isDirectory().test(known.toString());
  }

  public static PathTemplate joined(List<Part> parts) {
    List<Part> joined = new ArrayList<>();
    for (Part part : parts) {
      int last = joined.size() - 1;
      if (part instanceof Literal next
          && last >= 0
          && joined.get(last) instanceof Literal previous) {
        joined.set(last, new Literal(previous.text() + next.text()));
      } else if (!part.equals(new Literal(""))) {
        joined.add(part);
      }
    }
    return new PathTemplate(joined);
  }

  private static Optional<String> textOf(Part part, Environment environment) {
    if (part instanceof Gap gap) {
      return switch (gap.field()) {
        case SUBMIT_DIRECTORY -> Optional.of(".");
        case HOME -> environment.get("HOME");
        case USER -> environment.get("USER");
        default -> Optional.empty();
      };
    }
    return part instanceof Literal literal ? Optional.of(literal.text()) : Optional.empty();
  }

  private static boolean isAnchor(Part part) {
    return part instanceof Gap gap
        ? gap.field() == Field.HOME || gap.field() == Field.SUBMIT_DIRECTORY
        : part instanceof Literal literal && literal.text().startsWith("/");
  }
}
