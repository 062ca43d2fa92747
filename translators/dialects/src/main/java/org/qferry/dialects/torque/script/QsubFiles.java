package org.qferry.dialects.torque.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.Paths;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.FileCopy;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.PathTemplate.Field;
import org.qferry.model.request.value.PathTemplate.Gap;
import org.qferry.model.request.value.PathTemplate.Literal;
import org.qferry.model.request.value.PathTemplate.Part;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;

/** Where a Torque job starts, and where its output is delivered. */
final class QsubFiles {
  private static final Pattern HOST = Pattern.compile("^[A-Za-z0-9][\\w.-]*:");
  private static final Pattern GAP =
      Pattern.compile("\\$\\{(\\w+)}|\\$([A-Za-z_]\\w*)|^~(?=/|$)|\\^array_index\\^");

  private static final Pattern UNDELIVERABLE = Pattern.compile("~|\\$\\{?PBS_O_(WORKDIR|HOME)\\b");

  private static final Pattern STAGED = Pattern.compile("([^@]+)@([A-Za-z0-9][\\w.-]*):(.+)");

  private final RequestDraft job;
  private final boolean isArray;

  /** What a relative {@code -o} is relative to. */
  private PathTemplate base = Paths.SUBMIT_DIRECTORY;

  /** Where the files go that the job does not name. */
  private PathTemplate usual = Paths.SUBMIT_DIRECTORY;

  QsubFiles(RequestDraft job) {
    this.job = job;
    this.isArray = job.settings().has(Timing.ARRAY);
  }

  void resolve() {
    job.given("-d").ifPresent(this::startDirectory);
    job.given("-w").ifPresent(this::workDirectory);
    job.setDefault(Launch.START_DIRECTORY, Paths.HOME);
    switch (job.given("-j").map(GivenOption::text).orElse("n")) {
      case "oe" -> stream(Launch.STDOUT, 'o');
      case "eo" -> stream(Launch.STDOUT, 'e');
      default -> {
        stream(Launch.STDOUT, 'o');
        stream(Launch.STDERR, 'e');
      }
    }
  }

  /**
   * {@code on_node@host:elsewhere,...}. Relative paths start at the home directory, at both ends.
   */
  List<FileCopy> staging(String list, boolean inwards) throws SyntaxException {
    List<FileCopy> copies = new ArrayList<>();
    for (String item : list.split(",", -1)) {
      Matcher ends = OptionValues.match(STAGED, item.strip(), "local_file@host:remote_file");
      PathTemplate onNode = staged(ends.group(1));
      PathTemplate elsewhere = staged(ends.group(3));
      copies.add(
          new FileCopy(
              inwards ? elsewhere : onNode, inwards ? onNode : elsewhere, ends.group(2), false));
    }
    return List.copyOf(copies);
  }

  /** A variable, such as TMPDIR, may hold a whole path. The wrapper anchors one that does not. */
  private PathTemplate staged(String text) {
    List<Part> parts = parts(text);
    return parts.get(0) instanceof PathTemplate.Variable
        ? new PathTemplate(parts)
        : Paths.under(Paths.HOME, parts);
  }

  private void startDirectory(GivenOption given) {
    // Torque enters the directory to learn its path, so a . in it is gone.
    workDirectory(
        GivenOption.of(
            given.name(), given.text().replaceAll("(?<=.)/\\.(?=/|$)", ""), given.origin()));
    base = usual;
    if (given.text().contains("$") || given.text().startsWith("~")) {
      job.forgiven(
          given.origin(),
          "Torque expands nothing in -d; " + given.text() + " is read as a shell would read it");
    }
    job.set(Launch.START_DIRECTORY, base, given);
    job.attribute("init_work_dir", given.text());
    if (job.context().submitting() && !Paths.isDirectory(base, job.context())) {
      job.refuse(Mistake.of(ScriptCode.BAD_VALUE, given, given.text() + " is not a directory"));
    }
  }

