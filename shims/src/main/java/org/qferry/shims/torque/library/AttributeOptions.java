package org.qferry.shims.torque.library;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.model.Bytes;
import org.qferry.model.request.value.Export;
import org.qferry.shims.library.LibraryError;

/** The options with which qsub or qalter would send a list of attributes. */
final class AttributeOptions {
  private static final Map<String, String> LETTERS =
      Map.ofEntries(
          Map.entry("Job_Name", "-N"),
          Map.entry("Account_Name", "-A"),
          Map.entry("Checkpoint", "-c"),
          Map.entry("Error_Path", "-e"),
          Map.entry("Output_Path", "-o"),
          Map.entry("Join_Path", "-j"),
          Map.entry("Keep_Files", "-k"),
          Map.entry("Mail_Points", "-m"),
          Map.entry("Mail_Users", "-M"),
          Map.entry("Priority", "-p"),
          Map.entry("job_array_request", "-t"),
          Map.entry("User_List", "-u"),
          Map.entry("Shell_Path_List", "-S"),
          Map.entry("job_arguments", "-F"),
          Map.entry("init_work_dir", "-d"),
          Map.entry("user_kill_delay", "-K"),
          Map.entry("L_Request", "-L"),
          Map.entry("destination", "-q"),
          Map.entry("queue", "-q"));

  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("yyyyMMddHHmm.ss").withZone(ZoneOffset.UTC);

  private final boolean submits;
  private final List<Bytes> words = new ArrayList<>();
  private final List<Export.Named> variables = new ArrayList<>();

  AttributeOptions(List<BatchAttribute> attributes, boolean submits) throws LibraryError {
    this.submits = submits;
    for (BatchAttribute attribute : attributes) {
      add(attribute);
    }
  }

  /** With these at the end. */
  List<Bytes> words(Bytes... more) {
    return Stream.concat(words.stream(), Stream.of(more)).toList();
  }

  /** Those of a new job. No option could carry a comma in a value. */
  List<Export.Named> variables() {
    return variables;
  }

  private void add(BatchAttribute attribute) throws LibraryError {
    Bytes value = attribute.value();
    switch (attribute.name()) {
      case "Resource_List" -> add("-l", Bytes.of(attribute.resource() + "=").plus(value));
      case "depend", "stagein", "stageout", "group_list", "umask", "x" ->
          add("-W", Bytes.of(attribute.name() + "=").plus(value));
      case "Rerunable" -> add("-r", Bytes.of(attribute.isTrue() ? "y" : "n"));
      case "fault_tolerant" -> addIf(attribute.isTrue(), "-f");
      case "node_exclusive" -> addIf(attribute.isTrue(), "-n");
      case "Execution_Time" -> add("-a", moment(value.text()));
      case "Hold_Types" -> addHolds(value);
      case "Variable_List" -> addVariables(value);
      case "Job_Owner", "submit_host", "submit_args" -> {
        // The server knows these better.
      }
      case "interactive" -> throw PbsError.NOT_SUPPORTED.saying("an interactive job needs qsub -I");
      default -> {
        String letter = LETTERS.get(attribute.name());
        if (letter == null) {
          throw PbsError.UNDEFINED_ATTRIBUTE.saying("Undefined attribute " + attribute.fullName());
        }
        add(letter, value);
      }
    }
  }

  private void addHolds(Bytes letters) throws LibraryError {
    if (!submits) {
      add("-h", letters);
    } else if (letters.text().matches("[nu]?")) {
      addIf(letters.text().equals("u"), "-h");
    } else {
      throw PbsError.BAD_VALUE.saying("a new job's Hold_Types must be n or u, not " + letters);
    }
  }

  /** A backslash keeps the character after it, as pbs_server reads the list. */
  private void addVariables(Bytes list) {
    if (!submits) {
      add("-v", list);
      return;
    }
    StringBuilder entry = new StringBuilder();
    String raw = list.raw();
    for (int at = 0; at <= raw.length(); at++) {
      char next = at < raw.length() ? raw.charAt(at) : ',';
      if (next == '\\' && at + 1 < raw.length() && ",\\\n'\"".indexOf(raw.charAt(at + 1)) >= 0) {
        entry.append(raw.charAt(++at));
      } else if (next != ',') {
        entry.append(next);
      } else if (!entry.isEmpty()) {
        addVariable(OptionValues.variable(entry.toString().stripLeading()));
        entry.setLength(0);
      }
    }
  }

  private void addVariable(Export.Named variable) {
    switch (variable.name()) {
      case "PBS_O_WORKDIR" -> variable.value().ifPresent(path -> add("-w", path));
      case "PBS_O_INITDIR" -> variable.value().ifPresent(path -> add("-d", path));
      default -> variables.add(variable);
    }
  }

  private static Bytes moment(String seconds) throws LibraryError {
    if (!seconds.matches("[0-9]{1,11}")) {
      throw PbsError.BAD_VALUE.saying(
          "Execution_Time must be in seconds since 1970, not " + seconds);
    }
    return Bytes.of(MOMENT.format(Instant.ofEpochSecond(Long.parseLong(seconds))));
  }

  private void add(String option, Bytes value) {
    words.addAll(List.of(Bytes.of(option), value));
  }

  private void addIf(boolean wanted, String flag) {
    if (wanted) {
      words.add(Bytes.of(flag));
    }
  }
}
