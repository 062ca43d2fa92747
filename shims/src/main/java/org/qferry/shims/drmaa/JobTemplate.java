package org.qferry.shims.drmaa;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.grammars.directive.Word;
import org.qferry.grammars.directive.Words;
import org.qferry.model.Bytes;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.ExecScript;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.library.LibraryCall;
import org.qferry.shims.library.LibraryError;

/**
 * A job template's attributes, by their names without {@code drmaa_}. Only a vector has more than
 * one value.
 */
record JobTemplate(Map<String, List<Bytes>> attributes, Invocation caller) {
  private static final String INDEX = "$drmaa_incr_ph$";
  private static final Origin ORIGIN = new Origin.CommandLine("of the job template");

  static JobTemplate restOf(LibraryCall call) throws IOException {
    Map<String, List<Bytes>> attributes = new HashMap<>();
    while (call.hasMore()) {
      attributes
          .computeIfAbsent(call.text().replaceFirst("^drmaa_", ""), name -> new ArrayList<>())
          .add(call.next());
    }
    return new JobTemplate(attributes, call.invocation());
  }

  List<Bytes> list(String name) {
    return attributes.getOrDefault(name, List.of());
  }

  Optional<Bytes> get(String name) {
    return list(name).stream().filter(value -> !value.isEmpty()).findFirst();
  }

  /** Whether it has the second of its two values. */
  boolean is(String name, String off, String on) throws LibraryError {
    String value = get(name).map(Bytes::text).orElse(off);
    if (!value.equals(off) && !value.equals(on)) {
      throw DrmaaError.INVALID_VALUE.saying(
          "drmaa_%s is '%s', and must be %s or %s".formatted(name, value, off, on));
    }
    return value.equals(on);
  }

  Bytes workingDirectory(String index) {
    String path = placed(get("wd").orElse(Bytes.of(".")), index);
    String here = caller.submitter().directory().raw();
    return Bytes.ofRaw(path.startsWith("/") ? path : path.equals(".") ? here : here + "/" + path);
  }

  /** Of {@code [HOST]:PATH}. Every node is taken to see the same files. */
  Optional<Bytes> path(String name, String index) {
    return get(name)
        .map(value -> placed(Bytes.ofRaw(value.raw().replaceFirst("^[\\w.-]*:", "")), index))
        .filter(path -> !path.isEmpty())
        .map(path -> Bytes.ofRaw(path.replace("$drmaa_wd_ph$", workingDirectory(index).raw())));
  }

  private String placed(Bytes path, String index) {
    return path.raw()
        .replace("$drmaa_hd_ph$", Bytes.of(caller.caller().home()).raw())
        .replace(INDEX, index);
  }

  /**
   * The command, as a line of bash.
   *
   * @param index a word of bash that gives the index of a bulk job
   */
  String command(String index) throws LibraryError {
    Bytes program =
        get("remote_command")
            .orElseThrow(
                () ->
                    DrmaaError.INVALID_VALUE.saying(
                        "the job template has no drmaa_remote_command"));
    return Stream.concat(Stream.of(program), list("v_argv").stream())
        .map(
            word ->
                Stream.of(word.raw().split(Pattern.quote(INDEX), -1))
                    .map(part -> ExecScript.quote(Bytes.ofRaw(part)))
                    .collect(joining(index)))
        .collect(joining(" ", "exec -- ", ""));
  }

  List<Bytes> nativeOptions() throws LibraryError {
    if (get("job_category").isPresent()) {
      throw DrmaaError.INVALID_VALUE.saying(
          "qferry has no job categories; put the options of "
              + get("job_category").get()
              + " in the native specification");
    }
    List<Word> words = Words.ofPbs(get("native_specification").orElse(Bytes.EMPTY));
    if (!words.stream().allMatch(Word::closed)) {
      throw DrmaaError.INVALID_FORMAT.saying("a quote in the native specification is never closed");
    }
    return words.stream().map(Word::text).toList();
  }

  Optional<Bytes> addresses() {
    return Optional.of(Bytes.ofRaw(list("v_email").stream().map(Bytes::raw).collect(joining(","))))
        .filter(all -> !all.isEmpty());
  }

  /** What is set on the request itself, since no option would carry it exactly. */
  UnaryOperator<JobRequest> amendment() throws LibraryError {
    List<Export.Named> variables = new ArrayList<>();
    for (Bytes entry : list("v_env")) {
      if (entry.raw().indexOf('=') < 1) {
        throw DrmaaError.INVALID_FORMAT.saying("an entry of drmaa_v_env is not NAME=VALUE");
      }
      variables.add(OptionValues.variable(entry.raw()));
    }
    Optional<Instant> begin = moment("start_time");
    Optional<Instant> deadline = moment("deadline_time");
    Optional<Duration> limit =
        list("wct_hlimit").isEmpty()
            ? Optional.empty()
            : Optional.of(DrmaaTimes.duration(list("wct_hlimit").get(0).text()));
    return asked -> {
      JobRequest request =
          Submitting.withVariables(asked, variables).withAttribute(Submission.FOR_DRMAA, "yes");
      request = begin.isEmpty() ? request : request.with(Timing.BEGIN, begin.get(), ORIGIN);
      request =
          deadline.isEmpty() ? request : request.with(Timing.DEADLINE, deadline.get(), ORIGIN);
      return limit.isEmpty() ? request : request.with(Limits.WALLTIME, limit.get(), ORIGIN);
    };
  }

  private Optional<Instant> moment(String name) throws LibraryError {
    return get(name).isEmpty()
        ? Optional.empty()
        : Optional.of(DrmaaTimes.moment("drmaa_" + name, get(name).get().text(), caller.now()));
  }
}
