package org.qferry.slurm;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Site;
import org.qferry.slurm.admin.SavedBySite;

/**
 * The commands of qmgr that an earlier release kept in the server's home. They go to Slurm at this
 * server's first command. Those that it does not take stay, and are tried again by the next server.
 */
final class StoredCommands {
  private static final Pattern SWITCH =
      Pattern.compile("(?:un)?set queue (\\S+) (enabled|started)\\b.*");

  private final SavedBySite<List<String>> store;
  private final String site;
  private final List<String> left;
  private final List<String> causes = new ArrayList<>();
  private volatile boolean areDue;

  StoredCommands(Path home, String site) throws IOException {
    this.store = SavedBySite.commands(home);
    this.site = site;
    this.left = new ArrayList<>(store.get(site).orElse(List.of()));
    this.areDue = !left.isEmpty();
  }

  boolean areDue() {
    return areDue;
  }

  synchronized void carryOver(Administration administration) throws IOException {
    if (!areDue) {
      return;
    }
    causes.clear();
    Site before = administration.current().site();
    Set<String> failed = new HashSet<>();
    for (String text : List.copyOf(left)) {
      // Slurm has always had the switches of the queues that it has, and qstop may have moved them.
      String lines =
          text.lines()
              .filter(
                  line ->
                      SWITCH
                          .matcher(line)
                          .results()
                          .noneMatch(found -> before.queue(found.group(1)).isPresent()))
              .collect(joining("\n"));
      String subject = text.replaceFirst("(?s)^\\w+ (server|\\w+ \\S+).*", "$1");
      try {
        if (failed.contains(subject)
            && administration.current().site().queue(subject.replace("queue ", "")).isEmpty()
            && !subject.equals("server")) {
          throw new RefusedException(new Refusal.Unavailable("it follows one that is not"));
        } else if (!lines.isEmpty()) {
          administration.amend(List.of(new SiteChange.Commands(lines)));
        }
        left.remove(text);
        store.put(site, Optional.of(List.copyOf(left)).filter(some -> !some.isEmpty()));
      } catch (RefusedException e) {
        failed.add(subject);
        causes.add(
            "'"
                + text.replace("\n", "; ")
                + "' in "
                + store.file()
                + " is not in force: "
                + e.refusal().describe());
      }
    }
    areDue = false;
  }

  /** Why each that is left is not in force. */
  synchronized List<String> causes() {
    return List.copyOf(causes);
  }
}
