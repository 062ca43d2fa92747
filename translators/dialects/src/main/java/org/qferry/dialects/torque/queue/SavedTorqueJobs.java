package org.qferry.dialects.torque.queue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.site.Site;
import org.qferry.model.text.Ranges;

/** Makes one saved job of each job's or array's files. */
record SavedTorqueJobs(Site site, MauiState maui, LoggedEnds logged) {
  private static final int MOST_ELEMENTS = 1_000_000;

  /** For a job that the server has forgotten. */
  Optional<SavedJob> fromLog(long number) {
    SortedMap<JobId, JobFile> ends = new TreeMap<>(logged.of(number));
    if (ends.size() > 1) {
      // An array's own entry says only that it was deleted.
      ends.remove(JobId.of(number));
    }
    if (ends.isEmpty()) {
      return Optional.empty();
    }
    JobFile first =
        ends.values().stream().max(Comparator.comparing(end -> end.values().size())).orElseThrow();
    List<Integer> indexes =
        ends.keySet().stream().flatMapToInt(id -> id.index().stream()).boxed().toList();
    SavedJob.Request request =
        SavedRequests.of(
            first,
            Optional.of(Ranges.of(indexes)).filter(text -> !text.isEmpty()),
            Optional.empty(),
            Environment.EMPTY,
            site);
    List<SavedJob.Element> elements =
        ends.entrySet().stream()
            .map(end -> element(end.getKey(), end.getValue(), request, Set.of()))
            .toList();
    return Optional.of(
        job(
            number,
            first,
            elements,
            () -> new Payload(Bytes.EMPTY, Environment.EMPTY, false),
            Optional.empty(),
            List.of()));
  }

  SavedJob of(JobFiles files) throws IOException {
    JobFile template = files.whole;
    if (template == null) {
      throw new IOException(
          files.damage.isEmpty()
              ? "server_priv/jobs has elements of this array, and not its .TA file"
              : files.damage.get(0));
    }
    List<JobFile> unfinished =
        files.all().filter(file -> !file.text("job_state").equals(Optional.of("C"))).toList();
    Optional<Environment> variables =
        Stream.concat(unfinished.stream(), files.all())
            .flatMap(file -> SavedRequests.variables(file).stream())
            .findFirst();
    Environment shared = variables.orElse(Environment.EMPTY);
    List<String> notes = new ArrayList<>();
    files.damage.forEach(
        cause ->
            notes.add(
                cause
                    + (files.damagedElements.isEmpty()
                        ? "; the listing of qstat -x stands in for it"
                        : "; that element is held")));
    Optional<String> obstacle =
        variables.isPresent()
            ? Optional.empty()
            : Optional.of(
                "a comma may or may not end one of its variables, and listings/qstat-x-t.xml does not have the job");
    List<SavedJob.Element> elements;
    if (template.text(JobFile.ID).orElse("").contains("[]")) {
      elements = elements(files, template, shared, notes);
    } else {
      Optional<String> dependency = SavedRequests.dependency(template);
      elements =
          List.of(
              element(
                  JobId.of(files.number),
                  template,
                  SavedRequests.of(template, Optional.empty(), dependency, shared, site),
                  SavedRequests.holds(template, dependency.isPresent())));
    }
    Path script = files.script;
    SavedJob.PayloadSource payload =
        () -> {
          if (script == null) {
            throw new IOException("its script is not in server_priv/jobs");
          }
          return new Payload(StateFiles.read(script), shared, false);
        };
    return job(
        files.number,
        files.all().filter(file -> file.variables().isPresent()).findFirst().orElse(template),
        elements,
        payload,
        obstacle,
        notes);
  }

