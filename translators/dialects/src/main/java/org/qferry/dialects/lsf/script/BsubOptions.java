package org.qferry.dialects.lsf.script;

import static org.qferry.dialects.script.options.OptionTable.READ_ELSEWHERE;
import static org.qferry.dialects.script.options.OptionTable.failingAs;
import static org.qferry.dialects.script.options.OptionTable.sets;
import static org.qferry.dialects.script.options.OptionTable.setsTime;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Getopt;
import org.qferry.dialects.script.options.Option.Action;
import org.qferry.dialects.script.options.Option.Arity;
import org.qferry.dialects.script.options.Option.Repeat;
import org.qferry.dialects.script.options.OptionTable;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.grammars.condition.Conditions;
import org.qferry.grammars.list.Term;
import org.qferry.grammars.list.TermLists;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Labels.MailEvent;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.Per;
import org.qferry.model.request.value.WarningSignal;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;

/** The options of Openlava's bsub, and of IBM LSF's. Of two numbers, the first counts. */
public final class BsubOptions {
  private static final Pattern ARRAY = Pattern.compile("([^\\[]*)\\[([^\\]]*)](%[0-9]+)?");
  private static final Pattern CHOICE = Pattern.compile("(.+?)(?:(\\+)([0-9]{1,9})?|!)?");
  private static final Pattern GPU_COUNT = Pattern.compile("([0-9]{1,9})(?:/(host|task))?");
  private static final Pattern VARIABLE = Pattern.compile("(?:[^,'\"]++|'[^']*+'|\"[^\"]*+\")++");
  private static final int USUAL_ARRAY_SIZE = 1000;

  /** Half of the customary MAX_USER_PRIORITY, which is what a job without -sp has. */
  private static final int USUAL_PRIORITY = 50;

  /** The esub programs that only tell LSF how the job starts its tasks. */
  private static final Pattern PARALLEL_LIBRARY =
      Pattern.compile("(?i)poe|openmp|mvapich\\w*|\\w*mpi\\w*");

  public static final OptionTable TABLE =
      new OptionTable(Getopt.Style.LONGEST_NAME)
          .value("-J", failingAs(ScriptCode.BAD_ARRAY, BsubOptions::name))
          .value("-q", Labels.QUEUES, OptionValues::list)
          .value("-P", Labels.ACCOUNT, text -> text)
          .value("-G", Labels.USER_GROUP, text -> text)
          .value("-U", Labels.RESERVATION, text -> text)
          .value("-Jd", Labels.COMMENT, text -> text)
          .value("-u", Labels.MAIL_TO, OptionValues::list)
          .value("-g", Labels.JOB_GROUP, LsfValues::jobGroup)
          .flag("-B -N -Ne", BsubOptions::mail)
          .add("-n", Arity.ONE, Repeat.FIRST, BsubOptions::slots)
          .add("-nnodes", Arity.ONE, Repeat.FIRST, BsubOptions::wholeNodes)
          .add("-gpu", Arity.ONE, Repeat.FIRST, BsubOptions::gpus)
          .add("-R", Arity.ONE, Repeat.EACH, READ_ELSEWHERE)
          .value("-m", Hosts.CANDIDATES, BsubOptions::hosts)
          .flag("-x", Resources.SHARING, Resources.Sharing.EXCLUSIVE)
          .add("-W", Arity.ONE, Repeat.FIRST, time(Limits.WALLTIME))
          .add("-c", Arity.ONE, Repeat.FIRST, time(Limits.CPU_TIME))
          .add("-M", Arity.ONE, Repeat.FIRST, size(Limits.RESIDENT_SIZE))
          .add("-v", Arity.ONE, Repeat.FIRST, size(Limits.VIRTUAL_MEMORY))
          .add("-D", Arity.ONE, Repeat.FIRST, size(Limits.DATA_SIZE))
          .add("-S", Arity.ONE, Repeat.FIRST, size(Limits.STACK_SIZE))
          .add("-C", Arity.ONE, Repeat.FIRST, size(Limits.CORE_FILE_SIZE))
          .add("-F", Arity.ONE, Repeat.FIRST, size(Limits.FILE_SIZE))
          .add("-p", Arity.ONE, Repeat.FIRST, BsubOptions::processes)
          .listedAs(KnownOption.Effect.NONE, "-p")
          .value("-wa -wt", BsubOptions::warningSignal)
          .add("-b", Arity.ONE, Repeat.FIRST, setsTime(Timing.BEGIN, LsfValues::moment))
          .add("-t", Arity.ONE, Repeat.FIRST, setsTime(Timing.DEADLINE, LsfValues::moment))
          .value(
              "-w",
              failingAs(ScriptCode.BAD_DEPENDENCY, sets(Timing.DEPENDENCY, Conditions::parse)))
          .flag("-ti", Timing.CANCEL_IF_UNMEETABLE, true)
          .flag("-H", Timing.HELD, true)
          .value("-sp", Timing.USER_PRIORITY, text -> OptionValues.positive(text) - USUAL_PRIORITY)
          .value("-Q", Timing.REQUEUE_EXIT_CODES, LsfValues::exitCodes)
          .flag("-r", Timing.RERUNNABLE, true)
          .flag("-rn", Timing.RERUNNABLE, false)
          .value("-o -oo -e -eo -i -cwd -outdir", READ_ELSEWHERE)
          .add("-f", Arity.ONE, Repeat.EACH, READ_ELSEWHERE)
          .value("-is -hostfile -pack", BsubOptions::readByBsub)
          .flag("-Zs", BsubOptions::readByBsub)
          .value("-L", Launch.LOGIN_SHELL, text -> text)
          .add(
              "-env",
              Arity.ONE,
              Repeat.EACH,
              (job, given) -> job.set(Launch.EXPORT, export(job.all("-env")), given))
          .value("-E", Launch.BEFORE_COMMAND, text -> text)
          .value("-Ep", Launch.AFTER_COMMAND, text -> text)
          .flag("-I|-IS", Launch.INTERACTIVE, Launch.Interaction.PIPES)
          .flag("-Ip|-ISp -Is|-ISs", Launch.INTERACTIVE, Launch.Interaction.TERMINAL)
          .flag("-XF", Launch.FORWARD_X11, true)
          .flag("-IX", BsubOptions::interactiveWithX11)
          .flag("-K", Launch.WAIT, true)
          .flag("-h|-help -V", READ_ELSEWHERE)
          .value("-a", BsubOptions::application)
          .listedAs(KnownOption.Effect.NONE, "-a")
          .notActedOn(
              Dialect.LSF,
              Arity.ONE,
              "-alloc_flags -app -clusters -cn_cu -cn_mem -core_isolation -csm -data -datagrp -eptl -ext|-extsched"
                  + " -freq -jobaff -jsdl -jsdl_strict -json -jsm -k -ln_mem -ln_slots -Lp -mig"
                  + " -network -notify -ptl -rcacct -rnc -s -sla -smt -stage -step_cgroup -T -We -yaml")
          .notActedOn(Dialect.LSF, Arity.NONE, "-ar -datachk -hl -tty -ul")
          .submitOnly("-env -H -hostfile -I -Ip -Is -IX -is -K -pack -XF -Zs");

