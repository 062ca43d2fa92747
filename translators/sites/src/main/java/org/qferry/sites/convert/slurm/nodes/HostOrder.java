package org.qferry.sites.convert.slurm.nodes;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Puts n2 before n10, so that host lists compress. */
final class HostOrder {
  private static final Pattern DIGITS = Pattern.compile("[0-9]+");

  private HostOrder() {}

  private static String key(String host) {
    return DIGITS.matcher(host).replaceAll(run -> padded(run.group()));
  }

  static <T> List<T> sorted(Collection<T> things, Function<T, String> name) {
    return things.stream()
        .map(thing -> Map.entry(key(name.apply(thing)), thing))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  private static String padded(String digits) {
    return "0".repeat(Math.max(0, 12 - digits.length())) + digits;
  }
}
