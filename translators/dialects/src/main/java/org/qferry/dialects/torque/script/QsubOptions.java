package org.qferry.dialects.torque.script;

import static org.qferry.dialects.script.options.OptionTable.READ_ELSEWHERE;
import static org.qferry.dialects.script.options.OptionTable.failingAs;
import static org.qferry.dialects.script.options.OptionTable.sets;
import static org.qferry.dialects.script.options.OptionTable.setsTime;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
import org.qferry.grammars.directive.Word;
import org.qferry.grammars.directive.Words;
import org.qferry.model.Dialect;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Labels.MailEvent;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;

/** The options of Torque's qsub, and PBS Pro's {@code -J} and {@code -P}. */
public final class QsubOptions {
  private static final Pattern NAME = Pattern.compile("[^\\s\\p{Cntrl}]+");
  private static final Pattern MAIL_POINTS = Pattern.compile("n|[abefpj]+");
  private static final Pattern JOIN = Pattern.compile("oe|eo|n");
  private static final Pattern KEEP = Pattern.compile("n|[oed]{1,3}");
  private static final Pattern ACTIVE_IN_A_SHELL = Pattern.compile("[$~;&|<>*?\\[`{#]");
  private static final Pattern QUOTED_VARIABLE =
      Pattern.compile("(?s)([^=,]*=)(['\"])(.*?)\\2(?=,|$)|[^,]+");
  private static final Map<String, Boolean> YES_OR_NO = Map.of("y", true, "n", false);

  public static final OptionTable TABLE =
      new OptionTable(Getopt.Style.ANYWHERE)
          .value("-N", kept("Job_Name", sets(Labels.NAME, QsubOptions::name)))
          .value("-q", QsubOptions::queue)
          .value("-A", kept("Account_Name", sets(Labels.ACCOUNT, text -> text)))
          .value("-P", QsubOptions::project)
          .value("-m", kept("Mail_Points", sets(Labels.MAIL_ON, QsubOptions::mailPoints)))
          .value("-M", kept("Mail_Users", sets(Labels.MAIL_TO, OptionValues::list)))
          .add("-l -W -L", Arity.ONE, Repeat.MERGED, READ_ELSEWHERE)
          .flag(
              "-n -E",
              kept("node_exclusive", sets(Resources.SHARING, text -> Resources.Sharing.EXCLUSIVE)))
          .value("-a", setsTime(Timing.BEGIN, TorqueValues::moment))
          .flag("-h", Timing.HELD, true)
          .value(
              "-p",
              kept(
                  "Priority",
                  sets(Timing.USER_PRIORITY, text -> OptionValues.between(-1024, 1023, text))))
          .value("-r", QsubOptions::rerunnable)
          .value(
              "-t -J",
              failingAs(ScriptCode.BAD_ARRAY, kept("job_array_request", QsubOptions::array)))
          .value("-S", kept("Shell_Path_List", sets(Launch.SHELL, QsubOptions::shell)))
          .value("-F", kept("job_arguments", QsubOptions::arguments))
          .value("-v", QsubOptions::export)
          .flag("-V", QsubOptions::export)
          .value("-j", kept("Join_Path", matching(JOIN, "oe, eo or n")))
          .value("-k", kept("Keep_Files", matching(KEEP, "o, e, oe or n")))
          .value("-o -e -d -w -C", READ_ELSEWHERE)
          .flag("-I", kept("interactive", QsubOptions::interactive))
          .flag("-X", Launch.FORWARD_X11, true)
          .value("-c", kept("Checkpoint", QsubOptions::checkpoint))
          .listedAs(KnownOption.Effect.NONE, "-c")
          .flag("-x -z --version --about --help", READ_ELSEWHERE)
          .value("-K", Limits.KILL_DELAY, text -> Duration.ofSeconds(OptionValues.natural(text)))
          .value("-u", kept("User_List", QsubOptions::user))
          .notActedOn(Dialect.PBS, Arity.ONE, "-b -D -i -R -T")
          .notActedOn(Dialect.PBS, Arity.NONE, "-f")
          .submitOnly("-C -d -F -I -J -L -u -V -w -x -X -z --version --about --help");

  private QsubOptions() {}

  /** Also keeps the value as the attribute that qstat shows. */
  private static Action kept(String attribute, Action action) {
    return (job, given) -> {
      action.apply(job, given);
      job.attribute(attribute, given.value().isPresent() ? given.text() : "True");
    };
  }

  private static Action matching(Pattern form, String what) {
    return (job, given) -> OptionValues.match(form, given.text(), what);
  }

  private static String name(String text) throws SyntaxException {
    return OptionValues.match(NAME, text, "a name with no blanks").group();
  }

  /** {@code queue}, {@code queue@server} or {@code @server} */
  private static void queue(RequestDraft job, GivenOption given) {
    String name = given.text().split("@", -1)[0];
    if (!name.isEmpty()) {
      job.set(Labels.QUEUES, List.of(name), given);
    }
  }

