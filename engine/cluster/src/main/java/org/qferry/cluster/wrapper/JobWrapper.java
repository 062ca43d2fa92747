package org.qferry.cluster.wrapper;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableMap;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.KillSequence;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.dialects.torque.script.PbsPro;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Run;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.FileCopy;
import org.qferry.model.request.value.OldIdentity;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

/** Writes the bash wrapper that goes around a job's untouched script. See {@code common.sh}. */
public final class JobWrapper {
  /** The settings that the wrapper gets as they are, by the names of their variables. */
  private static final Map<String, Key<JobRequest, ?>> OF_THE_JOB =
      new TreeMap<>(
          Map.ofEntries(
              entry("qf_account", Labels.ACCOUNT),
              entry("qf_shell", Launch.SHELL),
              entry("qf_login_shell", Launch.LOGIN_SHELL),
              entry("qf_umask_asked", Launch.UMASK),
              entry("qf_argument_line", Launch.ARGUMENT_LINE),
              entry("qf_command", Launch.COMMAND),
              entry("qf_before", Launch.BEFORE_COMMAND),
              entry("qf_after", Launch.AFTER_COMMAND)));

  private static final Map<String, Key<Queue, ?>> OF_THE_QUEUE =
      new TreeMap<>(
          Map.ofEntries(
              entry("qf_queue_before", Queue.BEFORE_COMMAND),
              entry("qf_queue_after", Queue.AFTER_COMMAND),
              entry("qf_nice", Queue.PROCESS_NICE)));

  /** What the wrapper honours. */
  public static final Set<Key<?, ?>> ACTS_ON =
      Stream.of(
              OF_THE_JOB.values().stream(),
              OF_THE_QUEUE.values().stream(),
              Ulimits.keys(),
              Stream.of(
                  Labels.NAME,
                  Labels.CARRIED,
                  Labels.MAIL_ON,
                  Labels.MAIL_TO,
                  Launch.START_DIRECTORY,
                  Launch.WORK_DIRECTORY,
                  Launch.STDOUT,
                  Launch.STDERR,
                  Launch.STDIN,
                  Launch.EXPORT,
                  Launch.ARGUMENTS,
                  Launch.ALTERED_VARIABLES,
                  Launch.OUTPUT_DIRECTORY,
                  Launch.STAGE_IN,
                  Launch.STAGE_OUT,
                  Launch.PROLOGUE,
                  Launch.EPILOGUE,
                  Launch.INTERACTIVE,
                  Site.MAIL_PROGRAM))
          .<Key<?, ?>>flatMap(keys -> keys)
          .collect(toUnmodifiableSet());

  private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final String COMMON = part("common") + part("spooling") + delivery();
  private static final Map<Dialect, String> PARTS =
      Stream.of(Dialect.values())
          .collect(
              toUnmodifiableMap(
                  dialect -> dialect, dialect -> part(dialect.name().toLowerCase(Locale.ROOT))));

  private final Job job;
  private final JobRequest request;
  private final ShellScript script = new ShellScript();

  private JobWrapper(Job job) {
    this.job = job;
    this.request = job.request();
  }

  /**
   * @param mailer absent if no mail can be sent
   */
  public static Bytes write(Job job, Payload payload, Site site, Optional<Mailer> mailer) {
    JobWrapper wrapper = new JobWrapper(job);
    // Each phase parses all of this, which takes half as long again in a locale with wide
    // characters.
    wrapper.script.code("#!/bin/bash -p").code("qf_locale=(${LC_ALL+\"$LC_ALL\"}) LC_ALL=C");
    wrapper.script.set("qf_server", site.get(Site.SERVER_NAME));
    wrapper.writeIdentity();
    wrapper.writeSize();
    wrapper.writeLaunch(payload);
    wrapper.writePlainSettings(site.queue(job.queue()));
    wrapper.writeMail(mailer);
    wrapper.writePaths();
    wrapper.script.code(COMMON);
    if (job.request().has(Launch.STAGE_IN) || job.request().has(Launch.STAGE_OUT)) {
      wrapper.script.code(part("staging"));
    }
    if (job.request().has(Launch.PROLOGUE) || job.request().has(Launch.EPILOGUE)) {
      wrapper
          .script
          .set("qf_written_resources", wrapper.writtenResources())
          .code(part("user-hooks"));
    }
    return wrapper
        .script
        .code(requireNonNull(PARTS.get(job.request().dialect())))
        .code("qf_main \"$@\"")
        .toBytes();
  }

  /** Whether the job's output goes through pipes, to the copiers of {@code spooling.sh}. */
  public static boolean spoolsOutput(JobRequest request, Payload payload) {
    boolean discardsAll =
        request.get(Launch.STDOUT).filter(OutputFile::isDiscarded).isPresent()
            && request.get(Launch.STDERR).map(OutputFile::isDiscarded).orElse(true);
    return !request.has(Launch.INTERACTIVE)
        && ((Profiles.of(request).has(Trait.SPOOLS_OUTPUT) && !discardsAll) || payload.followed());
  }

