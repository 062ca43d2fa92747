package org.qferry;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.qferry.cluster.wrapper.BatchScript;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.lsf.script.BsubOptions;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.Hints;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.torque.script.QsubOptions;
import org.qferry.embedded.EmbeddedSite;
import org.qferry.local.launch.JobRunner;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.queue.Scheduler;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.shims.CommandFamily;
import org.qferry.slurm.submit.AdmittedJobWriter;
import org.qferry.slurm.submit.SbatchPlanner;

/**
 * Walks the option tables of qsub and bsub. Each option is refused, or is a hint, or changes what
 * both back ends are given. The contract and the transcripts then show what comes of that.
 */
class OptionsTest {
  /** Values for the options whose usual one, 2, will not do, and whatever must go with them. */
  private static final Map<String, String> SAMPLES =
      Stream.of(
              """
          qsub -m b|qsub -l walltime=60|qsub -W umask=027|qsub -L tasks=2|qsub -a 203001010000|qsub -r n|qsub -S /bin/sh
          qsub -v A=1|qsub -j oe|qsub -k o|qsub -d /tmp|qsub -M a@example.org|qsub -x -I true
          bsub -gpu num=1|bsub -R rusage[mem=5]|bsub -b 2030:1:1:0:0|bsub -t 2030:1:1:0:0|bsub -w 1|bsub -env none|bsub -f a>b
          bsub -wa USR1 -wt 1|bsub -wt 1 -wa USR1|bsub -u a@example.org|bsub -m n1
          """
                  .split("[|\n]"))
          .collect(
              Collectors.toMap(
                  sample -> sample.replaceFirst("^(\\S+ \\S+).*", "$1"), sample -> sample));

  /** The command or the back end itself carries these out, as the file beside each shows. */
  private static final Map<String, String> SHOWN_IN =
      Stream.of(
              """
          qsub -C conformance/torque|qsub -z conformance/torque|qsub -u contract|qsub -X contract|qsub -h contract|qsub -q contract
          qsub -p contract|bsub -sp contract|bsub -is conformance/openlava|bsub -Zs conformance/openlava|bsub -hostfile contract|bsub -pack contract
          bsub -w contract|bsub -g conformance/openlava|bsub -U contract|bsub -H contract|bsub -K contract|bsub -XF contract|bsub -q contract|bsub -ti contract|bsub -Jd contract|bsub -G contract
          """
                  .split("[|\n]"))
          .collect(
              Collectors.toMap(
                  line -> line.replaceFirst(" \\S+$", ""), line -> line.replaceFirst(".* ", "")));

  private static final Origin HERE = new Origin.Default("the test");
  private static final Account OWNER =
      new Account("ann", 1000, "lab", 1000, List.of("lab"), "/home/ann", "/bin/sh");
  private static final Site SITE =
      new Site(
          Optional.empty(),
          Settings.none(),
          List.of(new Node("n1", HERE, Settings.of(Node.CPUS, 8, HERE))),
          List.of(new Queue("q", HERE, Settings.none())));