  private void workDirectory(GivenOption given) {
    usual = Paths.under(Paths.SUBMIT_DIRECTORY, parts(given.text()));
    job.set(Launch.WORK_DIRECTORY, usual, given);
  }

  private void stream(Key<JobRequest, OutputFile> key, char letter) {
    List<Part> name = List.of(stem(), new Literal("." + letter), new Gap(Field.NUMBER));
    Optional<GivenOption> named = job.given("-" + letter);
    // With d, PBS Pro writes straight to the final place, and keeps nothing at home.
    Optional<GivenOption> keep =
        job.given("-k").filter(k -> k.text().indexOf(letter) >= 0 && !k.text().contains("d"));
    PathTemplate path = Paths.under(keep.isPresent() ? Paths.HOME : usual, name);
    boolean isUsualName = true;
    if (keep.isPresent() && named.isPresent()) {
      job.warn(
          ScriptCode.OVERRIDDEN,
          named.get().origin(),
          "%s has no effect: %s keeps the file in the home directory"
              .formatted(named.get(), keep.get()));
    } else if (named.isPresent()) {
      String text = HOST.matcher(named.get().text()).replaceFirst("");
      PathTemplate written = Paths.under(base, parts(text));
      if (UNDELIVERABLE.matcher(text).lookingAt()
          || (job.given("-t").isPresent() && text.equals("/dev/null"))) {
        job.forgiven(
            named.get().origin(),
            "Torque could not deliver output to %s%s; it is read as it was meant"
                .formatted(text, isArray ? " with an index added" : ""));
      }
      isUsualName = text.endsWith("/") || Paths.isDirectory(written, job.context());
      path = isUsualName ? Paths.under(written, name) : written;
    }
    Origin origin = keep.or(() -> named).map(GivenOption::origin).orElse(job.byDefault());
    job.set(key, new OutputFile(withIndex(path, isUsualName), false), origin);
  }

  /** Of a name with slashes, such as Open OnDemand gives its jobs, only the end is used. */
  private Part stem() {
    String name = job.settings().get(Labels.NAME).orElse("");
    return name.contains("/")
        ? new Literal(ScriptChecks.baseName(Bytes.of(name)))
        : new Gap(Field.NAME);
  }

  /** Torque adds the index to every name; PBS Pro only to those that it makes up. */
  private PathTemplate withIndex(PathTemplate path, boolean isUsualName) {
    boolean isPro = job.given("-t").isEmpty();
    if (!isArray || (isPro && !isUsualName) || path.toString().equals("/dev/null")) {
      return path;
    }
    return Paths.joined(path.then(new Literal(isPro ? "." : "-"), new Gap(Field.INDEX)).parts());
  }

  private List<Part> parts(String text) {
    return Paths.split(text, GAP, this::meaning);
  }

  private List<Part> meaning(Matcher gap) {
    String name =
        gap.group(1) != null ? gap.group(1) : gap.group(2) != null ? gap.group(2) : gap.group();
    return switch (name) {
      case "HOME", "PBS_O_HOME", "~" -> Paths.HOME.parts();
      case "PBS_O_WORKDIR" -> usual.parts();
      case "USER", "LOGNAME", "PBS_O_LOGNAME" -> List.of(new Gap(Field.USER));
      case "PBS_JOBID" -> List.of(new Gap(Field.FULL_ID));
      case "PBS_JOBNAME" ->
          isArray && job.given("-t").isPresent()
              ? List.of(new Gap(Field.NAME), new Literal("-"), new Gap(Field.INDEX))
              : List.of(new Gap(Field.NAME));
      case "PBS_ARRAYID", "PBS_ARRAY_INDEX", "^array_index^" ->
          List.of(isArray ? new Gap(Field.INDEX) : new PathTemplate.Variable(name, gap.group()));
      default -> List.of(new PathTemplate.Variable(name, gap.group()));
    };
  }
}