  /** How the job is ended, when it is cancelled or out of time. */
  public static KillSequence killSequence(Job job, Site site) {
    return Profiles.of(job.request())
        .killSequence()
        .apply(
            site.queue(job.queue())
                .flatMap(queue -> queue.get(Queue.KILL_DELAY))
                .or(() -> site.get(Site.KILL_DELAY))
                .or(() -> job.request().get(Limits.KILL_DELAY)));
  }

  /** The functions that take a spool file to its destination. */
  public static String delivery() {
    return part("delivery");
  }

  private static String part(String name) {
    return ShellScript.resource(JobWrapper.class, name + ".sh");
  }

  private void writeIdentity() {
    Submitter submitter = job.submission().submitter();
    Account owner = job.owner();
    boolean canLogIn = !owner.shell().matches("|.*/(nologin|false)");
    script
        .set("qf_user", owner.user())
        .set("qf_home", owner.home())
        .set("qf_own_shell", canLogIn ? owner.shell() : "/bin/bash")
        .set("qf_name", request.name())
        .set("qf_old_number", request.get(Labels.CARRIED).map(OldIdentity::number))
        .set("qf_first_queue", job.submission().firstQueue())
        .set("qf_submit_host", submitter.host())
        .set("qf_submit_directory", submitter.directory())
        .set("qf_submitted", Long.toString(job.submission().submitted().toEpochMilli(), 36))
        .setArray(
            "qf_ranges",
            request.get(Timing.ARRAY).stream()
                .flatMap(array -> array.ranges().stream())
                .flatMap(range -> Stream.of(range.first(), range.last(), range.step()))
                .map(number -> Bytes.of(number.toString())))
        .set("qf_written_directory", request.attribute("init_work_dir"))
        .set("qf_written_stdout", request.attribute("-o").or(() -> request.attribute("-oo")))
        .set("qf_written_stderr", request.attribute("-e").or(() -> request.attribute("-eo")))
        .set("qf_written_keep", request.attribute("Keep_Files"))
        .set("qf_written_join", request.attribute("Join_Path"))
        .set("qf_written_name", request.attribute("-J").filter(any -> request.has(Labels.CARRIED)))
        .set("qf_written_requirements", request.attribute("-R"));
  }

  private String writtenResources() {
    return request.attributes().entrySet().stream()
        .filter(attribute -> attribute.getKey().startsWith("Resource_List."))
        .map(
            attribute ->
                attribute.getKey().replace("Resource_List.", "") + "=" + attribute.getValue())
        .collect(joining(","));
  }

  private void writeSize() {
    Optional<Run> run = job.run();
    script
        .set(
            "qf_nodes_asked",
            Integer.toString(request.chunks().stream().mapToInt(Chunk::fewestNodes).sum()))
        .set(
            "qf_tasks_per_node",
            request.chunks().get(0).get(Chunk.TASKS_PER_NODE).orElse(1).toString())
        .set(
            "qf_walltime",
            run.map(Run::timeLimit).orElse(request.get(Limits.WALLTIME)).map(Duration::toSeconds))
        .set(
            "qf_memory_kb",
            run.map(started -> started.allocation().nodes().get(0).memory().kilobytes()))
        .set("qf_job_memory_kb", Ulimits.wholeJobMemory(request).map(Memory::kilobytes))
        .set(
            "qf_cpus_per_task",
            request.chunks().get(0).get(Chunk.CPUS_PER_TASK).orElse(1).toString())
        .set("qf_cpus_asked", Long.toString(request.fewestCpus()))
        .set("qf_is_pbs_pro", PbsPro.runs(request))
        .set("qf_ranks", request.attribute("rank_file"))
        .setArray("qf_limits", Ulimits.arguments(request).map(Bytes::of));
  }

  private void writeLaunch(Payload payload) {
    Export altered = request.get(Launch.ALTERED_VARIABLES).orElse(Export.NONE);
    script
        .setArray("qf_dropped_variables", altered.except().stream().map(Bytes::of))
        .setArray("qf_altered_variables", altered.from(Environment.EMPTY).entries().stream())
        .set(
            "qf_has_interpreter",
            payload.script().raw().startsWith("#!") && !request.has(Launch.COMMAND))
        .setArray("qf_arguments", request.list(Launch.ARGUMENTS).stream())
        .set(
            "qf_umask",
            request.get(Launch.UMASK).orElse(job.submission().submitter().umask()).toString())
        .set("qf_followed", payload.followed())
        .set("qf_spools", spoolsOutput(request, payload))
        .set("qf_interactive", request.has(Launch.INTERACTIVE));
  }

