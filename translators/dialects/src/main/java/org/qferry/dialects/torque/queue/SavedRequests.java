package org.qferry.dialects.torque.queue;

import static java.util.stream.Collectors.joining;
import static org.qferry.dialects.queue.SavedJob.option;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.job.Job;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;

/** Turns a saved job's attributes into the options of qsub that ask for the same. */
final class SavedRequests {
  private static final String RESOURCE = "Resource_List.";

  /** The server works these out from the others. */
  private static final Set<String> DERIVED = Set.of("nodect", "neednodes", "procct");

  private static final Map<String, String> OPTIONS =
      new TreeMap<>(
          Map.of(
              "Account_Name",
              "-A",
              "Mail_Points",
              "-m",
              "Mail_Users",
              "-M",
              "Priority",
              "-p",
              "Shell_Path_List",
              "-S",
              "job_arguments",
              "-F",
              "Join_Path",
              "-j",
              "Keep_Files",
              "-k",
              "Checkpoint",
              "-c"));

  /** A longer list of variables is taken to come from -V, which no listing shows. */
  private static final int LONGEST_LIST_SHOWN = 1024;

  private SavedRequests() {}

  /**
   * Alike for the elements of an array, unless they have been changed.
   *
   * @param array its indexes and limit, as -t takes them
   * @param dependency as {@link #dependency} gives it
   * @param shared the variables that the job or its array is started with
   */
  static SavedJob.Request of(
      JobFile job,
      Optional<String> array,
      Optional<String> dependency,
      Environment shared,
      Site site) {
    String queue = job.text("queue").orElse("");
    String suffix =
        job.text(JobFile.ID)
            .flatMap(JobFile::id)
            .filter(id -> id.index().isPresent())
            .map(id -> "-" + id.index().getAsInt())
            .orElse("");
    Environment own = variables(job).orElse(shared);
    List<GivenOption> options =
        new ArrayList<>(
            List.of(option("-q", queue), option("-r", job.is("Rerunable") ? "y" : "n")));
    Map.of("Job_Name", "-N", "Output_Path", "-o", "Error_Path", "-e").entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            each ->
                job.bytes(each.getKey())
                    .map(Bytes::raw)
                    .map(
                        raw ->
                            raw.endsWith(suffix)
                                ? raw.substring(0, raw.length() - suffix.length())
                                : raw)
                    .ifPresent(raw -> options.add(option(each.getValue(), Bytes.ofRaw(raw)))));
    OPTIONS.forEach(
        (attribute, name) ->
            job.bytes(attribute).ifPresent(value -> options.add(option(name, value))));
    array.ifPresent(indexes -> options.add(option("-t", indexes)));
    own.bytes("PBS_O_INITDIR").ifPresent(directory -> options.add(option("-d", directory)));
    new TreeMap<>(job.values())
        .forEach(
            (name, value) -> {
              if (name.startsWith(RESOURCE)
                  && !DERIVED.contains(name.substring(RESOURCE.length()))
                  && !isDefault(name, value, queue, site)) {
                options.add(
                    option("-l", Bytes.ofRaw(name.substring(RESOURCE.length()) + "=" + value)));
              }
            });
    dependency.ifPresent(text -> options.add(option("-W", "depend=" + text)));
    job.number("umask")
        .ifPresent(mask -> options.add(option("-W", "umask=0" + Long.toOctalString(mask))));
    Stream.of("stagein", "stageout", "x")
        .forEach(
            name -> job.text(name).ifPresent(text -> options.add(option("-W", name + "=" + text))));
    if (job.is("node_exclusive")) {
      options.add(SavedJob.flag("-n"));
    }
    job.text("kill_delay").ifPresent(seconds -> options.add(option("-K", seconds)));
    return new SavedJob.Request(
        queue, options, withOwnOutputs(rest(job, own, shared), job, suffix));
  }

  /** A path that qalter gave to one element has no index, which -o and -e would add. */
  private static JobRequest withOwnOutputs(JobRequest rest, JobFile job, String suffix) {
    Map<Key<JobRequest, OutputFile>, String> attributes =
        switch (job.text("Join_Path").orElse("n")) {
          case "oe" -> Map.of(Launch.STDOUT, "Output_Path");
          case "eo" -> Map.of(Launch.STDOUT, "Error_Path");
          default -> Map.of(Launch.STDOUT, "Output_Path", Launch.STDERR, "Error_Path");
        };
    JobRequest request = rest;
    for (Map.Entry<Key<JobRequest, OutputFile>, String> each : attributes.entrySet()) {
      String path = job.text(each.getValue()).orElse("").replaceFirst("^[^/]*:", "");
      if (!path.endsWith(suffix)
          && path.matches("/[^$]*[^$/]")
          && job.text("Keep_Files").orElse("n").equals("n")) {
        request =
            request.with(
                each.getKey(),
                new OutputFile(PathTemplate.of(new PathTemplate.Literal(path)), false),
                StateFiles.ORIGIN);
      }
    }
    return request;
  }

  private static JobRequest rest(JobFile job, Environment own, Environment shared) {
    Environment shown =
        own.block().length() > LONGEST_LIST_SHOWN
            ? own.keeping(name -> name.startsWith("PBS_O_"))
            : own;
    JobRequest rest =
        JobRequest.empty(Dialect.PBS)
            .withAttribute(
                JobFile.VARIABLES, shown.entries().stream().map(Bytes::text).collect(joining(",")))
            .withAttribute("submit_args", job.text("submit_args").orElse(""));
    if (job.time("Execution_Time").isPresent()) {
      rest = rest.with(Timing.BEGIN, job.time("Execution_Time").get(), StateFiles.ORIGIN);
    }
    if (job.text("interactive").filter(port -> !port.matches("(?i)0|false")).isPresent()) {
      rest = rest.with(Launch.INTERACTIVE, Launch.Interaction.TERMINAL, StateFiles.ORIGIN);
    }
    if (!own.equals(shared)) {
      List<Export.Named> named =
          own.entries().stream().map(entry -> OptionValues.variable(entry.raw())).toList();
      List<String> gone =
          shared.keeping(name -> own.bytes(name).isEmpty()).entries().stream()
              .map(entry -> entry.text().split("=", 2)[0])
              .toList();
      rest = rest.with(Launch.ALTERED_VARIABLES, new Export(false, named, gone), StateFiles.ORIGIN);
    }
    return rest;
  }

  /** Without those that differ between elements, or that a listing works out again. */
  static Optional<Environment> variables(JobFile job) {
    return job.variables()
        .map(
            all -> all.keeping(name -> !name.equals("PBS_ARRAYID") && !name.equals("PBS_O_QUEUE")));
  }

  /**
   * It is left to be added as a default again, since a default may lie outside the queue's bounds.
   */
  private static boolean isDefault(String attribute, String value, String queue, Site site) {
    return Stream.concat(
            site.queue(queue).stream().flatMap(its -> its.list(Queue.JOB_DEFAULTS).stream()),
            site.list(Site.JOB_DEFAULTS).stream())
        .flatMap(fallback -> fallback.attribute(attribute).stream())
        .findFirst()
        .equals(Optional.of(value));
  }

  /** What the job still waits for. The {@code before} entries only mirror those of other jobs. */
  static Optional<String> dependency(JobFile job) {
    return job.text("depend")
        .map(
            all ->
                Stream.of(all.split(","))
                    .filter(clause -> !clause.startsWith("before") && !clause.equals("on:0"))
                    .collect(joining(",")))
        .filter(open -> !open.isEmpty());
  }

  /**
   * @param hasDependency it then has the system's hold for that, and an administrator's cannot be
   *     told from it
   */
  static Set<Job.Hold> holds(JobFile job, boolean hasDependency) {
    Set<Job.Hold> holds = EnumSet.noneOf(Job.Hold.class);
    List<Job.Hold> byBit = List.of(Job.Hold.USER, Job.Hold.OPERATOR, Job.Hold.SYSTEM);
    for (int bit = 0; bit < byBit.size(); bit++) {
      if ((job.number("Hold_Types").orElse(0L) >> bit & 1) != 0
          || job.text("Hold_Types").orElse("").indexOf("uos".charAt(bit)) >= 0) {
        holds.add(byBit.get(bit));
      }
    }
    if (hasDependency) {
      holds.remove(Job.Hold.SYSTEM);
    }
    return holds;
  }
}
