package org.qferry.migration.carry;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.SavedQueue;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.JobGroup;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.user.Account;

/**
 * Moves what belongs to no job: the states of queues and nodes, reservations, job groups, past use
 * and the old logs.
 */
final class SiteTransfer {
  private static final String STATES = "states";
  private static final String OPENED = "opened ";

  private final CarryRun run;
  private final Cluster cluster;
  private final SavedQueue saved;
  private final CarryJournal journal;
  private final Account admin;

  SiteTransfer(CarryRun run) {
    this.run = run;
    this.cluster = run.cluster();
    this.saved = run.saved();
    this.journal = run.journal();
    this.admin = run.caller().account();
  }

  /** Once the states that are due have been set. */
  Set<String> stoppedQueues() {
    return Stream.concat(
            cluster.site().queues().stream()
                .filter(queue -> queue.is(Queue.STOPPED))
                .map(Queue::name),
            statesDue().stream()
                .flatMap(
                    change ->
                        change instanceof SiteChange.StopQueue stop
                            ? Stream.of(stop.queue())
                            : Stream.empty()))
        .collect(Collectors.toSet());
  }

  void tellWhatIsDue() {
    statesDue().forEach(change -> run.siteChanges().add(describe(change)));
  }

  /**
   * Only the first carry's count. A later copy shows the nodes that have moved as closed, and would
   * undo later changes.
   */
  private List<SiteChange> statesDue() {
    Site site = cluster.site();
    return journal.has(STATES)
        ? List.of()
        : saved.states().stream().filter(change -> isDue(change, site)).toList();
  }

  private boolean isDue(SiteChange change, Site site) {
    if (change instanceof SiteChange.Reserve reserve) {
      return reserve
              .reservation()
              .flatMap(its -> its.get(Reservation.UNTIL))
              .orElse(Instant.MAX)
              .isAfter(run.now())
          && cluster.plans().reservations().stream()
              .noneMatch(window -> window.reservation().name().equals(reserve.name()));
    } else if (change instanceof SiteChange.CloseQueue close) {
      return site.queue(close.queue()).filter(queue -> !queue.is(Queue.CLOSED)).isPresent();
    } else if (change instanceof SiteChange.StopQueue stop) {
      return site.queue(stop.queue()).filter(queue -> !queue.is(Queue.STOPPED)).isPresent();
    }
    return site.node(
            change instanceof SiteChange.NoteNode note
                ? note.node()
                : ((SiteChange.SetNodeState) change).node())
        .isPresent();
  }

  private static String describe(SiteChange change) {
    if (change instanceof SiteChange.Reserve reserve) {
      return "reservation " + reserve.name() + " is made";
    } else if (change instanceof SiteChange.CloseQueue close) {
      return "queue " + close.queue() + " takes no new jobs";
    } else if (change instanceof SiteChange.StopQueue stop) {
      return "queue " + stop.queue() + " starts no jobs";
    }
    return change instanceof SiteChange.NoteNode note
        ? "node " + note.node() + " keeps its note"
        : "node " + ((SiteChange.SetNodeState) change).node() + " is offline";
  }

  /**
   * A queue that must not start its jobs has to be stopped before they are released, so a refusal
   * of that ends the carry.
   */
  void before(Set<String> queuesOfJobs) throws IOException, RefusedException {
    for (SiteChange change : statesDue()) {
      try {
        cluster.amend(admin, List.of(change));
        run.siteChanges().add(describe(change));
      } catch (RefusedException e) {
        if (!(change instanceof SiteChange.Reserve)) {
          throw e;
        }
        run.warnings()
            .add(
                "it could not be arranged that "
                    + describe(change)
                    + ": "
                    + e.refusal().describe());
      }
    }
    defineJobGroups();
    journal.put(STATES, 1);
    // A closed queue keeps the jobs that it had, and would not take them.
    for (Queue queue : cluster.site().queues()) {
      if (queue.is(Queue.CLOSED)
          && queuesOfJobs.stream()
              .anyMatch(
                  name ->
                      name.equals(queue.name())
                          || cluster.site().queue(name).filter(Queue::routes).isPresent())) {
        journal.put(OPENED + queue.name(), 1);
        cluster.amend(admin, List.of(new SiteChange.CloseQueue(queue.name(), false)));
      }
    }
    enterPastUse();
  }