  private void writePlainSettings(Optional<Queue> queue) {
    OF_THE_JOB.forEach((name, key) -> script.set(name, request.get(key)));
    OF_THE_QUEUE.forEach((name, key) -> script.set(name, queue.flatMap(its -> its.get(key))));
  }

  private void writeMail(Optional<Mailer> mailer) {
    List<String> recipients =
        request.list(Labels.MAIL_TO).stream().filter(Mailer::isAddress).toList();
    script
        .set("qf_mail_program", mailer.map(Mailer::program))
        .set("qf_mail_takes_subject", mailer.map(Mailer::takesSubject).orElse(false))
        .setArray(
            "qf_mail_to",
            (recipients.isEmpty() ? Stream.of(job.owner().user()) : recipients.stream())
                .map(Bytes::of))
        .setArray(
            "qf_mail_on",
            request.list(Labels.MAIL_ON).stream()
                .map(event -> Bytes.of(event.name().toLowerCase(Locale.ROOT))));
  }

  private void writePaths() {
    PathTemplate submitted =
        PathTemplate.of(new PathTemplate.Gap(PathTemplate.Field.SUBMIT_DIRECTORY));
    script
        // A function, because the dialect's part is yet to say what an index looks like.
        .code("qf_resolve_directories() {")
        .code("qf_start_directory=" + word(request.get(Launch.START_DIRECTORY).orElse(submitted)))
        .code("qf_work_directory=" + word(request.get(Launch.WORK_DIRECTORY).orElse(submitted)))
        .code(assignment("qf_output_directory", Launch.OUTPUT_DIRECTORY))
        .code(assignment("qf_prologue", Launch.PROLOGUE))
        .code(assignment("qf_epilogue", Launch.EPILOGUE))
        .code("}")
        .set(
            "qf_start_directory_asked",
            request
                .origin(Launch.START_DIRECTORY)
                .filter(from -> !(from instanceof Origin.Default))
                .isPresent())
        .set("qf_stdout_appends", request.get(Launch.STDOUT).map(OutputFile::append).orElse(false))
        .set("qf_stderr_appends", request.get(Launch.STDERR).map(OutputFile::append).orElse(false))
        // A function, because these paths may use the variables that the wrapper is yet to set.
        .code("qf_resolve_paths() {")
        .code("qf_stdout=" + request.get(Launch.STDOUT).map(file -> word(file.path())).orElse(""))
        .code("qf_stderr=" + request.get(Launch.STDERR).map(file -> word(file.path())).orElse(""))
        .code(assignment("qf_stdin", Launch.STDIN));
    writeCopies("qf_stage_in", request.list(Launch.STAGE_IN));
    writeCopies("qf_stage_out", request.list(Launch.STAGE_OUT));
    script.code("}");
  }

  private String assignment(String name, Key<JobRequest, PathTemplate> path) {
    return name + "=" + request.get(path).map(JobWrapper::word).orElse("");
  }

  /** As {@code staging.sh} reads them. */
  private void writeCopies(String name, List<FileCopy> copies) {
    int at = 0;
    for (FileCopy copy : copies) {
      for (String word :
          List.of(
              word(copy.from()),
              word(copy.to()),
              ShellScript.quote(copy.host()),
              copy.append() ? "yes" : "")) {
        script.code(name + "[" + at++ + "]=" + word);
      }
    }
  }

  /** For the right of an assignment, where bash neither splits nor globs what it expands. */
  private static String word(PathTemplate path) {
    return path.parts().stream().map(JobWrapper::word).collect(joining());
  }

  private static String word(PathTemplate.Part part) {
    if (part instanceof PathTemplate.Variable variable
        && VARIABLE_NAME.matcher(variable.name()).matches()) {
      return "${" + variable.name() + "-" + ShellScript.quote(variable.written()) + "}";
    }
    if (!(part instanceof PathTemplate.Gap gap)) {
      return ShellScript.quote(part.toString());
    }
    return switch (gap.field()) {
      case SUBMIT_DIRECTORY -> "${qf_submit_directory}";
      case HOME -> "${qf_home}";
      case USER -> "${qf_user}";
      case NAME -> "${qf_name}";
      case NUMBER -> padded("${qf_number}", gap.width());
      case OWN_NUMBER -> padded("${SLURM_JOB_ID}", gap.width());
      case INDEX -> padded("${qf_path_index}", gap.width());
      case INDEX_DIGIT -> padded("${qf_path_index: -1}", gap.width());
      case RESTARTS -> padded("${SLURM_RESTART_COUNT:-0}", gap.width());
      case FULL_ID -> "${qf_full_id}";
      case NODE -> "${QFERRY_SLOTS%% *}";
    };
  }

  private static String padded(String number, int width) {
    return width == 0 ? number : "$(printf %0" + width + "d \"" + number + "\")";
  }
}
