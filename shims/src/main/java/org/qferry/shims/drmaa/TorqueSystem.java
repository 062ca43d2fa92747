package org.qferry.shims.drmaa;

import static org.qferry.shims.drmaa.NativeSystem.add;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.job.Submission;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ExecScript;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Waiting;
import org.qferry.shims.library.LibraryCall;
import org.qferry.shims.library.LibraryError;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.TorqueFamily;
import org.qferry.shims.torque.submit.Qsub;
import org.qferry.shims.torque.view.SiteAttributes;
import org.qferry.shims.torque.view.TorqueIds;

/**
 * Submits as qsub does. A bulk job is single jobs, since Torque would add an array's index to each
 * of its paths.
 */
final class TorqueSystem implements NativeSystem {
  @Override
  public String name() {
    return "PBS (Torque) " + SiteAttributes.RELEASE + ", as provided by qferry";
  }

  @Override
  public List<String> submit(
      LibraryCall call, JobTemplate template, Optional<ArraySpec.Range> indexes)
      throws IOException, Complaint, LibraryError {
    List<Submission> sent = new ArrayList<>();
    boolean isWhole = false;
    try {
      for (int index : indexes.map(range -> range.indexes().toArray()).orElse(new int[] {0})) {
        sent.add(submit(call, template, index));
      }
      isWhole = true;
    } finally {
      // The caller gets no id with an error, and so could never find these.
      Waiting waiting = new Waiting(call.invocation(), call.cluster());
      (isWhole ? List.<Submission>of() : sent)
          .forEach(job -> waiting.abandon(JobId.of(job.number())));
    }
    return sent.stream().map(job -> TorqueIds.of(job, call.cluster())).toList();
  }

  private static Submission submit(LibraryCall call, JobTemplate template, int number)
      throws IOException, Complaint, LibraryError {
    String index = Integer.toString(number);
    List<Bytes> words =
        new ArrayList<>(
            List.of(Bytes.of("-C"), Bytes.EMPTY, Bytes.of("-d"), template.workingDirectory(index)));
    // Torque's names have no blanks, and DRMAA's may.
    add(
        words,
        "-N",
        template.get("job_name").map(name -> Bytes.ofRaw(name.raw().replaceAll("\\s", "_"))));
    add(words, "-o", template.path("output_path", index));
    add(words, "-e", template.path("error_path", index));
    add(
        words,
        "-j",
        Optional.ofNullable(template.is("join_files", "n", "y") ? Bytes.of("oe") : null));
    add(words, "-M", template.addresses());
    if (template.is("js_state", "drmaa_active", "drmaa_hold")) {
      words.add(Bytes.of("-h"));
    }
    words.addAll(template.nativeOptions());
    add(
        words,
        "-m",
        Optional.ofNullable(template.is("block_email", "0", "1") ? Bytes.of("n") : null));
    String lines =
        (number == 0 ? "" : "export PBS_ARRAYID=" + index + "\n")
            + template.command(index)
            + Text.ifAny(" <%s", template.path("input_path", index).map(ExecScript::quote));
    ShimCall qsub =
        NativeSystem.checked(call.command(TorqueFamily.BY_NAME, "qsub", words).call(), "-I", "-x");
    return new Qsub(qsub).submit(ExecScript.ofLines(lines), template.amendment());
  }
}
