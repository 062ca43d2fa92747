package org.qferry.shims.slurm.list;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmCommand;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.slurm.view.SlurmState;
import org.qferry.shims.slurm.view.Usage;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** {@code sacct}, over the jobs that the engine still knows. */
public final class Sacct {
  public static final Shim COMMAND =
      new SlurmCommand(
          "--account|--accounts|-A= --allocations|-X --allusers|-a --brief|-b --delimiter= --endtime|-E= --format|--fields|-o= --helpformat|-e --jobs|-j= --name="
              + " --nodelist|-N= --noheader|-n --parsable|-p --parsable2|-P --partition|-r= --starttime|-S= --state|-s= --user|--uid|-u=",
          "--clusters|-M= --duplicates|-D --json --long|-l --qos|-q= --truncate|-T --units= --yaml",
          "",
          Sacct::run);

  private static final Pattern COLUMN = Pattern.compile("(\\w+)(?:%(-?)([0-9]{1,4}))?");

  /**
   * @param isScript whether this is the line of the job's script, rather than of its allocation
   */
  private record Row(SlurmJob shown, boolean isScript, Cluster cluster) {
    Job job() {
      return shown.job();
    }

    Object ofAllocation(Object value) {
      return isScript ? "" : value;
    }

    String step() {
      return isScript ? ".batch" : "";
    }
  }

  /**
   * @param width negative to align it on the left
   */
  private record Field(String name, int width, Function<Row, Object> value) {
    String cell(String text) {
      int room = Math.abs(width);
      String cut = text.length() <= room ? text : text.substring(0, Math.max(0, room - 1)) + "+";
      return width < 0 ? Text.left(cut, room) : Text.right(cut, room);
    }
  }

  private static final List<Field> FIELDS =
      List.of(
          new Field("JobID", -12, row -> row.shown().id() + row.step()),
          new Field("JobIDRaw", -12, row -> JobFacts.ownNumber(row.job()) + row.step()),
          new Field("JobName", 10, row -> row.isScript() ? "batch" : JobFacts.name(row.job())),
          new Field("Partition", 10, row -> row.ofAllocation(row.shown().partition())),
          new Field(
              "Account", 10, row -> Text.plain(row.job().request().get(Labels.ACCOUNT).orElse(""))),
          new Field("User", 9, row -> row.ofAllocation(row.job().owner().user())),
          new Field("Group", 9, row -> row.ofAllocation(row.job().owner().group())),
          new Field("AllocCPUS", 10, row -> JobFacts.cpus(row.job())),
          new Field("NCPUS", 10, row -> JobFacts.cpus(row.job())),
          new Field("NNodes", 8, row -> JobFacts.nodes(row.job())),
          new Field("NTasks", 8, row -> row.isScript() ? 1 : ""),
          new Field(
              "AllocTRES",
              10,
              row -> row.job().run().isPresent() ? row.shown().trackedResources() : ""),
          new Field(
              "NodeList",
              15,
              row -> row.job().run().isPresent() ? row.shown().nodeList() : "None assigned"),
          new Field(
              "State",
              10,
              row ->
                  row.shown().state() == SlurmState.COMPLETING
                      ? SlurmState.RUNNING
                      : row.shown().state()),
          new Field("Reason", 22, row -> row.ofAllocation(row.shown().reason())),
          new Field("ExitCode", 8, row -> row.shown().exitCode()),
          new Field(
              "Submit",
              19,
              row -> row.shown().time(Optional.of(row.job().submission().submitted()), "")),
          new Field(
              "Start", 19, row -> row.shown().time(row.job().run().map(Run::started), "Unknown")),
          new Field(
              "End", 19, row -> row.shown().time(row.job().ending().map(Ending::at), "Unknown")),
          new Field("Elapsed", 10, row -> SlurmValues.printTime(row.shown().elapsed())),
          new Field("ElapsedRaw", 10, row -> row.shown().elapsed().toSeconds()),
          new Field(
              "Timelimit",
              10,
              row ->
                  row.ofAllocation(
                      row.shown().timeLimit().map(SlurmValues::printTime).orElse("UNLIMITED"))),
          new Field(
              "CPUTime",
              10,
              row ->
                  SlurmValues.printTime(
                      row.shown().elapsed().multipliedBy(JobFacts.cpus(row.job())))),
          new Field(
              "TotalCPU",
              10,
              row -> SlurmValues.printTime(row.cluster().usage(row.job()).cpuTime())),
          new Field(
              "ReqMem", 10, row -> row.ofAllocation(SlurmJob.size(row.shown().leastMemory()))),
          new Field(
              "MaxRSS",
              10,
              row ->
                  row.isScript()
                      ? row.cluster().usage(row.job()).peakResident().kilobytes() + "K"
                      : ""),
          new Field(
              "Comment",
              14,
              row ->
                  row.ofAllocation(Text.plain(row.job().request().get(Labels.COMMENT).orElse("")))),
          new Field("WorkDir", 20, row -> row.ofAllocation(row.shown().workDirectory())));

