package org.qferry.server.usage;

import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.qferry.cluster.usage.Usage;

/**
 * Counts that stay few, though a workflow tool sends each job as a script of its own. The scripts
 * beyond the bounds are counted together.
 */
final class WeeklyCounts {
  static final int MOST_SCRIPTS_OF_A_USER = 50;
  static final String OTHER_SCRIPTS = "(other scripts)";
  private static final int MOST_SCRIPTS = 10_000;

  private final Map<Usage.Key, Usage> usages = new LinkedHashMap<>();
  private final Map<Map.Entry<LocalDate, String>, Integer> scriptsByUser = new HashMap<>();
  private int scripts;

  /** Returns whether it is kept under its own name. */
  boolean add(Usage usage) {
    Usage.Key key = usage.key();
    if (usage.isOfScript() && !key.script().equals(OTHER_SCRIPTS) && !usages.containsKey(key)) {
      Map.Entry<LocalDate, String> owner = Map.entry(key.week(), key.user());
      if (scripts >= MOST_SCRIPTS
          || scriptsByUser.getOrDefault(owner, 0) >= MOST_SCRIPTS_OF_A_USER) {
        Usage.Key others = new Usage.Key(key.week(), key.user(), key.command(), OTHER_SCRIPTS);
        add(new Usage(others, usage.calls(), "", ""));
        return false;
      }
      scriptsByUser.merge(owner, 1, Integer::sum);
      scripts++;
    }
    usages.merge(key, usage, Usage::plus);
    return true;
  }

  Collection<Usage> all() {
    return usages.values();
  }
}