  private BsubOptions() {}

  /** Zero is no limit. */
  private static Action time(Key<JobRequest, Duration> key) {
    return (job, given) -> {
      Duration time = LsfValues.time(given.text());
      if (!time.isZero()) {
        job.set(key, time, given);
      }
      if (given.text().contains("/")) {
        job.notActedOn("scaling", given.origin(), "scaling a limit by a host's speed");
      }
    };
  }

  private static Action size(Key<JobRequest, Memory> key) {
    return (job, given) -> {
      Memory kilobyte = Memory.ofKilobytes(1);
      boolean alwaysKilobytes = key.equals(Limits.FILE_SIZE) || key.equals(Limits.DATA_SIZE);
      Memory size =
          LsfValues.size(
              given.text(),
              alwaysKilobytes ? kilobyte : job.context().bareSizeUnit().orElse(kilobyte));
      if (size.equals(Memory.ZERO) && !key.equals(Limits.CORE_FILE_SIZE)) {
        throw OptionValues.expected("a size above zero");
      }
      job.set(key, size, given);
    };
  }

  /** {@code name}, or {@code name[1-10:2,15]%2} */
  private static void name(RequestDraft job, GivenOption given) throws SyntaxException {
    String text = given.text().strip();
    if (!text.contains("[")) {
      job.set(Labels.NAME, text, given);
      return;
    }
    Matcher parts = OptionValues.match(ARRAY, text, "name[indexes], and perhaps %limit");
    int most =
        job.context()
            .site()
            .flatMap(site -> site.get(Site.MAX_ARRAY_ELEMENTS))
            .orElse(USUAL_ARRAY_SIZE);
    ArraySpec array;
    try {
      array =
          ArrayRanges.parse(
              parts.group(2) + Objects.toString(parts.group(3), ""), OptionalInt.of(most));
    } catch (SyntaxException fault) {
      throw fault.shifted(parts.start(2));
    }
    if (array.ranges().stream().anyMatch(range -> range.first() == 0)) {
      throw new SyntaxException("LSF's indexes start at 1", parts.start(2), parts.end(2));
    }
    job.set(Labels.NAME, parts.group(1), given);
    job.set(Timing.ARRAY, array, given);
  }

  private static void mail(RequestDraft job, GivenOption given) {
    List<MailEvent> events = new ArrayList<>();
    job.given("-B").ifPresent(flag -> events.add(MailEvent.BEGIN));
    job.given("-N").ifPresent(flag -> events.add(MailEvent.END));
    job.given("-Ne").ifPresent(flag -> events.add(MailEvent.ABORT));
    job.set(Labels.MAIL_ON, List.copyOf(events), given);
  }

  /** It is shown, and no more. */
  private static void processes(RequestDraft job, GivenOption given) throws SyntaxException {
    job.set(Limits.PROCESSES, OptionValues.positive(given.text()), given);
  }

