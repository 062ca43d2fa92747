package org.qferry.dialects.script.options;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Hints;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Option.Action;
import org.qferry.dialects.script.options.Option.Repeat;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.directive.Directive;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Span;

/** A request while it is being read, and the findings so far. */
public final class RequestDraft {

  private final OptionTable table;
  private final Context context;
  private final List<Diagnostic> diagnostics;
  private final List<Mistake> mistakes;
  private final Map<String, List<GivenOption>> inForce = new LinkedHashMap<>();
  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final Dialect dialect;
  private Settings<JobRequest> settings = Settings.none();

  public RequestDraft(Dialect dialect, OptionTable table, CommandLine line, Context context) {
    this(dialect, table, context, new ArrayList<>(), new ArrayList<>());
    line.mistakes().forEach(this::refuse);
  }

  private RequestDraft(
      Dialect dialect,
      OptionTable table,
      Context context,
      List<Diagnostic> diagnostics,
      List<Mistake> mistakes) {
    this.dialect = dialect;
    this.table = table;
    this.context = context;
    this.diagnostics = diagnostics;
    this.mistakes = mistakes;
  }

  /** One with settings of its own, whose findings are this one's. */
  public RequestDraft part() {
    return new RequestDraft(dialect, table, context, diagnostics, mistakes);
  }

  public Context context() {
    return context;
  }

  public Settings<JobRequest> settings() {
    return settings;
  }

  /** Takes in one source of options, which is stronger than all before it. */
  public void overlay(List<GivenOption> source) {
    Set<String> seen = new HashSet<>();
    for (GivenOption given : source) {
      Repeat repeat = table.row(given).repeat();
      List<GivenOption> current = inForce.computeIfAbsent(given.name(), name -> new ArrayList<>());
      boolean again = !seen.add(given.name());
      if (again && repeat == Repeat.FIRST) {
        overridden(given, current.get(0));
        continue;
      }
      if (again && repeat == Repeat.LAST) {
        overridden(current.get(0), given);
      }
      if (repeat == Repeat.LAST || (!again && repeat != Repeat.MERGED)) {
        current.clear();
      }
      current.add(given);
      // Moved to the end, so that of two options for one setting the stronger is applied last.
      inForce.remove(given.name());
      inForce.put(given.name(), current);
    }
  }

  public void overridden(GivenOption loser, GivenOption winner) {
    if (!loser.value().equals(winner.value())) {
      String message = loser + " has no effect: " + winner + " counts";
      report(ScriptCode.OVERRIDDEN.note(loser.origin(), message));
    }
  }

  /** Takes an option out of force. */
  public void drop(String name) {
    inForce.remove(name);
  }

  public List<GivenOption> options() {
    return inForce.values().stream().flatMap(List::stream).toList();
  }

  public List<GivenOption> all(String name) {
    return inForce.getOrDefault(name, List.of());
  }

  public Optional<GivenOption> given(String name) {
    List<GivenOption> all = all(name);
    return all.isEmpty() ? Optional.empty() : Optional.of(all.get(all.size() - 1));
  }

  /** Empty if it is not given. */
  public String text(String name) {
    return given(name).map(GivenOption::text).orElse("");
  }

  /** Whether the option is in force, and not only through a variable. */
  public boolean isWritten(String name) {
    return given(name).filter(given -> !(given.origin() instanceof Origin.Variable)).isPresent();
  }

  /** Of two options for one thing, the one that was given last. */
  public Optional<GivenOption> lastOf(String... names) {
    List<String> wanted = List.of(names);
    return inForce.keySet().stream()
        .filter(wanted::contains)
        .reduce((a, b) -> b)
        .flatMap(this::given);
  }

  /** Does what the table says for each option in force. */
  public void applyOptions() {
    options().forEach(given -> attempt(given, ScriptCode.BAD_VALUE, table.row(given).action()));
  }

  /** Runs a step, and makes a mistake of that kind out of a value that it cannot read. */
  public void attempt(GivenOption given, ScriptCode kind, Action step) {
    try {
      step.apply(this, given);
    } catch (SyntaxException fault) {
      String message = cannotRead(given.toString(), fault);
      refuse(Mistake.of(kind, given.name(), given.text(), given.originAt(fault.start()), message));
    }
  }

  public static String cannotRead(String written, SyntaxException fault) {
    return "cannot read "
        + (written.length() > 80 ? written.substring(0, 77) + "..." : written)
        + ": "
        + fault.getMessage();
  }

  public <T> void set(Key<JobRequest, T> key, T value, Origin origin) {
    settings = settings.with(key, value, origin);
  }

  public <T> void set(Key<JobRequest, T> key, T value, GivenOption given) {
    set(key, value, given.origin());
  }

  public <T> void setDefault(Key<JobRequest, T> key, T value) {
    settings = settings.withDefault(key, value, byDefault());
  }