  private List<SavedJob.Element> elements(
      JobFiles files, JobFile template, Environment shared, List<String> notes) throws IOException {
    String[] asked = template.text("job_array_request").orElse("").split("%", 2);
    String range = files.array.text("range").orElse(asked[0]).split("%", 2)[0];
    Optional<String> limit =
        files
            .array
            .number("slot_limit")
            .map(Object::toString)
            .or(() -> Stream.of(asked).skip(1).findFirst())
            .filter(text -> text.matches("[1-9][0-9]*"));
    Optional<String> array = Optional.of(range + limit.map(text -> "%" + text).orElse(""));
    Optional<String> ofAll = SavedRequests.dependency(template);
    SavedJob.Request asTemplate = SavedRequests.of(template, array, ofAll, shared, site);
    // Without this count, every element has had a file.
    long created = files.array.number("highest_id_created").orElse(Long.MAX_VALUE);
    Map<SavedJob.Request, SavedJob.Request> requests =
        new HashMap<>(Map.of(asTemplate, asTemplate));
    List<SavedJob.Element> elements = new ArrayList<>();
    List<Integer> unknown = new ArrayList<>();
    JobState waiting = new JobState.Waiting(new WaitReason.Undecided());
    long rank = files.all().mapToLong(file -> file.number("queue_rank").orElse(0L)).max().orElse(0);
    for (int index : indexes(range)) {
      JobId id = JobId.of(files.number, index);
      JobFile own = files.elements.get(index);
      JobFile ended = logged.of(files.number).get(id);
      if (own != null) {
        Optional<String> dependency = SavedRequests.dependency(own).or(() -> ofAll);
        SavedJob.Request request =
            requests.computeIfAbsent(
                SavedRequests.of(own, array, dependency, shared, site), same -> same);
        elements.add(element(id, own, request, SavedRequests.holds(own, dependency.isPresent())));
      } else if (ended != null) {
        elements.add(element(id, ended, asTemplate, Set.of()));
      } else if (index > created
          || files.damagedElements.contains(index)
          || (files.array.values().isEmpty()
              && (files.elements.isEmpty() || index > files.elements.lastKey()))) {
        boolean isInDoubt = files.damagedElements.contains(index);
        elements.add(
            new SavedJob.Element(
                id,
                asTemplate,
                waiting,
                isInDoubt
                    ? Set.of(Job.Hold.USER)
                    : SavedRequests.holds(template, ofAll.isPresent()),
                rank,
                true,
                isInDoubt,
                OptionalLong.empty()));
      } else {
        unknown.add(index);
        Instant at = template.time("mtime").orElse(Instant.EPOCH);
        elements.add(
            new SavedJob.Element(
                id,
                asTemplate,
                new JobState.Finished(Optional.empty(), Ending.withoutExit(Ending.Cause.LOST, at)),
                Set.of(),
                rank,
                false,
                true,
                OptionalLong.empty()));
      }
    }
    if (!unknown.isEmpty()) {
      notes.add(
          "the accounting log does not say how its elements "
              + Ranges.of(unknown)
              + " ended, so they count as failed");
    }
    return elements;
  }

  private static int[] indexes(String range) throws IOException {
    try {
      ArraySpec array = ArrayRanges.parse(range);
      if (array.sizeAtMost() > MOST_ELEMENTS) {
        throw new IOException("an array may have at most " + MOST_ELEMENTS + " elements");
      }
      return array.indexes().toArray();
    } catch (SyntaxException e) {
      throw new IOException("its indexes (" + range + ") cannot be read: " + e.getMessage(), e);
    }
  }

  private SavedJob.Element element(
      JobId id, JobFile file, SavedJob.Request request, Set<Job.Hold> torques) {
    Set<Job.Hold> holds = new HashSet<>(torques);
    if (maui.holds(id)) {
      holds.add(Job.Hold.SCHEDULER);
    }
    JobState state = SavedStates.of(file, id.number());
    // One that is exiting has done its work, or been deleted.
    boolean isRerunnable =
        file.is("Rerunable")
            && !(state instanceof JobState.Running running
                && running.phase() == JobState.Phase.CANCELLING);
    return new SavedJob.Element(
        id,
        request,
        state,
        holds,
        file.number("queue_rank").orElse(id.number()),
        isRerunnable,
        false,
        maui.priority(id));
  }

  private static SavedJob job(
      long number,
      JobFile file,
      List<SavedJob.Element> elements,
      SavedJob.PayloadSource payload,
      Optional<String> obstacle,
      List<String> notes) {
    Environment variables = file.variables().orElse(Environment.EMPTY);
    String[] owner = file.text("Job_Owner").orElse("").split("@", 2);
    return new SavedJob(
        number,
        file.text("euser").orElse(owner[0]),
        file.text("egroup")
            .or(() -> file.text("group_list").map(list -> list.split("[,@]", -1)[0])),
        file.text("submit_host").orElse(owner[owner.length - 1]),
        variables.bytes("PBS_O_WORKDIR").or(() -> file.bytes("init_work_dir")).orElse(Bytes.EMPTY),
        new Umask(0022),
        file.time("ctime").orElse(Instant.EPOCH),
        variables.get("PBS_O_QUEUE").orElse(elements.get(0).request().queue()),
        elements,
        payload,
        obstacle,
        notes);
  }
}