  private Sacct() {}

  private static int run(Options options, Invocation call, Cluster cluster) throws Complaint {
    if (options.has("--helpformat")) {
      FIELDS.forEach(field -> call.out().println(field.name()));
      return 0;
    }
    String usual =
        options.has("--brief")
            ? "JobID,State,ExitCode"
            : "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
    List<Field> fields = new ArrayList<>();
    for (String item :
        options
            .value("--format")
            .or(() -> call.environment().get("SACCT_FORMAT"))
            .orElse(usual)
            .split("[, ]+")) {
      fields.add(field(item, call));
    }
    List<Job> jobs = chosen(options, call, cluster);
    if (!options.has("--noheader")) {
      call.out().println(line(fields, Field::name, options));
      if (!options.hasAny("--parsable", "--parsable2")) {
        call.out().println(line(fields, field -> "-".repeat(Math.abs(field.width())), options));
      }
    }
    for (SlurmJob shown : SlurmJob.of(jobs, true, call.now())) {
      boolean ranScript =
          shown.job().run().isPresent()
              && !shown.request().has(Launch.INTERACTIVE)
              && !options.has("--allocations");
      for (boolean isScript : ranScript ? List.of(false, true) : List.of(false)) {
        call.out()
            .println(
                line(
                    fields,
                    field -> field.value().apply(new Row(shown, isScript, cluster)).toString(),
                    options));
      }
    }
    return 0;
  }

  private static Field field(String item, Invocation call) throws Complaint {
    Matcher parts = COLUMN.matcher(item);
    String name = parts.matches() ? parts.group(1).toLowerCase(Locale.ROOT) : item;
    Field field =
        FIELDS.stream()
            .filter(known -> known.name().toLowerCase(Locale.ROOT).startsWith(name))
            .findFirst()
            .orElseThrow(() -> Usage.error(call, "Invalid field requested: \"" + item + "\""));
    return parts.matches() && parts.group(3) != null
        ? new Field(field.name(), Integer.parseInt(parts.group(2) + parts.group(3)), field.value())
        : field;
  }

  private static String line(List<Field> fields, Function<Field, String> text, Options options) {
    if (options.hasAny("--parsable", "--parsable2")) {
      String delimiter = options.value("--delimiter").orElse("|");
      return fields.stream()
          .map(text)
          .collect(joining(delimiter, "", options.has("--parsable") ? delimiter : ""));
    }
    return fields.stream().map(field -> field.cell(text.apply(field)) + " ").collect(joining());
  }

  private static List<Job> chosen(Options options, Invocation call, Cluster cluster)
      throws Complaint {
    List<String> ids =
        SlurmIds.split(options.value("--jobs").orElse("")).stream()
            .map(id -> id.replaceFirst("\\.batch$", ""))
            .toList();
    boolean everyones =
        !ids.isEmpty() || options.hasAny("--allusers", "--user") || call.caller().isRoot();
    Instant from = moment(options.value("--starttime"), call).orElse(Instant.MIN);
    Instant to = moment(options.value("--endtime"), call).orElse(Instant.MAX);
    return (ids.isEmpty() ? cluster.jobs() : SlurmIds.jobs(ids, call, cluster))
        .stream()
            .filter(JobFilter.of(options, "--state", call))
            .filter(
                job ->
                    cluster.maySee(call.caller(), job)
                        && (everyones || job.belongsTo(call.caller())))
            .filter(
                job ->
                    !job.submission().submitted().isAfter(to)
                        && job.ending().map(ending -> !ending.at().isBefore(from)).orElse(true))
            .toList();
  }

  private static Optional<Instant> moment(Optional<String> text, Invocation call) throws Complaint {
    try {

      return text.isEmpty()
          ? Optional.empty()
          : Optional.of(SlurmValues.pastMoment(text.get(), call.now()));
    } catch (SyntaxException e) {
      throw Usage.error(
          call, "Invalid time specification: " + text.orElse("") + ": " + e.getMessage());
    }
  }
}