  public void unset(Key<JobRequest, ?> key) {
    settings = settings.without(key);
  }

  /** Adds to a list, which keeps the origin of its first item. */
  public <T> void add(Key<JobRequest, List<T>> key, T item, Origin origin) {
    set(
        key,
        Stream.concat(settings.list(key).stream(), Stream.of(item)).toList(),
        settings.origin(key).orElse(origin));
  }

  /** A count of zero asks for nothing. */
  public void setGpus(int count, Per per, Optional<String> type, Origin origin) {
    if (count > 0) {
      set(Resources.GPUS, List.of(new GpuRequest(count, per, type)), origin);
    }
  }

  /** Changes the job's only chunk. */
  public <T> void size(Key<Chunk, T> key, T value, Origin origin) {
    set(
        Resources.CHUNKS,
        List.of(chunk().with(key, value, origin)),
        settings.origin(Resources.CHUNKS).orElse(origin));
  }

  /** As {@link #size}, for {@code MIN-MAX} of something. */
  public void sizeRange(Key<Chunk, Count> key, int min, int max, GivenOption given, String what) {
    if (max < min) {
      String message = "the range of " + what + " " + given.text() + " runs backwards";
      refuse(Mistake.of(ScriptCode.BAD_RANGE, given, message));
    } else {
      size(key, new Count(min, max), given.origin());
    }
  }

  public Chunk chunk() {
    return settings.list(Resources.CHUNKS).stream().findFirst().orElse(Chunk.ONE_TASK);
  }

  public Origin byDefault() {
    return new Origin.Default(
        switch (dialect) {
          case PBS -> "qsub";
          case LSF -> "bsub";
          case SLURM -> "sbatch";
        });
  }

  public void attribute(String name, String text) {
    attributes.put(name, text);
  }

  public void defaultAttribute(String name, String text) {
    attributes.putIfAbsent(name, text);
  }

  public void report(Diagnostic finding) {
    diagnostics.add(finding);
  }

  public void warn(ScriptCode kind, Origin place, String message) {
    report(kind.warning(place, message));
  }

  public void warn(ScriptCode kind, Origin place, String message, String remedy) {
    report(kind.warning(place, message).withRemedy(remedy));
  }

  /**
   * For what qferry does not do. A job that is to run is refused, unless it is one of the {@link
   * Hints} or the submitter has said to ignore it.
   *
   * @param name of the option or resource, as those know it
   */
  public void notActedOn(String name, Origin place, String what) {
    if (Hints.isHint(dialect, name)) {
      report(ScriptCode.NOT_ACTED_ON.warning(place, what + " is known, not acted on"));
    } else {
      notHonoured(name, place, what);
    }
  }

  /** As {@link #notActedOn}, for a value that makes it more than a hint. */
  public void notHonoured(String name, Origin place, String what) {
    String message = what + " would change the job's result, and qferry cannot carry it out";
    String remedy =
        "Remove it, or submit with %s=%s to run the job without it."
            .formatted(Hints.IGNORE_VARIABLE, name);
    List<String> ignored =
        OptionValues.list(context.environment().get(Hints.IGNORE_VARIABLE).orElse(""));
    if (ignored.contains(name)) {
      report(
          ScriptCode.NOT_ACTED_ON.warning(
              place, what + " is ignored, as " + Hints.IGNORE_VARIABLE + " says"));
    } else if (context.submitting()) {
      refuse(Mistake.of(ScriptCode.NOT_HONOURED, name, what, place, message).withRemedy(remedy));
    } else {
      warn(ScriptCode.NOT_HONOURED, place, message, remedy);
    }
  }

  /** For a form that is read as it was meant, although the old command could not read it. */
  public void forgiven(Origin place, String how) {
    report(ScriptCode.FORGIVEN.warning(place, how));
  }

  public void refuse(Mistake mistake) {
    mistakes.add(mistake);
    diagnostics.add(mistake.diagnostic());
  }

  public void conflict(GivenOption given, String other, String message) {
    refuse(Mistake.of(ScriptCode.CONFLICT, given, message).about(other));
  }

  public JobRequest request() {
    return new JobRequest(dialect, settings, attributes);
  }

  public Reading finish(Bytes script, List<Directive> directives) {
    List<Diagnostic> inOrder =
        diagnostics.stream()
            .sorted(
                Comparator.comparingInt(
                    d -> d.place() instanceof Span span ? span.startByte() : -1))
            .toList();
    return new Reading(request(), inOrder, List.copyOf(mistakes), script, options(), directives);
  }

  /** Without whatever nobody wrote. */
  public Reading finishChanges() {
    for (var entry : List.copyOf(settings.entries().entrySet())) {
      if (entry.getValue().origin() instanceof Origin.Default) {
        settings = settings.without(entry.getKey());
      }
    }
    return finish(Bytes.EMPTY, List.of());
  }
}
