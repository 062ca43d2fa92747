package org.qferry.slurm.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Labels;
import org.qferry.model.site.JobGroup;
import org.qferry.model.user.Account;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.TrackedJob;

/**
 * Job groups, which Slurm lacks. Each user's are in a file beside their records: a name and a limit
 * on each line.
 */
public record JobGroupFiles(Caller caller, Listing listing) {
  private static final String FILE = "job-groups";

  /** The caller's. Root also sees those of the users who have jobs in one. */
  public List<JobGroup> visible() throws IOException {
    List<JobGroup> groups = new ArrayList<>();
    for (RecordFolder folder : folders()) {
      groups.addAll(read(folder));
    }
    return groups;
  }

  List<JobGroup> of(Account owner) throws IOException {
    return read(listing.folderOf(owner));
  }

  /**
   * @param group absent to delete it
   */
  public void define(String owner, String name, Optional<JobGroup> group)
      throws IOException, RefusedException {
    if (group.filter(its -> its.limit().equals(OptionalInt.of(0))).isPresent()) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "on Slurm a limit must be 1 or more; hold the jobs with bstop -g"));
    }
    for (RecordFolder folder : folders()) {
      if (folder.owner().user().equals(owner)) {
        write(folder, JobGroup.replacing(read(folder), name, group));
      }
    }
  }

  /** For the caller's jobs, unless they have one of that name. */
  public void add(JobGroup group) throws IOException {
    RecordFolder folder = listing.folderOf(caller.account());
    List<JobGroup> groups = read(folder);
    if (groups.stream().noneMatch(known -> known.name().equals(group.name()))) {
      write(folder, JobGroup.replacing(groups, group.name(), Optional.of(group)));
    }
  }

  private void write(RecordFolder folder, List<JobGroup> groups) throws IOException {
    folder.writeList(
        caller,
        FILE,
        groups.stream()
            .map(
                each ->
                    each.name() + (each.limit().isPresent() ? " " + each.limit().getAsInt() : ""))
            .toList());
  }

  private Collection<RecordFolder> folders() throws IOException {
    Account account = caller.account();
    Map<String, RecordFolder> folders =
        new TreeMap<>(Map.of(account.user(), listing.folderOf(account)));
    for (TrackedJob job : account.isRoot() ? listing.all() : List.<TrackedJob>of()) {
      job.kept()
          .filter(kept -> job.submission().request().has(Labels.JOB_GROUP))
          .ifPresent(kept -> folders.putIfAbsent(kept.folder().owner().user(), kept.folder()));
    }
    return folders.values();
  }

  private List<JobGroup> read(RecordFolder folder) throws IOException {
    return folder.readList(caller, FILE).stream()
        .filter(line -> line.matches("/\\S+( [0-9]{1,9})?"))
        .map(line -> line.split(" ", -1))
        .map(
            words ->
                new JobGroup(
                    words[0],
                    folder.owner().user(),
                    Stream.of(words).skip(1).mapToInt(Integer::parseInt).findFirst()))
        .toList();
  }
}
