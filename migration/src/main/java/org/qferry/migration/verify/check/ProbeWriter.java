package org.qferry.migration.verify.check;

import static java.util.stream.Collectors.joining;

import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.script.Reading;
import org.qferry.migration.verify.probe.OldOutcome;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.model.Bytes;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.header.SbatchWriter;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.submit.AdmittedJobWriter;

/** The two ways in which an old job comes to Slurm, as sbatch's options. */
public final class ProbeWriter {
  /** These decide nothing about a job's admission, and a probe must write no file and no mail. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "--(mail-.*|output|error|input|open-mode|chdir|job-name|comment|begin|deadline|hold|wait|export|dependency|kill-on-invalid-dep)");

  /** A submit filter can tell the old commands' jobs by this variable. */
  static final String FROM_OLD_COMMAND = "--export=ALL,QFERRY_BACKEND=slurm";

  private final OldSystem old;
  private final ClusterSite cluster;
  private final TranslateOptions withoutDefaults;

  /**
   * @param cluster as the old commands see it
   */
  public ProbeWriter(OldSystem old, ClusterSite cluster) {
    this.old = old;
    this.cluster = cluster;
    Site site = old.site();
    withoutDefaults =
        TranslateOptions.at(
            new Site(
                site.dialect(),
                site.settings().without(Site.JOB_DEFAULTS).without(Site.DEFAULT_QUEUES),
                site.nodes(),
                site.queues()),
            old.now().atZone(ZoneOffset.UTC));
  }

  public String partition(String queue) {
    return cluster.partition(queue);
  }

  /** Just what the job asks for, as one who has moved to sbatch would type it. */
  public List<String> plain(Reading job) {
    JobRequest request = job.request();
    Reading bare =
        OldSystem.asking(job, request.without(Labels.QUEUES).without(Launch.INTERACTIVE));
    return Stream.concat(
            request.get(Labels.QUEUES).stream()
                .map(
                    queues ->
                        queues.stream()
                            .map(this::partition)
                            .collect(joining(",", "--partition=", ""))),
            words(
                SbatchWriter.write(bare, withoutDefaults).options().stream()
                    .filter(option -> option.origin() instanceof Origin.CommandLine)))
        .toList();
  }

  /** The same, of a probe that the old command can read. */
  public List<String> plain(Probe probe) {
    return plain(old.read(probe).orElseThrow());
  }

  /** What qferry's qsub or bsub sends, once the old site's rules have admitted the job. */
  public List<String> ofOldCommand(OldOutcome.Runs job, Account owner) throws RefusedException {
    return words(
            AdmittedJobWriter.write(job.admitted(), owner, cluster, old.now()).options().stream())
        .toList();
  }

  private static Stream<String> words(Stream<SbatchOption> options) {
    return options
        .filter(option -> !LEFT_OUT.matcher(option.name()).matches())
        .map(option -> option.name() + (option.value().isEmpty() ? "" : "=" + option.value()));
  }

  /** The probe, as typed at the old site. */
  public String typed(Probe probe) {
    String command = Profiles.of(old.dialect()).names().submitCommand();
    return probe.user().user() + ": " + typed(command, probe.options(old.dialect()));
  }

  public static String typed(String command, List<String> options) {
    return Slurm.commandLine(
            Stream.concat(Stream.of(command), options.stream()).map(Bytes::of).toList())
        .text()
        .strip();
  }
}