  static Stream<Arguments> options() {
    return Stream.concat(
        QsubOptions.TABLE.options().stream()
            .filter(option -> !option.name().startsWith("--"))
            .map(option -> Arguments.of(Dialect.PBS, option.name(), option)),
        BsubOptions.TABLE.options().stream()
            .filter(option -> !option.name().matches("-[hV]"))
            .map(option -> Arguments.of(Dialect.LSF, option.name(), option)));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("options")
  void anOptionIsHonouredOrRefusedOrAHint(Dialect dialect, String name, KnownOption option)
      throws Exception {
    String key = Profiles.of(dialect).names().submitCommand() + " " + name;
    Reading reading =
        read(dialect, SAMPLES.getOrDefault(key, key + (option.takesValue() ? " 2" : "")));
    if (option.effect() == KnownOption.Effect.REFUSED) {
      assertThat(reading.mistakes())
          .extracting(Mistake::kind)
          .containsExactly(ScriptCode.NOT_HONOURED);
    } else if (option.effect() == KnownOption.Effect.NONE) {
      assertThat(Hints.isHint(dialect, name)).isTrue();
    } else if (SHOWN_IN.containsKey(key)) {
      assertThat(textUnder(SHOWN_IN.get(key)))
          .as("the cases that give %s", key)
          .containsPattern("(sub|pbs|lsf) ([^\\n]* )?" + name + "\\b");
    } else {
      JobRequest request = reading.request();
      JobRequest plain = read(dialect, key.equals("bsub -rn") ? "bsub -r" : "").request();
      List<Key<JobRequest, ?>> changed =
          request.settings().keys().stream()
              .filter(each -> !request.get(each).equals(plain.get(each)))
              .toList();
      assertThat(reading.diagnostics()).as("the findings for %s", key).isEmpty();
      assertThat(request.settings().keys().equals(plain.settings().keys()) && changed.isEmpty())
          .as("whether %s changes nothing", key)
          .isFalse();
      assertThat(changed)
          .as("what the built-in engine must act on")
          .allMatch(
              each ->
                  Scheduler.ACTS_ON.contains(each)
                      || JobRunner.ACTS_ON.contains(each)
                      || each.equals(Launch.FORWARD_X11));
      // A site's own kill delay overrides the job's, and Slurm always has one.
      if (!changed.equals(List.of(Limits.KILL_DELAY))) {
        assertThat(onSlurm(request))
            .as("what Slurm is given for %s", key)
            .isNotEqualTo(onSlurm(plain));
      }
    }
  }

  @Test
  void everyHintOfSbatchHasItsReasonAndTheRestAreRefused() {
    for (KnownOption option : CommandFamily.command("srun").orElseThrow().options()) {
      assertThat(
              Hints.isHint(Dialect.SLURM, option.name())
                  || option.effect() != KnownOption.Effect.NONE)
          .as(option.name())
          .isTrue();
    }
    assertThat(read(Dialect.SLURM, "sbatch --export-file=a").mistakes())
        .extracting(Mistake::kind)
        .containsExactly(ScriptCode.NOT_HONOURED);
    assertThat(read(Dialect.SLURM, "sbatch --wckey=a").mistakes()).isEmpty();
  }

  private static Reading read(Dialect dialect, String command) {
    JobReader reader = JobReaders.of(dialect);
    Context context =
        Context.toSubmit(
            Environment.EMPTY,
            Instant.EPOCH.atZone(ZoneOffset.UTC),
            Optional.of(SITE),
            "/tmp"::equals);
    CommandLine line = reader.parse(Stream.of(command.split(" ")).skip(1).map(Bytes::of).toList());
    return reader.read(line, Optional.of(SourceFile.of("job", "#!/bin/sh\ntrue\n")), context);
  }

  /** The options of sbatch, its script and its variables. Nothing may be left out. */
  private static String onSlurm(JobRequest request) throws RefusedException {
    SbatchHeader header =
        AdmittedJobWriter.write(
            new Admission.Admitted(request, "q", List.of("q")), OWNER, () -> SITE, Instant.EPOCH);
    assertThat(header.diagnostics())
        .extracting(Diagnostic::code)
        .doesNotContain(TranslateCode.NOT_TRANSLATED.id());
    Submission submission =
        new Submission(
            1,
            request,
            new Submitter(OWNER, "head", Bytes.of("/work"), new Umask(0)),
            Instant.EPOCH,
            "q",
            List.of("q"),
            List.of());
    BatchScript script =
        new BatchScript(
            SbatchPlanner.draft(submission),
            new Payload(Bytes.EMPTY, Environment.EMPTY, false),
            SITE,
            Optional.empty(),
            "q",
            List.of(),
            "",
            false,
            Optional.empty());
    return header.options().stream().map(each -> each.name() + each.value()).toList()
        + script.replacement().text()
        + request.get(Launch.EXPORT);
  }

  private static String textUnder(String folder) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files =
        Files.walk(EmbeddedSite.CHECKOUT.resolve("test-scripts").resolve(folder), 2)) {
      for (Path file : files.filter(each -> each.toString().matches(".*\\.(sh|t)")).toList()) {
        text.append(Bytes.of(Files.readAllBytes(file)).raw());
      }
    }
    return text.toString();
  }
}
