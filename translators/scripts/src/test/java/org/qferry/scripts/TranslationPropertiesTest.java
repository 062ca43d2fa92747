package org.qferry.scripts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ValueText;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.Per;
import org.qferry.model.source.Key;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.Translation;

class TranslationPropertiesTest {
  private static final Context CONTEXT = Scripts.USUAL.context(path -> false);
  private static final List<List<String>> PBS =
      List.of(
          List.of(
              "-l nodes=@:ppn=@",
              "-l nodes=@",
              "-l procs=@",
              "-l ncpus=@",
              "-l nodes=@:ppn=2:gpus=@",
              "-l select=@:ncpus=@:ngpus=@",
              "-l select=@:ncpus=8:mpiprocs=4",
              "-L tasks=@:lprocs=@"),
          List.of("-l mem=@gb", "-l mem=@@@mb", "-l pmem=@@0mb"),
          List.of("-l walltime=@@@", "-l walltime=@:@@", "-l walltime=@:@@:00:0@"),
          List.of("-N job@", "-N 'a#\"b\\c'"),
          List.of("-t 1-@%2", "-t @,1@", "-J 1-9:@"),
          List.of("-o out@", "-o /x/y/", "-o 'a b%j'", "-o ${PBS_JOBNAME}.log"),
          List.of("-e err@", "-j oe", "-j eo"),
          List.of("-d /work", "-d sub"),
          List.of("-V", "-v A,B=@"),
          List.of("-q q@ -A acct -h"),
          List.of("-W depend=afterok:@:1@,afternotok:2@"));
  private static final List<List<String>> LSF =
      List.of(
          List.of(
              "-n @",
              "-n @ -R span[hosts=1]",
              "-n 12 -R span[ptile=4]",
              "-nnodes @",
              "-n @ -R affinity[core(2)]"),
          List.of("-R rusage[mem=@@0]", "-R \"rusage[mem=@GB]\""),
          List.of("-W @@", "-W @:@"),
          List.of("-J job@", "-J \"a b[1-@]%3\""),
          List.of("-o out.%J", "-oo /x/", "-o 50%"),
          List.of("-cwd /work", "-cwd sub"),
          List.of("-gpu num=@", "-gpu num=@/task"),
          List.of("-env none", "-env \"all, A=@\""),
          List.of("-q q@ -P acct -H"),
          List.of("-w \"done(@) || ended(1@)\""));

  /** Some of the choices, in any order, with a digit for each {@code @}. */
  private static String header(long seed) {
    Random random = new Random(seed);
    boolean pbs = random.nextBoolean();
    List<String> lines = new ArrayList<>();
    for (List<String> choices : pbs ? PBS : LSF) {
      if (random.nextInt(3) > 0) {
        lines.add(
            Pattern.compile("@")
                .matcher(choices.get(random.nextInt(choices.size())))
                .replaceAll(at -> Integer.toString(1 + random.nextInt(9))));
      }
    }
    lines.add(pbs ? "-r n" : "-rn");
    Collections.shuffle(lines, random);
    return lines.stream()
        .map(line -> (pbs ? "#PBS " : "#BSUB ") + line + "\n")
        .collect(joining("", "#!/bin/bash\n", ""));
  }

  private static JobRequest read(String script) {
    SourceFile file = new SourceFile("job.sh", Bytes.ofRaw(script));
    Reading reading = JobReaders.of(JobReaders.guess(file).orElseThrow()).read(file, CONTEXT);
    assertThat(reading.mistakes()).isEmpty();
    return reading.request();
  }

  private static int hosts(JobRequest job) {
    Chunk chunk = job.chunks().get(0);
    return chunk.is(Chunk.PACKABLE) ? 1 : chunk.fewestNodes();
  }

  private static long megabytes(JobRequest job) {
    Chunk chunk = job.chunks().get(0);
    return job.get(Resources.MEMORY)
        .map(
            memory ->
                memory
                    .size()
                    .orElseThrow()
                    .times(
                        Map.of("job", 1, "node", hosts(job), "cpu", chunk.fewestCpus())
                            .get(memory.basis())))
        .or(() -> job.get(Resources.MEMORY_PER_PROCESS).map(each -> each.times(chunk.fewestCpus())))
        .orElse(Memory.ZERO)
        .megabytes();
  }

  private static int gpus(JobRequest job) {
    Chunk chunk = job.chunks().get(0);
    return chunk.get(Chunk.GPUS).orElse(0) * hosts(job)
        + job.list(Resources.GPUS).stream()
            .mapToInt(
                gpus -> gpus.count() * (gpus.per() == Per.TASK ? chunk.fewestTasks() : hosts(job)))
            .sum();
  }

  /** Outside an array, a job's two numbers are one. */
  private static Optional<String> file(JobRequest job, Key<JobRequest, OutputFile> stream) {
    return job.get(stream)
        .map(ValueText::of)
        .map(text -> job.has(Timing.ARRAY) ? text : text.replace("own_number", "number"));
  }