  /** In Torque this lets root submit for another user, which no script does. */
  private static void project(RequestDraft job, GivenOption given) {
    job.attribute("project", given.text());
    if (job.given("-A").isPresent()) {
      job.notActedOn("-P", given.origin(), given + " beside -A");
    } else {
      job.set(Labels.ACCOUNT, given.text(), given);
    }
  }

  private static List<MailEvent> mailPoints(String text) throws SyntaxException {
    OptionValues.match(MAIL_POINTS, text, "n, or some of the letters a, b, e and f");
    Set<MailEvent> events = EnumSet.noneOf(MailEvent.class);
    for (int i = 0; i < text.length(); i++) {
      switch (text.charAt(i)) {
        case 'a', 'f' -> events.add(MailEvent.ABORT);
        case 'b' -> events.add(MailEvent.BEGIN);
        case 'e' -> events.add(MailEvent.END);
        default -> {}
      }
    }
    return List.copyOf(events);
  }

  private static void rerunnable(RequestDraft job, GivenOption given) throws SyntaxException {
    boolean rerunnable = OptionValues.oneOf(YES_OR_NO, given.text());
    job.set(Timing.RERUNNABLE, rerunnable, given);
    job.attribute("Rerunable", rerunnable ? "True" : "False");
  }

  private static void array(RequestDraft job, GivenOption given) throws SyntaxException {
    int step = given.text().indexOf(':');
    if (step >= 0 && given.name().equals("-t") && job.context().submitting()) {
      throw new SyntaxException("Torque's arrays have no step", step, step);
    }
    job.set(Timing.ARRAY, ArrayRanges.parse(given.text()), given);
    if (step >= 0 && given.name().equals("-t")) {
      job.forgiven(
          given.originAt(step),
          "Torque's qsub refuses a step in -t; it is read as in PBS Pro's -J");
    }
  }

  /** Of {@code path@host,...,path}, the one for any host. */
  private static String shell(String text) throws SyntaxException {
    List<String> paths = OptionValues.list(text);
    return paths.stream()
        .filter(path -> !path.contains("@"))
        .findFirst()
        .or(() -> paths.stream().findFirst().map(path -> path.substring(0, path.indexOf('@'))))
        .orElseThrow(() -> OptionValues.expected("the path of a shell"));
  }

  private static void arguments(RequestDraft job, GivenOption given) {
    job.set(
        Launch.ARGUMENTS,
        Words.ofPbs(given.value().orElseThrow()).stream().map(Word::text).toList(),
        given);
    if (ACTIVE_IN_A_SHELL.matcher(given.text()).find()) {
      job.set(Launch.ARGUMENT_LINE, given.text(), given);
    }
  }

  /** qsub itself sees whether that is the submitter. */
  private static void user(RequestDraft job, GivenOption given) {
    if (!job.context().submitting()) {
      job.report(
          ScriptCode.NOT_ACTED_ON.warning(
              given.origin(), "a job runs as its submitter, whom " + given + " must name"));
    }
  }

  private static void export(RequestDraft job, GivenOption given) {
    List<Export.Named> named =
        job.given("-v").stream()
            .flatMap(list -> variables(job, list, list.equals(given)))
            .map(OptionValues::variable)
            .filter(variable -> !variable.name().isEmpty())
            .toList();
    job.set(Launch.EXPORT, new Export(job.given("-V").isPresent(), named, List.of()), given);
  }

  /** To Torque a comma always ends a value. To PBS Pro, quotes keep it there. */
  private static Stream<String> variables(RequestDraft job, GivenOption list, boolean reports) {
    String raw = list.value().orElseThrow().raw();
    List<String> asInPro =
        QUOTED_VARIABLE
            .matcher(raw)
            .results()
            .map(item -> item.group(1) == null ? item.group() : item.group(1) + item.group(3))
            .toList();
    if (ResourceList.isForPbsPro(job)) {
      return asInPro.stream();
    } else if (reports && asInPro.stream().anyMatch(item -> item.contains(","))) {
      job.warn(
          ScriptCode.SUSPICIOUS_VALUE,
          list.origin(),
          "to Torque a comma in -v ends the value, even inside quotes",
          "Export the variable, and give -v its name alone.");
    }
    return Stream.of(raw.split(","));
  }

  private static void interactive(RequestDraft job, GivenOption given) {
    job.set(
        Launch.INTERACTIVE,
        job.given("-x").isPresent() ? Launch.Interaction.PIPES : Launch.Interaction.TERMINAL,
        given);
  }

  private static void checkpoint(RequestDraft job, GivenOption given) {
    if (!Set.of("n", "none", "u").contains(given.text())) {
      job.notActedOn("-c", given.origin(), given.toString());
    }
  }
}
