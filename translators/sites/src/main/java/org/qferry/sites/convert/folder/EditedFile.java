package org.qferry.sites.convert.folder;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/**
 * A file with both the admin's edits and convert's changes. In a conflict the admin's lines stay in
 * force, so that the file is always one that Slurm can take, and convert's follow as a comment.
 */
record EditedFile(Bytes content, List<Diagnostic> findings) {
  private static final String MARK = "qferry conflict:";
  private static final Pattern MARKED = Pattern.compile("(?m)^(#|--) " + MARK + ".*");
  private static final String BYTE_ORDER_MARK = Bytes.of("\uFEFF").raw();

  static EditedFile merge(Path path, Bytes base, Bytes admins, Bytes converts) {
    if (base.equals(converts) || admins.equals(converts)) {
      return new EditedFile(admins, conflicts(path, admins));
    } else if (admins.raw().contains("\0") || converts.raw().contains("\0")) {
      return new EditedFile(
          admins,
          List.of(
              SiteCode.EDIT_CONFLICT
                  .error(new Origin.WholeFile(path.toString()), "you and convert both changed it")
                  .withRemedy("Yours is kept. For convert's, remove it and convert again.")));
    }
    String edited = base.raw().contains("\r") ? admins.raw() : asConvertWrites(admins);
    String comment = path.toString().endsWith(".lua") ? "--" : "#";
    StringBuilder text = new StringBuilder();
    for (ThreeWayMerge.Part part : ThreeWayMerge.of(base.raw(), edited, converts.raw())) {
      text.append(part.admins());
      if (part.isConflict()) {
        text.append(note(comment, part));
      }
    }
    Bytes merged = Bytes.ofRaw(text.toString());
    List<Diagnostic> findings = new ArrayList<>(conflicts(path, merged));
    if (path.toString().endsWith("slurm.conf")) {
      findings.addAll(setTwice(new SourceFile(path.toString(), merged), edited, converts.raw()));
    }
    return new EditedFile(merged, findings);
  }

  /** An editor may have saved it with other line ends, a byte-order mark, or no last line end. */
  static String asConvertWrites(Bytes saved) {
    String text = saved.raw().replace("\r\n", "\n");
    text = text.startsWith(BYTE_ORDER_MARK) ? text.substring(BYTE_ORDER_MARK.length()) : text;
    return text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
  }

  private static String note(String comment, ThreeWayMerge.Part part) {
    long lines = part.admins().lines().count();
    String yours =
        lines == 0
            ? "the lines that you took out here"
            : lines == 1 ? "the line above" : "the " + lines + " lines above";
    return (part.admins().isEmpty() || part.admins().endsWith("\n") ? "" : "\n")
        + "%s %s in place of %s, convert now writes%s\n"
            .formatted(comment, MARK, yours, part.converts().isEmpty() ? " nothing." : ":")
        + part.converts().lines().map(line -> comment + "   " + line + "\n").collect(joining());
  }

  /** Those of earlier runs too, until their comments are taken out. */
  private static List<Diagnostic> conflicts(Path path, Bytes content) {
    SourceFile file = new SourceFile(path.toString(), content);
    return MARKED
        .matcher(content.raw())
        .results()
        .map(
            mark -> {
              String above = content.raw().substring(0, Math.max(0, mark.start() - 1));
              String subject =
                  mark.group().contains("took out")
                      ? ""
                      : Statements.subject(above.substring(above.lastIndexOf('\n') + 1));
              return SiteCode.EDIT_CONFLICT
                  .error(
                      file.span(mark.start(), mark.end()),
                      "you and convert both changed "
                          + (subject.isEmpty() ? "these lines" : Bytes.ofRaw(subject).text()))
                  .withRemedy(
                      "Yours is in force. Take what you want of the comment, and remove it.");
            })
        .toList();
  }

  /** Each side may have added the same node, partition or setting, far apart. */
  private static List<Diagnostic> setTwice(SourceFile merged, String admins, String converts) {
    Map<String, Long> inAdmins = counts(admins);
    Map<String, Long> inConverts = counts(converts);
    Map<String, Long> seen = new HashMap<>();
    List<Diagnostic> findings = new ArrayList<>();
    int start = 0;
    for (String line : merged.raw().split("\n", -1)) {
      Span place = merged.span(start, start + line.length());
      Statements.subjects(line).stream()
          .filter(subject -> !subject.startsWith("include "))
          .filter(
              subject ->
                  seen.merge(subject, 1L, Long::sum)
                      > Math.max(
                          1,
                          Math.max(
                              inAdmins.getOrDefault(subject, 0L),
                              inConverts.getOrDefault(subject, 0L))))
          .reduce((first, later) -> first)
          .ifPresent(
              subject ->
                  findings.add(
                      SiteCode.EDIT_CONFLICT
                          .error(place, "you and convert both added " + Bytes.ofRaw(subject).text())
                          .withRemedy("The file has it twice now. Remove one.")));
      start += line.length() + 1;
    }
    return findings;
  }

  private static Map<String, Long> counts(String text) {
    return Statements.subjects(text).stream().collect(groupingBy(subject -> subject, counting()));
  }
}
