package org.qferry.dialects.lsf.queue;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.lsf.accounting.LogFields;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.condition.Conditions;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.JobGroup;
import org.qferry.model.site.Node;

/** Replays lsb.events. What is left at its end is the queue. */
final class EventJournal {
  private static final String VERSION = "40";
  private static final Pattern RECORD = Pattern.compile("\"([A-Z0-9_]+)\" \"([0-9.]+)\" ");
  private static final int USAGE_FIELDS = 19;

  /**
   * Where a job's number stands among the fields after the time, in each record that changes a job.
   */
  private static final Map<String, Integer> NUMBER_AT =
      Map.of(
          "JOB_NEW",
          0,
          "JOB_MODIFY2",
          0,
          "JOB_START",
          0,
          "PRE_EXEC_START",
          0,
          "JOB_STATUS",
          0,
          "JOB_SIGNAL",
          0,
          "JOB_REQUEUE",
          0,
          "JOB_CLEAN",
          0,
          "JOB_SWITCH",
          1,
          "JOB_MOVE",
          1);

  final SortedMap<Long, JournalJob> jobs = new TreeMap<>();
  final SortedMap<Long, String> unreadable = new TreeMap<>();
  final List<SiteChange> states = new ArrayList<>();
  final Map<String, JobGroup> jobGroups = new LinkedHashMap<>();
  final List<String> warnings = new ArrayList<>();
  Instant last = Instant.EPOCH;
  long highestNumber;

  private final Path file;
  private final Map<String, NavigableMap<String, Set<Long>>> byUserAndName = new HashMap<>();
  private final StringBuilder record = new StringBuilder();
  private long recordsLine;
  private long moves;
  private boolean hasKnownVersion;

  EventJournal(Path file) throws IOException {
    this.file = file;
    StateFiles.forEachLine(
        file,
        (line, number) -> {
          // A directory or a name can hold a line end.
          if (record.isEmpty()
              || RECORD.matcher(line).lookingAt()
              || record.chars().filter(c -> c == '"').count() % 2 == 0) {
            replayRecord();
            recordsLine = number;
          } else {
            record.append('\n');
          }
          record.append(line);
        });
    replayRecord();
  }

  private void replayRecord() throws IOException {
    String text = record.toString();
    record.setLength(0);
    if (text.isBlank() || text.startsWith("#")) {
      return;
    }
    Matcher head = RECORD.matcher(text);
    if (head.lookingAt() && !head.group(2).equals(VERSION) && !hasKnownVersion) {
      throw new IOException(
          "%s was written by %s, and only the layout of Openlava 4.0 is known"
              .formatted(
                  file,
                  head.group(2).contains(".")
                      ? "IBM or Platform LSF " + head.group(2)
                      : "the Openlava of version " + head.group(2)));
    }
    LogFields fields = new LogFields(text);
    long number = -1;
    try {
      String kind = fields.text();
      boolean isKnown = fields.text().equals(VERSION);
      Instant at = fields.time().orElse(last);
      hasKnownVersion |= isKnown;
      if (NUMBER_AT.containsKey(kind)) {
        fields.skip(NUMBER_AT.get(kind));
        String id = fields.text();
        if (!id.matches("[0-9]{1,9}(\\[.*)?")) {
          throw fields.expected("a job's id");
        }
        number = Long.parseLong(id.split("\\[", 2)[0]);
        highestNumber = Math.max(highestNumber, number);
        if (!isKnown) {
          throw fields.expected("version " + VERSION);
        } else if (kind.equals("JOB_NEW")) {
          add(number, fields);
        } else if (kind.equals("JOB_MODIFY2") && jobs.containsKey(number)) {
          modify(jobs.get(number), id, text);
        } else if (jobs.containsKey(number)) {
          change(jobs.get(number), kind, at, fields);
        } else {
          unreadable.putIfAbsent(
              number,
              file + ":" + recordsLine + " speaks of it, and no JOB_NEW before that can be read");
        }
      } else {
        changeSite(kind, fields);
      }
      last = at.isAfter(last) ? at : last;
    } catch (SyntaxException e) {
      String cause = file + ":" + recordsLine + " is damaged: " + e.getMessage();
      if (number < 0) {
        warnings.add(cause + ". It may have told of a job");
      } else if (jobs.containsKey(number)) {
        jobs.get(number).damage.add(cause);
      } else {
        unreadable.put(number, cause);
      }
    }
  }

  private void add(long number, LogFields fields) throws SyntaxException {
    JournalRequest.Submitted submitted = JournalRequest.ofNewJob(fields);
    JournalJob job =
        new JournalJob(number, submitted, resolved(submitted.request(), submitted.user()), ++moves);
    Stream.ofNullable(jobs.put(number, job)).forEach(earlier -> namesakes(earlier).remove(number));
    unreadable.remove(number);
    namesakes(job).add(number);
  }

  private Set<Long> namesakes(JournalJob job) {
    return namesOf(job.submitted.user()).computeIfAbsent(job.name(), name -> new TreeSet<>());
  }

  private NavigableMap<String, Set<Long>> namesOf(String user) {
    return byUserAndName.computeIfAbsent(user, unused -> new TreeMap<>());
  }