  private static void warningSignal(RequestDraft job, GivenOption given) throws SyntaxException {
    String other = given.name().equals("-wa") ? "-wt" : "-wa";
    if (job.given(other).isEmpty()) {
      job.conflict(given, other, given.name() + " needs " + other);
    } else if (other.equals("-wt")) {
      job.set(
          Limits.WARNING_SIGNAL,
          new WarningSignal(
              OptionValues.signal(given.text()),
              LsfValues.time(job.text("-wt")),
              WarningSignal.Recipients.ALL),
          given);
    }
  }

  /** These name a file that bsub reads as it submits. Nothing else can stand in for that. */
  private static void readByBsub(RequestDraft job, GivenOption given) {
    if (!job.context().submitting()) {
      job.report(
          ScriptCode.NOT_ACTED_ON.warning(
              given.origin(), "the file of " + given + " is read only when bsub submits the job"));
    }
  }

  private static void interactiveWithX11(RequestDraft job, GivenOption given) {
    job.set(Launch.INTERACTIVE, Launch.Interaction.PIPES, given);
    job.set(Launch.FORWARD_X11, true, given);
  }

  /** Any other esub, such as docker(), can change the job in any way. */
  private static void application(RequestDraft job, GivenOption given) {
    if (OptionValues.list(given.text()).stream().allMatch(PARALLEL_LIBRARY.asMatchPredicate())) {
      job.notActedOn(given.name(), given.origin(), given.toString());
    } else {
      job.notHonoured(given.name(), given.origin(), given.toString());
    }
  }

  /** {@code min[,max]} */
  private static void slots(RequestDraft job, GivenOption given) throws SyntaxException {
    String[] bounds = given.text().split(",", 2);
    int min = OptionValues.positive(bounds[0].strip());
    int max = OptionValues.positive(bounds[bounds.length - 1].strip());
    job.sizeRange(Chunk.TASKS, min, max, given, "slots");
  }

  private static void wholeNodes(RequestDraft job, GivenOption given) throws SyntaxException {
    job.size(Chunk.NODES, Count.exactly(OptionValues.positive(given.text())), given.origin());
    job.set(Resources.SHARING, Resources.Sharing.EXCLUSIVE, given);
  }

  /** {@code host[+level] group others} */
  private static List<Hosts.Choice> hosts(String text) throws SyntaxException {
    List<Hosts.Choice> choices = new ArrayList<>();
    for (String word : OptionValues.list(text)) {
      Matcher parts = OptionValues.match(CHOICE, word, "a host or a group");
      int level = parts.group(2) == null ? 0 : OptionValues.field(parts, 3, 1);
      choices.add(new Hosts.Choice(parts.group(1), level));
    }
    return List.copyOf(choices);
  }

  /** {@code num=2[/task]:gmodel=V100:mode=shared}, or {@code -} for one GPU. */
  private static void gpus(RequestDraft job, GivenOption given) throws SyntaxException {
    int count = 1;
    Per per = Per.NODE;
    Optional<String> model = Optional.empty();
    String text = given.text().replace(" ", "").replace(',', ':').replaceFirst(":$", "");
    for (Term term : text.equals("-") ? List.<Term>of() : TermLists.chunks(text).get(0)) {
      if (term.value().isEmpty()) {
        throw new SyntaxException("expected name=value, such as num=1", term.start(), term.end());
      }
      String value = term.value().get();
      if (term.name().equals("num")) {
        Matcher parts = OptionValues.match(GPU_COUNT, value, "num=COUNT[/task|/host]");
        count = OptionValues.field(parts, 1, 0);
        per = "task".equals(parts.group(2)) ? Per.TASK : Per.NODE;
      } else if (term.name().equals("gmodel")) {
        model = Optional.of(value);
      } else if (!Set.of("mode=shared", "mps=no", "j_exclusive=yes", "j_exclusive=no")
          .contains(term.toString())) {
        String name =
            Set.of("gmem", "gvendor", "mig").contains(term.name()) ? term.name() : "gpu_mode";
        job.notActedOn(name, given.originAt(term.start()), "the GPU setting " + term);
      }
    }
    job.setGpus(count, per, model, given.origin());
  }

  /**
   * {@code none}, {@code all, ~VAR} or {@code VAR=value, OTHER}. Quotes keep a comma in a value.
   */
  private static Export export(List<GivenOption> lists) {
    boolean all = false;
    List<Export.Named> named = new ArrayList<>();
    List<String> except = new ArrayList<>();
    Matcher items =
        VARIABLE.matcher(
            lists.stream()
                .map(given -> given.value().orElseThrow().raw())
                .collect(Collectors.joining(",")));
    while (items.find()) {
      String item = items.group().strip();
      if (item.equalsIgnoreCase("all")) {
        all = true;
      } else if (item.startsWith("~")) {
        except.add(item.substring(1));
      } else if (!item.isEmpty() && !item.equalsIgnoreCase("none")) {
        named.add(OptionValues.variable(item.replaceFirst("^([^=]*=)(['\"])(.*)\\2$", "$1$3")));
      }
    }
    return new Export(all, named, except);
  }
}