  @Example
  void startedIsOnlyApproximated() {
    Translation translation =
        Scripts.translate("#!/bin/sh\n#BSUB -w 'started(7)'\ntrue\n", Scripts.USUAL);

    assertThat(Scripts.options(translation)).contains("--dependency=after:7");
    assertThat(Scripts.warnings(translation)).contains("approximated");
  }

  @Property(seed = "1", tries = 500)
  void readBackAsSlurmItIsTheSameJob(@ForAll long seed) {
    JobRequest old = read(header(seed));
    JobRequest slurm = read(Scripts.result(header(seed)));

    assertThat(slurm.dialect()).isEqualTo(Dialect.SLURM);
    assertThat(slurm.chunks().get(0).fewestTasks()).isEqualTo(old.chunks().get(0).fewestTasks());
    int cpus = old.chunks().get(0).fewestCpus();
    assertThat(slurm.chunks().get(0).fewestCpus()).isEqualTo(cpus);
    assertThat(hosts(slurm)).isEqualTo(hosts(old));
    assertThat(megabytes(slurm)).isBetween(megabytes(old), megabytes(old) + cpus - 1);
    assertThat(gpus(slurm)).isEqualTo(gpus(old));
    assertThat(slurm.get(Limits.WALLTIME).map(Duration::toMinutes))
        .isEqualTo(old.get(Limits.WALLTIME).map(time -> time.plusSeconds(59).toMinutes()));
    for (Key<JobRequest, ?> key :
        List.of(
            Labels.QUEUES,
            Labels.ACCOUNT,
            Timing.ARRAY,
            Timing.HELD,
            Timing.DEPENDENCY,
            Timing.RERUNNABLE,
            Launch.EXPORT,
            Resources.SHARING)) {
      assertThat((Object) slurm.get(key)).as(key.id()).isEqualTo(old.get(key));
    }
    if (old.origin(Labels.NAME).orElseThrow() instanceof Span) {
      assertThat(slurm.name()).isEqualTo(old.name());
    }
    if (old.origin(Launch.START_DIRECTORY).orElseThrow() instanceof Span) {
      assertThat(slurm.get(Launch.START_DIRECTORY)).isEqualTo(old.get(Launch.START_DIRECTORY));
    }
    if (old.has(Launch.STDOUT)) {
      assertThat(file(slurm, Launch.STDOUT)).isEqualTo(file(old, Launch.STDOUT));
      assertThat(file(slurm, Launch.STDERR)).isEqualTo(file(old, Launch.STDERR));
    }
  }

  @Property(seed = "2", tries = 300)
  void untouchedBytesSurvive(@ForAll long seed, @ForAll byte[] bytes) {
    String noise = Bytes.of(bytes).raw();
    String comment = "# " + noise.replace("\n", "") + "\n";
    String result =
        Scripts.result(
            header(seed).replaceFirst("\n", Matcher.quoteReplacement("\n" + comment))
                + "true\n"
                + noise);
    assertThat(result).startsWith("#!/bin/bash\n" + comment).endsWith("\ntrue\n" + noise);
  }

  @Property(seed = "3", tries = 200)
  void translatingTwiceChangesNothing(@ForAll long seed) {
    String once =
        Scripts.result(header(seed) + "echo $PBS_JOBID $LSB_HOSTS\nqsub $X y\n#PBS -N late\n");
    Translation twice = Scripts.translate(once, Scripts.USUAL);
    assertThat(once).contains("#SBATCH --ignore-pbs");
    assertThat(twice.outcome()).isEqualTo(Translation.Outcome.LEFT);
    assertThat(twice.result()).contains(Bytes.ofRaw(once));
  }

  @Property(seed = "4", tries = 100)
  void aScriptAsPeopleSaveItGivesTheCleanResult(@ForAll long seed) {
    String header = header(seed);
    String body = "echo $PBS_NP $LSB_QUEUE\n";
    String clean = Scripts.result(header + body);
    assertThat(Scripts.result((header + body).replace("\n", "\r\n"))).isEqualTo(clean);
    assertThat(Scripts.result(Bytes.of("\uFEFF").raw() + header + body)).isEqualTo(clean);
    assertThat(Scripts.result(header.replaceAll("(?m)^(#[A-Z]+) (-\\w+) ", "$1\t$2\t") + body))
        .isEqualTo(clean);
    assertThat(Scripts.result(header.replaceAll("(?m)^#[A-Z].*", "$0 \t ") + body))
        .isEqualTo(clean);
    assertThat(Scripts.result(header + body.strip())).isEqualTo(clean.stripTrailing());
    assertThat(Scripts.result(header.strip())).isEqualTo(Scripts.result(header));
    assertThat(Scripts.result(header.replaceFirst("(-r n|-rn)\n", "$1 # caf\u00e9\n") + body))
        .isEqualTo(clean.replace("--no-requeue\n", "--no-requeue # caf\u00e9\n"));
  }
}
