package org.qferry.slurm.record;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.user.Submitter;

/**
 * Where a job keeps its run log if its owner's home does not take it: under the directory that it
 * was submitted from, or that its output goes to. Login nodes work the same folders out.
 */
public final class SpareFolders {
  private SpareFolders() {}

  /** In the order tried. */
  public static List<String> of(Submission submission) {
    Submitter submitter = submission.submitter();
    return Stream.concat(
            Stream.of(submitter.directory().text()),
            submission
                .request()
                .get(Launch.STDOUT)
                .map(file -> fixedDirectory(file.path(), submitter))
                .stream())
        .filter(directory -> directory.startsWith("/") && !directory.equals("/dev"))
        .distinct()
        .map(directory -> directory + "/.qferry-" + submitter.account().uid())
        .toList();
  }

  /** As much of a path's directory as is known before the job runs. */
  private static String fixedDirectory(PathTemplate path, Submitter submitter) {
    StringBuilder known = new StringBuilder();
    path.parts().stream()
        .map(part -> fixed(part, submitter))
        .takeWhile(Optional::isPresent)
        .forEach(text -> known.append(text.orElseThrow()));
    return known.substring(0, Math.max(0, known.lastIndexOf("/")));
  }

  private static Optional<String> fixed(PathTemplate.Part part, Submitter submitter) {
    if (part instanceof PathTemplate.Gap gap) {
      return switch (gap.field()) {
        case SUBMIT_DIRECTORY -> Optional.of(submitter.directory().text());
        case HOME -> Optional.of(submitter.account().home());
        case USER -> Optional.of(submitter.account().user());
        default -> Optional.empty();
      };
    }
    return part instanceof PathTemplate.Literal literal
        ? Optional.of(literal.text())
        : Optional.empty();
  }
}
