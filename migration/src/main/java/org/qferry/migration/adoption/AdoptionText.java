package org.qferry.migration.adoption;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.cluster.usage.Usage;
import org.qferry.migration.csv.Csv;

/** The report for a terminal, the table for a spreadsheet, and a user's notice. */
public final class AdoptionText {
  private static final int MOST_SCRIPTS_SHOWN = 20;

  private AdoptionText() {}

  public static String report(Adoption adoption) {
    if (adoption.usages().isEmpty()) {
      return adoption.headline() + "\n";
    }
    List<Adoption.Script> scripts = adoption.scripts();
    return adoption.headline()
        + "\n"
        + table(
            List.of("Week of", "Users", "Submitters", "Calls", "Submissions"),
            adoption.weeks(),
            it -> List.of(it.name(), it.users(), it.submitters(), it.calls(), it.submissions()))
        + table(
            List.of("User", "Last week", "Calls", "Submissions", "Commands"),
            adoption.users(),
            it ->
                List.of(
                    it.name(),
                    it.last(),
                    it.calls(),
                    it.submissions(),
                    String.join(" ", it.commands())))
        + table(
            List.of("Command", "Last week", "Calls", "Users", "In Slurm"),
            adoption.commands(),
            it ->
                List.of(it.name(), it.last(), it.calls(), it.users(), Adoption.inSlurm(it.name())))
        + table(
            List.of("User", "Last week", "Sent", "Translates", "Script"),
            shown(scripts),
            it -> List.of(it.user(), it.lastWeek(), it.sent(), it.verdict(), it.name()))
        + more(scripts, "--csv lists them all");
  }

  /** A row for each week, user, command and script. A call is in one row only. */
  public static String csv(Adoption adoption) {
    Map<Usage.Key, Long> withScripts = new HashMap<>();
    for (Usage usage : adoption.usages()) {
      if (usage.isOfScript()) {
        Usage.Key key = usage.key();
        withScripts.merge(
            new Usage.Key(key.week(), key.user(), key.command(), ""), usage.calls(), Long::sum);
      }
    }
    StringBuilder text = new StringBuilder("week,user,command,script,calls,verdict,reason\r\n");
    for (Usage usage : adoption.usages()) {
      Usage.Key key = usage.key();
      long calls = usage.calls() - withScripts.getOrDefault(key, 0L);
      if (calls > 0) {
        text.append(
            Stream.of(
                    key.week().toString(),
                    key.user(),
                    key.command(),
                    key.script(),
                    Long.toString(calls),
                    Adoption.verdictOf(usage),
                    usage.reason())
                .map(Csv::cell)
                .collect(joining(",", "", "\r\n")));
      }
    }
    return text.toString();
  }

  /**
   * @param own holds nothing of another user's
   */
  public static String notice(String user, Adoption own) {
    StringBuilder text = new StringBuilder();
    text.append("Hello ").append(user).append(",\n\n");
    text.append("The cluster runs Slurm, and qferry stands in for the old scheduler's commands.\n")
        .append("Since ")
        .append(own.weeks().get(0).name())
        .append(" you have used these:\n")
        .append(
            table(
                List.of("Command", "Calls", "In Slurm"),
                own.commands(),
                it -> List.of(it.name(), it.calls(), Adoption.inSlurm(it.name()))));
    List<Adoption.Script> scripts = own.scripts();
    if (!scripts.isEmpty()) {
      text.append("\nThis is how your scripts translate to Slurm, as you last sent them:\n\n");
      for (Adoption.Script script : shown(scripts)) {
        text.append("%-13s %s\n".formatted(script.verdict(), script.name()));
        if (!script.reason().isEmpty()) {
          text.append(" ".repeat(16)).append(script.reason()).append('\n');
        }
      }
      text.append(more(scripts, "qferry adoption --csv lists them all"))
          .append(
              """

              An exact script does the same under Slurm. An approximate one runs, but differs as
              shown. A refused one must be mended first.

                  qferry translate SCRIPT --diff        shows the changes, and every difference
                  qferry translate SCRIPT --in-place    makes them, and keeps the original
              """);
    }
    return text + "\nWith QFERRY_TEACH=1 set, each old command also prints its Slurm equivalent.\n";
  }

  private static List<Adoption.Script> shown(List<Adoption.Script> scripts) {
    return scripts.subList(0, Math.min(scripts.size(), MOST_SCRIPTS_SHOWN));
  }

  private static String more(List<Adoption.Script> scripts, String advice) {
    int left = scripts.size() - MOST_SCRIPTS_SHOWN;
    return left > 0 ? "and " + left + " more; " + advice + ".\n" : "";
  }

  /** After an empty line, with numbers set to the right. Nothing if it has no rows. */
  private static <T> String table(List<String> heads, List<T> items, Function<T, List<?>> cells) {
    if (items.isEmpty()) {
      return "";
    }
    List<List<?>> rows = new ArrayList<>(List.of(heads));
    items.forEach(item -> rows.add(cells.apply(item)));
    StringJoiner layout = new StringJoiner("  ");
    for (int i = 0; i < heads.size(); i++) {
      int column = i;
      int width = rows.stream().mapToInt(it -> it.get(column).toString().length()).max().orElse(1);
      layout.add((rows.get(1).get(column) instanceof Number ? "%" : "%-") + width + "s");
    }
    return rows.stream()
        .map(row -> layout.toString().formatted(row.toArray()).stripTrailing())
        .collect(joining("\n", "\n", "\n"));
  }
}
