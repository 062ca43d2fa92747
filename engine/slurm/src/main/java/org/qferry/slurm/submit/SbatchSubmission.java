package org.qferry.slurm.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.cluster.wrapper.BatchScript;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Handover;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.record.SpareFolders;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;
import org.qferry.slurm.status.Listing;

/** One job on its way to Slurm. */
public final class SbatchSubmission {
  /** The batch script is qferry's, so the old job's directives and limits must not reach Slurm. */
  private static final List<String> ALWAYS =
      List.of(
          "--parsable", "--ignore-pbs", "--export=ALL", "--propagate=NONE", "--output=/dev/null");

  private static final String REFUSED = "Slurm refuses the job (";
  private static final Pattern NUMBER = Pattern.compile("(?m)^(\\d{1,18})(;.*)?$");

  private final Slurm slurm;
  private final ClusterSite site;
  private final Listing listing;
  private final Tag tag;
  private final Entry.Terms terms;
  private final Payload payload;
  private final RecordFolder folder;
  private final Optional<InteractiveJob> interactive;

  public SbatchSubmission(
      SlurmAdmission slurmAdmission, Tag tag, Entry.Terms terms, Payload payload) {
    this.slurm = slurmAdmission.slurm();
    this.site = slurmAdmission.site();
    this.listing = slurmAdmission.listing();
    this.tag = tag;
    this.terms = terms;
    this.payload = payload;
    this.folder = listing.folderOf(slurm.caller().account());
    this.interactive =
        InteractiveJob.of(
            slurm, folder.path(), tag.name(), terms.submission(), payload.environment());
  }

  /** Returns the job's number. The record is written first, so no job is ever without one. */
  public long send(JobHome home) throws IOException, RefusedException {
    Recorded job = record(home, this::options, List.of());
    long number = job.start().await();
    job.finish(number);
    return number;
  }

  /**
   * Makes a job with a past on another system ready to be sent, held.
   *
   * @param left those of an array's elements that have not ended
   * @param past entries for its record
   */
  public Recorded recordCarried(JobHome home, List<Integer> left, List<Entry> past)
      throws IOException, RefusedException {
    return record(home, options -> heldWithOnly(left, options), past);
  }

  private List<String> heldWithOnly(List<Integer> left, Map<String, String> options) {
    List<String> words = options(options);
    words.replaceAll(
        word ->
            word.startsWith("--array=")
                ? "--array="
                    + ArrayRanges.print(ArraySpec.of(left, OptionalInt.empty()))
                    + word.replaceFirst("[^%]*", "")
                : word);
    words.add("--hold");
    return words;
  }

  /** What sbatch has against the job, if anything. Nothing is submitted. */
  public Optional<String> objection() throws IOException {
    List<Map<String, String>> choices = OptionChoices.of(terms, site);
    List<String> words = options(choices.get(choices.size() - 1));
    words.add("--test-only");
    Answer answer =
        slurm.sendThrough(
            underItsGroup(), command(words), environment().variables(), Bytes.of("#!/bin/sh\n"));
    if (answer.isSilence()) {
      throw slurm.unanswered(answer, "");
    }
    return answer.succeeded() ? Optional.empty() : Optional.of(REFUSED + answer.cause() + ")");
  }

  private Recorded record(
      JobHome home, Function<Map<String, String>, List<String>> asWords, List<Entry> past)
      throws IOException, RefusedException {
    SbatchEnvironment environment = environment();
    if (terms.submission().request().is(Launch.FORWARD_X11) && !site.config().forwardsX11()) {
      throw new RefusedException(new Refusal.Unavailable(Config.NO_X11));
    }
    Bytes script = script(home, environment);
    List<List<Bytes>> commands =
        OptionChoices.of(terms, site).stream()
            .map(asWords)
            .map(some -> interactive.map(job -> job.command(some)).orElseGet(() -> command(some)))
            .toList();
    if (slurm.isDryRun()) {
      slurm.caller().show(Slurm.commandLine(commands.get(0)).plus(script));
      throw new DryRunException();
    }
    Entry.Opened opened =
        new Entry.Opened(
            Entry.FORMAT, terms, payload.script().raw().startsWith("#!"), payload.followed());
    folder.add(
        slurm.caller(),
        tag.name(),
        Stream.concat(Stream.of(opened), past.stream()).toArray(Entry[]::new));
    return new Recorded(commands, environment.variables(), script);
  }

  /** A job whose record is written, and which sbatch is yet to take. */
  public final class Recorded {
    private final List<List<Bytes>> commands;
    private final Environment variables;
    private final Bytes script;

    private Recorded(List<List<Bytes>> commands, Environment variables, Bytes script) {
      this.commands = commands;
      this.variables = variables;
      this.script = script;
    }

    /** Starts sbatch. What this returns waits for it. */
    public Handover.Placement start() throws IOException {
      Slurm.Attempt<Answer> first = start(commands.get(0));
      return () -> {
        Answer answer = first.make();
        for (List<Bytes> next : commands.subList(1, commands.size())) {
          answer = isRefusal(answer) ? start(next).make() : answer;
        }
        return numberFrom(answer);
      };
    }

