package org.qferry.shims.torque.library;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.job.Submission;
import org.qferry.model.source.SourceFile;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.library.LibraryCall;
import org.qferry.shims.library.LibraryError;
import org.qferry.shims.torque.TorqueFamily;
import org.qferry.shims.torque.submit.Qsub;
import org.qferry.shims.torque.view.TorqueIds;

/** Answers libtorque. Each change is that of the command that Torque has for it. */
public final class Libtorque implements LibraryCall.Library {
  private static final Bytes END_OF_OPTIONS = Bytes.of("--");

  @Override
  public void answer(String function, LibraryCall call)
      throws IOException, InterruptedException, LibraryError {
    try {
      switch (function) {
        case "connect" -> call.reply(call.cluster().serverName());
        case "submit" -> submit(call);
        case "deljob" -> delete(call, call.next(), call.text());
        case "holdjob" -> change(call, "qhold", call.next(), holds(call.next(), call.text()));
        case "rlsjob" -> change(call, "qrls", call.next(), holds(call.next(), call.text()));
        case "sigjob" -> change(call, "qsig", call.next(), List.of(Bytes.of("-s"), call.next()));
        case "alterjob" -> change(call, "qalter", call.next(), alterations(call.text(), call));
        default -> new StatusReplies(call).answer(function);
      }
    } catch (Complaint complaint) {
      throw PbsError.of(complaint);
    }
  }

  /** It is qsub that reads directives and runs the submit filter. The library does neither. */
  private static void submit(LibraryCall call) throws IOException, Complaint, LibraryError {
    Bytes path = call.next();
    Bytes destination = call.next();
    List<BatchAttribute> attributes = BatchAttribute.restOf(call);
    if (!destination.isEmpty()) {
      attributes.add(new BatchAttribute("destination", "", destination, 0));
    }
    AttributeOptions options = new AttributeOptions(attributes, true);
    SourceFile script;
    try {
      script = Submitting.script(call.invocation(), Optional.of(path));
    } catch (IOException e) {
      throw PbsError.BAD_SCRIPT.saying(
          "script file '" + path + "' cannot be loaded - " + e.getMessage());
    }
    List<Bytes> words = options.words(Bytes.of("-C"), Bytes.EMPTY, END_OF_OPTIONS, path);
    Submission sent =
        new Qsub(call.command(TorqueFamily.BY_NAME, "qsub", words).call())
            .submit(script, request -> Submitting.withVariables(request, options.variables()));
    call.reply(TorqueIds.of(sent, call.cluster()));
  }

  private static void delete(LibraryCall call, Bytes id, String extension)
      throws IOException, InterruptedException, Complaint, LibraryError {
    if (extension.matches("(deldelay|purgecomplete)=.*")) {
      throw PbsError.NOT_SUPPORTED.saying("qferry does not support " + extension);
    }
    // Any other text is for the mail that tells of the deletion.
    change(
        call,
        "qdel",
        id,
        extension.startsWith("delpurge=") ? List.of(Bytes.of("-p")) : range(extension));
  }

  private static List<Bytes> alterations(String extension, LibraryCall call)
      throws IOException, LibraryError {
    return new AttributeOptions(BatchAttribute.restOf(call), false)
        .words(range(extension).toArray(Bytes[]::new));
  }

  private static List<Bytes> holds(Bytes letters, String extension) {
    return Stream.concat(
            Stream.of(Bytes.of("-h"), letters.isEmpty() ? Bytes.of("u") : letters),
            range(extension).stream())
        .toList();
  }

  private static List<Bytes> range(String extension) {
    String key = "array_range=";
    return extension.startsWith(key)
        ? List.of(Bytes.of("-t"), Bytes.of(extension.substring(key.length())))
        : List.of();
  }

  private static void change(LibraryCall call, String command, Bytes id, List<Bytes> options)
      throws IOException, InterruptedException, Complaint, LibraryError {
    if (TorqueIds.parse(id.text()).isEmpty()) {
      throw id.isEmpty()
          ? PbsError.INVALID_REQUEST.saying("no job is named")
          : PbsError.UNKNOWN_JOB.saying("Unknown Job Id Error " + id);
    }
    call.command(
            TorqueFamily.BY_NAME,
            command,
            Stream.concat(options.stream(), Stream.of(END_OF_OPTIONS, id)).toList())
        .execute();
  }
}