  /**
   * For its owner, and for each user who has a job in it. One that is there already stays as it is.
   */
  private void defineJobGroups() throws IOException {
    for (JobGroup group : saved.jobGroups()) {
      Stream<String> members =
          saved.jobs().stream()
              .filter(job -> !job.isFinished() && !journal.has(CarryRun.key(job)))
              .filter(
                  job ->
                      job.elements().get(0).request().options().stream()
                          .anyMatch(
                              option ->
                                  option.name().equals("-g") && group.contains(option.text())))
              .map(SavedJob::user);
      for (String user :
          Stream.concat(Stream.of(group.owner()).filter(owner -> !journal.has(STATES)), members)
              .distinct()
              .toList()) {
        Account account = run.owners().ofEnded(user);
        try {
          if (!account.home().isEmpty()) {
            run.handover().defineJobGroup(account, group);
          }
        } catch (RefusedException e) {
          run.warnings()
              .add("job group " + group.name() + " is left out: " + e.refusal().describe());
        }
      }
    }
  }

  void after() throws IOException, RefusedException {
    for (String queue : journal.marked(OPENED)) {
      cluster.amend(admin, List.of(new SiteChange.CloseQueue(queue, true)));
      journal.put(OPENED + queue, 0);
    }
    copyLogs();
  }

  /**
   * The time for which the cluster stood still does not count, so use is as old now as it was in
   * the first copy.
   */
  private void enterPastUse() throws IOException {
    if (saved.pastUse().isEmpty() || journal.has("past use")) {
      return;
    }
    long window =
        Math.max(1, cluster.site().get(Policy.USAGE_WINDOW).orElse(Duration.ZERO).toSeconds());
    long shift =
        journal
            .number("shift")
            .orElse(
                Math.max(
                        0,
                        run.now().getEpochSecond() / window
                            - saved.savedAt().getEpochSecond() / window)
                    * window);
    journal.put("shift", shift);
    try {
      boolean counts =
          run.handover()
              .enter(
                  saved.pastUse().stream()
                      .map(
                          use ->
                              new PastUse(use.at().plusSeconds(shift), use.party(), use.amount()))
                      .toList());
      journal.put("past use", 1);
      run.siteChanges()
          .add(
              counts
                  ? "past use counts towards fair share"
                  : "past use is left out, since this site's priorities do not go by it");
    } catch (RefusedException e) {
      run.warnings().add("past use does not count yet: " + e.refusal().describe());
    }
  }

  /** For bacct, bhist and tracejob. */
  private void copyLogs() throws IOException {
    Path folder = CarryJournal.makeFolder(cluster.home());
    for (Map.Entry<String, List<Path>> log : saved.logs().entrySet()) {
      Path copy = folder.resolve(log.getKey());
      Path draft = folder.resolve("copying");
      try {
        long size = 0;
        for (Path part : log.getValue()) {
          size += Files.size(part);
        }
        if (Files.exists(copy) && Files.size(copy) >= size) {
          continue;
        }
        try (OutputStream out = Files.newOutputStream(draft)) {
          for (Path part : log.getValue()) {
            try (InputStream in = StateFiles.open(part)) {
              in.transferTo(out);
            }
          }
        }
        Files.createDirectories(requireNonNull(copy.getParent()));
        Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        Files.deleteIfExists(draft);
        run.warnings()
            .add("the old log " + log.getKey() + " is not copied: " + Failures.describe(e));
      }
    }
  }
}
