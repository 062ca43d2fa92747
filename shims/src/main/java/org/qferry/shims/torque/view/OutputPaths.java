package org.qferry.shims.torque.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.PathTemplate.Field;
import org.qferry.model.request.value.PathTemplate.Gap;
import org.qferry.model.request.value.PathTemplate.Literal;
import org.qferry.model.request.value.PathTemplate.Part;
import org.qferry.shims.text.JobFacts;

/** Torque keeps a path for each stream, even when they are joined and only one file is written. */
public record OutputPaths(PathTemplate stdout, PathTemplate stderr) {
  public static OutputPaths of(JobRequest request) {
    PathTemplate written =
        request.get(Launch.STDOUT).map(OutputFile::path).orElse(usual(request, 'o'));
    if (request.has(Launch.STDERR) || !request.isWrittenFor(Dialect.PBS)) {
      return new OutputPaths(
          written, request.get(Launch.STDERR).map(OutputFile::path).orElse(written));
    }
    return request.attribute("Join_Path").equals(Optional.of("eo"))
        ? new OutputPaths(sibling(written, 'e', 'o').orElse(usual(request, 'o')), written)
        : new OutputPaths(written, sibling(written, 'o', 'e').orElse(usual(request, 'e')));
  }

  /** With {@code -k}, Torque leaves a file in the home directory but still lists its usual path. */
  static OutputPaths asListed(JobRequest request) {
    String kept =
        request.attribute("Keep_Files").filter(letters -> !letters.contains("d")).orElse("");
    OutputPaths written = of(request);
    return new OutputPaths(
        kept.contains("o") ? usual(request, 'o') : written.stdout,
        kept.contains("e") ? usual(request, 'e') : written.stderr);
  }

  public static PathTemplate usual(JobRequest request, char letter) {
    PathTemplate path =
        request
            .get(Launch.WORK_DIRECTORY)
            .orElse(PathTemplate.of(new Gap(Field.SUBMIT_DIRECTORY)))
            .then(
                new Literal("/"),
                new Gap(Field.NAME),
                new Literal("." + letter),
                new Gap(Field.NUMBER));
    return request.has(Timing.ARRAY) ? path.then(new Literal("-"), new Gap(Field.INDEX)) : path;
  }

  /** {@code NAME.e12} for {@code NAME.o12}. */
  private static Optional<PathTemplate> sibling(PathTemplate path, char from, char to) {
    List<Part> parts = new ArrayList<>(path.parts());
    int at = parts.indexOf(new Literal("." + from));
    if (at < 0) {
      return Optional.empty();
    }
    parts.set(at, new Literal("." + to));
    return Optional.of(new PathTemplate(parts));
  }

  /** These paths as they are under this name, whatever the job is called later. */
  public OutputPaths named(String name) {
    UnaryOperator<PathTemplate> fixed =
        path ->
            new PathTemplate(
                path.parts().stream()
                    .map(part -> part.equals(new Gap(Field.NAME)) ? new Literal(name) : part)
                    .toList());
    return new OutputPaths(fixed.apply(stdout), fixed.apply(stderr));
  }

  /** {@code head:/home/ann/job.o12}. A whole array's path has no index. */
  public static String show(PathTemplate path, TorqueJob shown) {
    List<Part> parts = path.parts();
    boolean cut = shown.isWholeArray() && parts.get(parts.size() - 1).equals(new Gap(Field.INDEX));
    String text =
        JobFacts.path(
            shown.first(),
            cut ? new PathTemplate(parts.subList(0, parts.size() - 1)) : path,
            shown.id());
    return shown.first().submission().submitter().host()
        + ":"
        + (cut ? text.replaceFirst("[-.]$", "") : text);
  }
}
