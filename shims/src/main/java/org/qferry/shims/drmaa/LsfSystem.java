package org.qferry.shims.drmaa;

import static org.qferry.shims.drmaa.NativeSystem.add;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ExecScript;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.library.LibraryCall;
import org.qferry.shims.library.LibraryError;
import org.qferry.shims.lsf.LsfFamily;
import org.qferry.shims.lsf.submit.Bsub;
import org.qferry.shims.lsf.view.Lsf;

/** Submits as bsub does. A bulk job is an array. */
final class LsfSystem implements NativeSystem {
  private static final String INDEX = "%I";

  @Override
  public String name() {
    return "LSF (" + Lsf.VERSION + ")";
  }

  @Override
  public List<String> submit(
      LibraryCall call, JobTemplate template, Optional<ArraySpec.Range> indexes)
      throws IOException, Complaint, LibraryError {
    List<Bytes> words =
        new ArrayList<>(List.of(Bytes.of("-cwd"), template.workingDirectory(INDEX)));
    add(words, "-J", template.get("job_name"));
    add(words, "-i", template.path("input_path", INDEX));
    boolean blocksMail = template.is("block_email", "0", "1");
    // Output that has no file is mailed.
    add(
        words,
        "-o",
        template
            .path("output_path", INDEX)
            .or(() -> Optional.ofNullable(blocksMail ? Bytes.of("/dev/null") : null)));
    add(
        words,
        "-e",
        template.is("join_files", "n", "y")
            ? Optional.empty()
            : template.path("error_path", INDEX));
    add(words, "-u", template.addresses());
    if (template.is("js_state", "drmaa_active", "drmaa_hold")) {
      words.add(Bytes.of("-H"));
    }
    words.addAll(template.nativeOptions());
    if (indexes.isPresent()) {
      ArraySpec.Range range = indexes.get();
      String name = bsub(call, words).value("-J").orElse("drmaa");
      add(
          words,
          "-J",
          Optional.of(
              Bytes.of("%s[%d-%d:%d]".formatted(name, range.first(), range.last(), range.step()))));
    }
    UnaryOperator<JobRequest> amendment = template.amendment();
    long number =
        new Bsub(bsub(call, words))
            .submit(
                ExecScript.ofLines(template.command("\"$LSB_JOBINDEX\"")),
                request -> amendment.apply(blocksMail ? request.without(Labels.MAIL_ON) : request))
            .number();
    return indexes
        .map(
            range -> range.indexes().mapToObj(index -> JobId.of(number, index).toString()).toList())
        .orElse(List.of(Long.toString(number)));
  }

  private static ShimCall bsub(LibraryCall call, List<Bytes> words) throws LibraryError {
    return NativeSystem.checked(
        call.command(LsfFamily.BY_NAME, "bsub", words).call(), "-I", "-Ip", "-Is", "-IX", "-pack");
  }
}