  /**
   * A name stands for the jobs that bear it at this point of the journal. One that none bears is
   * left as it is.
   */
  private JournalRequest resolved(JournalRequest request, String user) throws SyntaxException {
    String text = request.options().get("-w");
    if (text == null) {
      return new JournalRequest(request.options(), request.rest().without(Timing.DEPENDENCY));
    }
    Dependency byIds =
        Conditions.parse(Bytes.ofRaw(text).text())
            .withLeaves(
                leaf -> {
                  if (!(leaf.targets().findFirst().orElse(null)
                      instanceof Dependency.Target.ByName name)) {
                    return leaf;
                  }
                  String start = name.pattern().replaceFirst("\\*$", "");
                  List<Dependency> each =
                      namesOf(user)
                          .subMap(
                              start,
                              true,
                              name.pattern().endsWith("*") ? start + Character.MAX_VALUE : start,
                              true)
                          .values()
                          .stream()
                          .flatMap(Set::stream)
                          .sorted()
                          .map(
                              number ->
                                  leaf.about(
                                      new Dependency.Target.ById(
                                          new JobId(number, name.index()), name.sameIndex())))
                          .toList();
                  return each.isEmpty()
                      ? leaf
                      : each.size() == 1 ? each.get(0) : new Dependency.All(each);
                });
    return new JournalRequest(
        request.options(), request.rest().with(Timing.DEPENDENCY, byIds, StateFiles.ORIGIN));
  }

  private void modify(JournalJob job, String id, String text) throws SyntaxException {
    IdentityHashMap<JournalRequest, JournalRequest> changed = new IdentityHashMap<>();
    namesakes(job).remove(job.number);
    for (JournalJob.Element element : job.named(id)) {
      JournalRequest before = element.request;
      if (!changed.containsKey(before)) {
        LogFields fields = new LogFields(text);
        fields.skip(4);
        JournalRequest after = before.modified(fields);
        changed.put(
            before,
            Objects.equals(before.options().get("-w"), after.options().get("-w"))
                ? after
                : resolved(after, job.submitted.user()));
      }
      element.request = requireNonNull(changed.get(before));
    }
    namesakes(job).add(job.number);
  }

  private void change(JournalJob job, String kind, Instant at, LogFields fields)
      throws SyntaxException {
    switch (kind) {
      case "JOB_START", "PRE_EXEC_START" -> {
        fields.skip(4);
        List<String> slots = fields.counted();
        fields.skip(3);
        job.named(fields.number()).forEach(each -> each.start(job.number, slots, at));
      }
      case "JOB_STATUS" -> {
        long status = fields.number();
        fields.skip(3);
        Instant end = fields.time().orElse(at);
        fields.skip(fields.number() != 0 ? USAGE_FIELDS : 0);
        long waitStatus = fields.number();
        job.named(fields.number()).forEach(each -> each.enter(job.number, status, waitStatus, end));
      }
      case "JOB_SIGNAL" -> {
        fields.skip(2);
        boolean ends = fields.text().matches("KILL|TERM.*|DELETEJOB");
        job.named(fields.number()).forEach(each -> each.isBeingKilled |= ends);
      }
      case "JOB_SWITCH" -> {
        String queue = fields.text();
        IdentityHashMap<JournalRequest, JournalRequest> moved = new IdentityHashMap<>();
        job.named(fields.number())
            .forEach(
                each ->
                    each.request =
                        moved.computeIfAbsent(each.request, old -> old.with("-q", queue)));
      }
      case "JOB_MOVE" -> {
        fields.skip(1);
        // Behind all that are here, and before those that come later.
        long rank = fields.number() == 1 ? - ++moves : ++moves;
        job.named(fields.number()).forEach(each -> each.rank = rank);
      }
      case "JOB_REQUEUE" -> job.named(fields.number()).forEach(JournalJob.Element::requeue);
      default -> {
        job.named(fields.number()).forEach(each -> each.isCleaned = true);
        if (job.isCleaned()) {
          namesakes(job).remove(job.number);
        }
      }
    }
  }

  private void changeSite(String kind, LogFields fields) throws SyntaxException {
    switch (kind) {
      case "QUEUE_CTRL" -> {
        long operation = fields.number();
        set(
            operation <= 2
                ? new SiteChange.CloseQueue(fields.text(), operation == 2)
                : new SiteChange.StopQueue(fields.text(), operation == 4),
            operation % 2 == 0);
      }
      case "HOST_CTRL" -> {
        boolean closes = fields.number() == 2;
        set(new SiteChange.SetNodeState(fields.text(), Node.State.DRAINED), closes);
      }
      case "NEW_JGRP" -> {
        fields.skip(1);
        String path = fields.text();
        String owner = fields.text();
        fields.skip(3);
        jobGroups.put(path, new JobGroup(path, owner, limit(fields.number())));
      }
      case "MOD_JGRP" -> {
        String path = fields.text();
        OptionalInt limit = limit(fields.number());
        jobGroups.computeIfPresent(path, (name, old) -> new JobGroup(name, old.owner(), limit));
      }
      case "DEL_JGRP" -> jobGroups.remove(fields.text());
      case "LOG_SWITCH" -> highestNumber = Math.max(highestNumber, fields.number() - 1);
      default -> {}
    }
  }

  private static OptionalInt limit(long most) {
    return most < 0 || most >= Integer.MAX_VALUE ? OptionalInt.empty() : OptionalInt.of((int) most);
  }

  private void set(SiteChange change, boolean isInForce) {
    states.removeIf(change::replaces);
    if (isInForce) {
      states.add(change);
    }
  }
}