    private Slurm.Attempt<Answer> start(List<Bytes> command) throws IOException {
      return interactive.isPresent()
          ? () -> interactive.get().allocate(command, script)
          : slurm.startSending(underItsGroup(), command, variables, script);
    }

    /** Notes the number that Slurm has given it. */
    public void finish(long number) throws IOException {
      listing.changed(number);
      try {
        folder.add(slurm.caller(), tag.name(), new Entry.Numbered(number));
      } catch (IOException e) {
        // The job is in, and its submitter must hear so. The next listing finds it by its tag.
      }
      if (terms.gate().orElse(null) instanceof WaitReason.DependencyUnmeetable
          && terms.submission().request().is(Timing.CANCEL_IF_UNMEETABLE)) {
        slurm.order(List.of("scancel", Long.toString(number)));
      }
    }
  }

  /**
   * Slurm gives a job the group that sbatch runs under. sg takes one line for a shell, and no
   * arguments.
   */
  private List<Bytes> underItsGroup() {
    String line =
        "line=; for word; do line+=\" '${word//\\'/\\'\\\\\\'\\'}'\"; done; exec /usr/bin/sg \"$0\" -c \"exec$line\"";
    return terms
        .submission()
        .request()
        .get(Labels.GROUP)
        .filter(group -> !group.equals(slurm.caller().account().group()))
        .map(group -> Stream.of("/bin/bash", "-pc", line, group).map(Bytes::of).toList())
        .orElse(List.of());
  }

  private SbatchEnvironment environment() {
    return SbatchEnvironment.of(payload.environment(), slurm.neededVariables());
  }

  /** What says where and when the job may run, for sbatch or salloc. */
  private List<String> options(Map<String, String> chosen) {
    List<String> words = new ArrayList<>();
    chosen.forEach((name, value) -> words.add(value.isEmpty() ? name : name + "=" + value));
    if (terms.gate().isPresent() || terms.submission().request().is(Timing.HELD)) {
      words.add("--hold");
    }
    return words;
  }

  private static List<Bytes> command(List<String> options) {
    return Stream.of(List.of("sbatch"), ALWAYS, options)
        .flatMap(List::stream)
        .map(Bytes::of)
        .toList();
  }

  private Bytes script(JobHome home, SbatchEnvironment environment) throws IOException {
    Submission submission = terms.submission();
    return script(site, tag, terms, payload)
        .write(
            new BatchScript.Setting(
                folder.path(),
                tag.name(),
                home.directory().toString(),
                home.settings(),
                home.commandPath().apply(submission.request().dialect()),
                String.valueOf(slurm.program("scontrol").getParent()),
                environment.onlyForSbatch(),
                site.config().killWait()));
  }

  public static BatchScript script(ClusterSite site, Tag tag, Entry.Terms terms, Payload payload) {
    Submission submission = terms.submission();
    return new BatchScript(
        SbatchPlanner.draft(submission),
        payload,
        site.site(),
        site.mailer(),
        site.partition(submission.queues().get(0)),
        SpareFolders.of(submission),
        tag.before(""),
        site.config().tracksByGroup(),
        terms.dependencyScript());
  }

  private long numberFrom(Answer answer) throws IOException, RefusedException {
    Matcher number = NUMBER.matcher(answer.text());
    if (number.find()) {
      // The site's job_submit script may have changed the job, and said so.
      slurm.caller().warn(answer.result().stderr());
      return Long.parseLong(number.group(1));
    }
    if (mayHaveArrived(answer) && interactive.isPresent()) {
      // With salloc gone, nothing would ever give the nodes back.
      slurm.order(List.of("scancel", Long.toString(search(answer))));
      throw slurm.unanswered(answer, ", but for this one, which is cancelled");
    } else if (mayHaveArrived(answer)) {
      return search(answer);
    }
    folder.remove(slurm.caller(), tag.name());
    if (answer.isSilence()) {
      throw slurm.unanswered(answer, ", and this one was not submitted");
    }
    throw new RefusedException(new Refusal.Unavailable(REFUSED + answer.cause() + ")"));
  }

  private static boolean mayHaveArrived(Answer answer) {
    return answer.isSilence()
        ? !answer.wasNeverSent()
        : answer.succeeded() || (answer.result().status() > 128 && answer.result().status() < 255);
  }

  private static boolean isRefusal(Answer answer) {
    return !answer.isSilence() && !mayHaveArrived(answer) && !NUMBER.matcher(answer.text()).find();
  }

  /** Whether it is sbatch's. No job has then been made. */
  public static boolean isSlurms(Refusal refusal) {
    return refusal instanceof Refusal.Unavailable why && why.cause().startsWith(REFUSED);
  }

  /** A controller that is behind may yet take the job, so it is looked for and never sent again. */
  private long search(Answer lost) throws IOException {
    String doubt =
        ". This one was sent once and may yet appear, with the comment " + tag.before("");
    OptionalLong found;
    try {
      found = slurm.persist(() -> listing.numberOf(tag), OptionalLong::isEmpty);
    } catch (IOException e) {
      throw slurm.unanswered(lost, doubt);
    }
    if (found.isEmpty()) {
      throw slurm.unanswered(lost, doubt);
    }
    return found.getAsLong();
  }
}
