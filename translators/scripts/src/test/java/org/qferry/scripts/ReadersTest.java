package org.qferry.scripts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.ValueText;
import org.qferry.grammars.directive.Word;
import org.qferry.grammars.directive.Words;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Limits;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;

class ReadersTest {
  private static final ZonedDateTime NOW =
      ZonedDateTime.of(2030, 6, 15, 12, 0, 0, 0, ZoneOffset.UTC);

  private static Reading read(String command, String script, Map<String, String> variables) {
    List<Bytes> words = Words.ofPbs(Bytes.of(command)).stream().map(Word::text).toList();
    JobReader reader =
        JobReaders.of(
            Map.of("qsub", Dialect.PBS, "bsub", Dialect.LSF, "sbatch", Dialect.SLURM)
                .get(words.get(0).text()));
    Context context =
        Context.toSubmit(
            Environment.of(variables), NOW, Optional.empty(), path -> path.endsWith("logs"));
    return reader.read(
        reader.parse(words.subList(1, words.size())),
        Optional.of(SourceFile.of("job", script)),
        context);
  }

  private static Reading read(String command) {
    return read(command, "#!/bin/sh\ntrue\n", Map.of());
  }

  /** Each setting as {@code id: value}, a chunk's among them. */
  private static List<String> settings(Reading reading) {
    assertThat(reading.mistakes()).isEmpty();
    return Stream.<Settings<?>>concat(
            Stream.of(reading.request().settings()),
            reading.request().chunks().stream().map(Chunk::settings))
        .flatMap(settings -> settings.entries().entrySet().stream())
        .map(entry -> entry.getKey().id() + ": " + ValueText.of(entry.getValue().value()))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          qsub -l walltime=10:00                 => walltime: 10 min
          qsub -l walltime=1:12:00:30.5          => walltime: 36 h 31 s
          qsub -l mem=2G,pmem=1mw                => memory: 2 GB per job; memory_per_process: 8 MB
          qsub -l nodes=n01:ppn=2+3:ib:gpus=1    => host: n01; tasks_per_node: 2; nodes: 3; features: ib; gpus_per_node: 1
          qsub -l nodes=4                        => nodes: 4; packable: yes
          qsub -l select=2:ncpus=8:mpiprocs=2:mem=4gb:ompthreads=4 => nodes: 2; tasks_per_node: 2; cpus_per_task: 4; memory_per_node: 4 GB; export: OMP_NUM_THREADS=4
          qsub -l select=2:ncpus=4,place=pack:excl => nodes: 1; tasks_per_node: 2; sharing: exclusive
          qsub -L tasks=3:lprocs=2:memory=1gb    => nodes: 3; cpus_per_task: 2; packable: yes
          qsub dir/a.sh -j eo                    => name: a.sh; stdout: {submit}/{name}.e{number}; start_directory: {home}
          qsub -t 1-4%2 -o logs -e h:/x/$PBS_JOBID => array: 1-4%2; stdout: {submit}/logs/{name}.o{number}-{index}; stderr: /x/{jobid}-{index}
          qsub -d logs -o out -k e               => stdout: {submit}/logs/out; stderr: {home}/{name}.e{number}
          qsub -w /w -o out                      => stdout: {submit}/out; stderr: /w/{name}.e{number}; start_directory: {home}
          qsub -v A=1 -V -v B,C=x=y -F 'a "b c"' => export: all, B, C=x=y; arguments: a, b c; name: STDIN
          qsub -W depend=afterok:1.h:2[3],afterany:4[].h,umask=022 => dependency: done(1) && done(2[3]) && ended(4); umask: 0022
          qsub -W depend=beforeok:5 -a 0900      => before: done(5); begin: 2030-06-16T09:00:00Z
          bsub -W 2:30 -W 5 -J a -J b -M 2048    => walltime: 2 h 30 min; name: b; resident_size: 2 MB
          bsub -n 4 -R rusage[mem=100]           => tasks: 4; memory: 100 MB per cpu
          bsub -n 4 -R rusage[mem=1G] -R span[hosts=1] => memory: 1 GB per job; nodes: 1
          bsub -n 2,8 -R 'ib affinity[core(4)] rusage[mem=8:lic=2]' => tasks: 2-8; selection: ib; memory: 2 MB per cpu; counted: 2 lic per job
          bsub -J 'a[1-9:2]%2' -o logs -eo e.%I  => name: a; array: 1-9:2%2; stdout: {submit}/logs/{number}.{index}.out, appended to; stderr: {submit}/e.{index}
          bsub -gpu num=2/task:gmodel=V100 -m 'a+2 b' => gpus: 2 V100 per task; candidate_hosts: a+2, b
          bsub -env "all, ~A, B='x,y'" -b 1:1:0:0 => export: all, B=x,y, not A; begin: 2031-01-01T00:00:00Z
          sbatch -t 1-2:3:4 --mem=1500K --part=a,b => walltime: 26 h 4 min; memory: 2 MB per node; queues: a, b
          sbatch -a 1-3 -D sub -e %x-%3a a.sh b  => stdout: {submit}/sub/slurm-{number}_{index}.out; stderr: {submit}/sub/{name}-{index:3}; arguments: b
          sbatch -d afterok:1?after:2_3+5 -b now+1hour => dependency: done(1) || started(2[3]) + 5 min; begin: 2030-06-15T13:00:00Z
          sbatch --gres=gpu:k80:2,fpga -L m:2 -B 2:*:1 => gpus: 2 k80 per node; counted: 1 fpga per node, 2 m per job; sockets_per_node: 2; threads_per_core: 1
          """)
  void optionsMeanWhatTheyMeant(String command, String expected) {
    assertThat(settings(read(command))).contains(expected.split("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          qsub -Y                  => UNKNOWN_OPTION -Y => there is no option -Y
          qsub -l mem=1.5gb        => BAD_RESOURCE_VALUE -l mem 1.5gb => cannot read mem=1.5gb: expected a whole number with b, kb, mb, gb or tb
          qsub -l colour=red       => UNKNOWN_RESOURCE -l colour red => Torque has no resource called colour
          qsub -l nodes=1:ppn=0    => BAD_NODE_SPEC -l nodes 1:ppn=0 => cannot read nodes=1:ppn=0: ppn: expected a whole number, at least 1
          qsub -l walltime         => RESOURCE_WITHOUT_VALUE -l walltime => the resource walltime has no value; write walltime=VALUE, with no blanks
          qsub -t 1-9:2            => BAD_ARRAY -t 1-9:2 => cannot read -t 1-9:2: Torque's arrays have no step
          qsub -W depend=when:1    => BAD_DEPENDENCY -W depend when:1 => cannot read depend=when:1: expected a type such as afterok, a colon and a job id
          qsub -d nowhere          => BAD_VALUE -d nowhere => nowhere is not a directory
          qsub \u2013N x           => EN_DASH \u2013N => '\u2013N' has an en dash (U+2013) where a hyphen belongs
          bsub -W 1:00:00          => BAD_VALUE -W 1:00:00 => cannot read -W 1:00:00: expected [hours:]minutes
          bsub -n 4,2              => BAD_RANGE -n 4,2 => the range of slots 4,2 runs backwards
          bsub -J a[0-3]           => BAD_ARRAY -J a[0-3] => cannot read -J a[0-3]: LSF's indexes start at 1
          bsub -b 25:00            => BAD_VALUE -b 25:00 => cannot read -b 25:00: there is no such time
          bsub -K -J a[1-2]        => CONFLICT -K -J => -K cannot be used with an array
          sbatch --mem=1 --mem-per-cpu=1 => CONFLICT --mem-per-cpu --mem 1 => only one of --mem, --mem-per-cpu and --mem-per-gpu can be given
          sbatch -J                => MISSING_VALUE --job-name -J => --job-name needs a value
          """)
  void mistakesCarryTheirFacts(String command, String facts, String message) {
    Mistake mistake = read(command).mistakes().get(0);
    assertThat(
            String.join(
                    " ",
                    mistake.kind().name(),
                    mistake.option(),
                    mistake.resource(),
                    mistake.value())
                .replaceAll(" +", " ")
                .strip())
        .isEqualTo(facts);
    assertThat(mistake.diagnostic().message()).isEqualTo(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          qsub   => ~#PBS -N a # was -A old~      => 2:17 option-in-comment
          qsub   => ~#PBS -N a # don't use --x~   => 2:11 forgiven
          qsub   => ~#PBS -N a # one - two~       => ~~
          qsub   => ~#PBS -o $PBS_O_WORKDIR/o~    => 2:6 forgiven
          qsub   => ~#PBS l nodes=2~              => 2:6 stray-word
          qsub   => ~#PBS -l mem=1gb,walltime=1h~ => 2:26 bad-resource-value
          qsub   => ~set -e|#PBS -N a~            => 3:1 late-directive
          qsub   => ~cat <<E|#PBS -N a|E~         => ~~
          qsub   => ~#PBS -u bob -l partition=x~  => 2:16 not-acted-on
          qsub   => ~#PBS -l hostlist=[1-9]^~     => 2:9 not-honoured
          qsub   => ~#PBS -l mem=4000~             => 2:9 suspicious-value
          bsub   => ~#BSUB -P a b|#BSUB -q x~     => 2:12 stray-word, 3:1 ignored-directive
          bsub   => ~#BSUB \u2013n 4~             => 2:7 en-dash
          bsub   => ~#BSUB -J|#BSUB -x~           => 2:7 suspicious-value
          bsub   => ~#BSUB -q x\u200b~            => 2:10 invisible-character
          bsub   => ~cat <<E|#BSUB -q x|E~        => 3:1 late-directive
          sbatch => ~#SBATCH --signal=B:USR1~     => ~~
          sbatch => ~#SBATCH --export-file=a~ => 2:9 not-honoured
          sbatch => ~#PBS -N a~                   => 2:1 foreign-directive
          sbatch => ~#PBS -N a|#SBATCH --ignore-pbs~ => ~~
          """)
  void findingsPointAtTheirCause(String command, String lines, String expected) {
    Reading reading =
        read(command, "#!/bin/sh\n" + lines.replace('|', '\n') + "\ntrue\n", Map.of());
    assertThat(
            reading.diagnostics().stream()
                .map(d -> d.place().describe().substring("job:".length()) + " " + d.code())
                .collect(joining(", ")))
        .isEqualTo(expected);
  }

  @Test
  void eachDialectHasItsOwnPrecedence() {
    assertThat(
            read(
                    "qsub -l mem=2g",
                    "#PBS -l walltime=5:0,mem=1gb\n#PBS -l walltime=6:00\n",
                    Map.of())
                .request()
                .attributes())
        .containsEntry("Resource_List.mem", "2gb")
        .containsEntry("Resource_List.walltime", "00:06:00");
    Reading lsf =
        read(
            "bsub -cwd /line -R cs -R span[hosts=1]",
            "#BSUB -P p -q q -cwd /script -R ib\ntrue\n",
            Map.of("LSB_DEFAULTPROJECT", "e", "LSB_DEFAULTQUEUE", "e"));
    assertThat(settings(lsf))
        .contains("account: e", "queues: q", "start_directory: /script", "selection: cs");
    assertThat(lsf.request().attribute("-R")).contains("select[cs]span[hosts=1]");
    Reading slurm =
        read(
            "sbatch -J line",
            "#!/bin/sh\n#SBATCH -J s -t 1 --mem=5\n",
            Map.of("SBATCH_JOB_NAME", "e", "SBATCH_TIMELIMIT", "2", "SBATCH_MEM_PER_CPU", "9"));
    assertThat(settings(slurm)).contains("name: line", "walltime: 2 min", "memory: 5 MB per node");
    assertThat(slurm.request().origin(Limits.WALLTIME))
        .contains(new Origin.Variable("SBATCH_TIMELIMIT"));
  }

  @ParameterizedTest
  @CsvSource({
    "qsub, #PBS -N a -l nodes=2:ppn=2",
    "bsub, #BSUB -J a -R span[ptile=2]",
    "sbatch, #SBATCH -J a -N 2"
  })
  void aScriptFromWindowsIsTheSameJob(String command, String directive) {
    String clean = "#!/bin/sh\n" + directive + "\ntrue\n";
    Reading saved = read(command, "\uFEFF" + clean.replace("\n", "\r\n"), Map.of());
    assertThat(saved.script()).isEqualTo(Bytes.of(clean));
    assertThat(saved.request().attributes())
        .isEqualTo(read(command, clean, Map.of()).request().attributes());
    assertThat(saved.request().name()).isEqualTo("a");
  }

  @ParameterizedTest
  @CsvSource({"qsub, #PBS -L tasks=1", "bsub, #BSUB -R ib", "sbatch, #SBATCH -v"})
  void anAbsurdHeaderIsRefused(String command, String directive) {
    assertThat(
            read(command, "#!/bin/sh\n" + (directive + "\n").repeat(7000) + "true\n", Map.of())
                .mistakes())
        .extracting(Mistake::kind)
        .containsExactly(ScriptCode.UNREADABLE_SCRIPT);
  }

  @Test
  void aChangeHasNoDefaults() {
    JobReader qsub = JobReaders.of(Dialect.PBS);
    Context context = Context.toSubmit(Environment.EMPTY, NOW, Optional.empty(), path -> false);
    assertThat(settings(qsub.readChanges(qsub.parse(List.of(Bytes.of("-lwalltime=60"))), context)))
        .containsExactly("walltime: 1 min");
  }

  @Test
  void noHeaderMakesAReaderThrow() {
    List<String> pieces =
        List.of(
            "-l ",
            "-W ",
            "-L ",
            "-R ",
            "-J ",
            "-t ",
            "-n ",
            "-N ",
            "-o ",
            "-w ",
            "-m ",
            "-gpu ",
            "-b ",
            "-a ",
            "-M ",
            "-S ",
            "-B ",
            "-d ",
            "--gres=",
            "-env ",
            "nodes=",
            "select=",
            "depend=",
            "ppn=",
            "ncpus=",
            "tasks=",
            "mem=",
            "x=",
            "span[",
            "rusage[",
            "ptile=",
            "[",
            "]",
            "(",
            ")",
            "0",
            "1",
            "2147483647",
            "99999999999999999999",
            ":",
            ",",
            "+",
            "-",
            "%",
            "*",
            "=",
            "@",
            "$",
            "/",
            ".",
            " ",
            "\"",
            "#",
            "\\",
            "\u00e9",
            "gb");
    Random random = new Random(1);
    Translator translator = new Translator(TranslateOptions.usual(NOW));
    for (int i = 0; i < 3000; i++) {
      String text =
          pieces.get(random.nextInt(20))
              + random
                  .ints(random.nextInt(6), 20, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(joining());
      for (Map.Entry<String, String> dialect :
          Map.of("qsub", "#PBS ", "bsub", "#BSUB ", "sbatch", "#SBATCH ").entrySet()) {
        String script =
            "#!/bin/sh\n"
                + dialect.getValue()
                + text
                + "\n\n"
                + dialect.getKey()
                + " "
                + text
                + "\n";
        Reading reading = read(dialect.getKey(), script, Map.of());
        assertThat(reading.diagnostics().stream().filter(Diagnostic::isError))
            .as(script)
            .hasSameSizeAs(reading.mistakes());
        Translation translation = translator.translate(SourceFile.of("job", script), path -> false);
        assertThat(translation.result().isPresent())
            .as(script)
            .isEqualTo(translation.diagnostics().stream().noneMatch(Diagnostic::isError));
      }
    }
  }
}
