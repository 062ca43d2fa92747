package org.qferry.scripted;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Stands in, in a recording, for what differs from one run of a case to the next. */
final class Placeholders {
  private static final Pattern TAG =
      Pattern.compile("(?<=qferry:(?:PBS|LSF|SLURM):)\\p{XDigit}{16}");
  private static final String TIME = "(?<==)uts\\d+";
  private static final String MARKER = "(?<=qferry:site:)\\p{XDigit}+";
  private static final String MOMENT = "(?<=EndTime=)[\\d:T-]{19}";
  private static final String DELIMITER = "¦";

  private final String root;
  private final List<String> tags = new ArrayList<>();

  Placeholders(Path root) {
    this.root = root.toString();
  }

  /** The call as a recording has it. */
  synchronized String subject(SlurmCall call) {
    TAG.matcher(call.text())
        .results()
        .map(MatchResult::group)
        .filter(tag -> !tags.contains(tag))
        .forEach(tags::add);
    return hide(call.text(), call)
        .replaceAll(TIME, "uts<time>")
        .replaceAll(MARKER, "<marker>")
        .replaceAll(MOMENT, "<time>");
  }

  synchronized String hide(String text, SlurmCall call) {
    String hidden = text.replace(root, "<site>");
    for (int at = 0; at < tags.size(); at++) {
      hidden = hidden.replace(tags.get(at), "<tag" + (at + 1) + ">");
    }
    return hidden.replace(call.delimiter().orElse(DELIMITER), DELIMITER);
  }

  synchronized String fill(String text, SlurmCall call) {
    String filled = text.replace(DELIMITER, call.delimiter().orElse(DELIMITER));
    for (int at = 0; at < tags.size(); at++) {
      filled = filled.replace("<tag" + (at + 1) + ">", tags.get(at));
    }
    return filled.replace("<site>", root);
  }
}
