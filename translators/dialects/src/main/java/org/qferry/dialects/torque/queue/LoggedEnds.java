package org.qferry.dialects.torque.queue;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.Failures;

/**
 * The ends that the accounting log has of jobs whose files are gone, each as the attributes of a
 * completed job.
 */
final class LoggedEnds {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("MM/dd/yyyy HH:mm:ss", Locale.ROOT);
  private static final Pattern RECORD =
      Pattern.compile("([0-9/]{10} [0-9:]{8});([EDA]);(([0-9]{1,9})[^;]*);");
  private static final Map<String, String> ATTRIBUTES =
      Map.of(
          "user",
          "euser",
          "group",
          "egroup",
          "jobname",
          "Job_Name",
          "queue",
          "queue",
          "ctime",
          "ctime",
          "start",
          "start_time",
          "end",
          "comp_time",
          "exec_host",
          "exec_host",
          "Exit_status",
          "exit_status",
          "account",
          "Account_Name");

  private final SortedMap<JobId, JobFile> ends = new TreeMap<>();
  private Instant last = Instant.EPOCH;

  /**
   * @param days the earliest first
   */
  LoggedEnds(List<Path> days, Set<Long> wanted, List<String> warnings) {
    for (Path day :
        wanted.isEmpty() ? days.subList(Math.max(0, days.size() - 1), days.size()) : days) {
      try {
        StateFiles.forEachLine(day, (line, number) -> take(line, wanted));
      } catch (IOException e) {
        warnings.add(Failures.describe(e));
      }
    }
  }

  private void take(String line, Set<Long> wanted) {
    Matcher record = RECORD.matcher(line);
    if (!record.lookingAt()) {
      return;
    }
    int endAt = line.indexOf(" end=");
    if (endAt > 0 && line.substring(endAt + 5).split(" ", 2)[0].matches("[0-9]{1,11}")) {
      last =
          Collections.max(
              List.of(
                  last,
                  Instant.ofEpochSecond(
                      Long.parseLong(line.substring(endAt + 5).split(" ", 2)[0]))));
    }
    JobId id =
        wanted.contains(Long.parseLong(record.group(4)))
            ? JobFile.id(record.group(3)).orElse(null)
            : null;
    if (id == null) {
      return;
    }
    Map<String, String> values =
        new HashMap<>(Map.of(JobFile.ID, record.group(3), "job_state", "C"));
    for (String field : line.substring(record.end()).split(" ", -1)) {
      String[] pair = field.split("=", 2);
      if (pair.length == 2 && ATTRIBUTES.containsKey(pair[0])) {
        values.putIfAbsent(requireNonNull(ATTRIBUTES.get(pair[0])), pair[1]);
      }
    }
    JobFile earlier = ends.get(id);
    if (record.group(2).equals("E")) {
      ends.put(id, new JobFile(values, Optional.empty()));
    } else if (earlier == null) {
      // A deletion names no owner, and is followed by an E if the job was running.
      try {
        values.put(
            "comp_time",
            Long.toString(
                LocalDateTime.parse(record.group(1), STAMP)
                    .atZone(ZoneId.systemDefault())
                    .toEpochSecond()));
        ends.put(id, new JobFile(values, Optional.empty()));
      } catch (DateTimeParseException tornLine) {
        // The job then counts as one that the log does not know.
      }
    }
  }

  /** The job, or the elements of the array. */
  SortedMap<JobId, JobFile> of(long number) {
    return ends.subMap(JobId.of(number), JobId.of(number + 1));
  }

  Instant lastEnd() {
    return last;
  }
}
