package org.qferry.dialects.slurm.site;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.Line;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.Piece;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;

/** A command in the first column of a shell script, whose words are all constant. */
record ScriptCommand(Line line, List<Piece> words) {
  /**
   * Hands over those that start so, without their options. Any with a variable in it is reported.
   */
  static void forEach(
      SourceFile file, Pattern start, Ledger ledger, Consumer<ScriptCommand> action) {
    for (Line line : Line.of(file, Line.Comments.WHOLE_LINES)) {
      if (start.matcher(line.raw()).lookingAt()) {
        try {
          action.accept(
              new ScriptCommand(
                  line,
                  PlainCommands.parse(line.raw()).stream()
                      .filter(word -> !word.text().startsWith("-"))
                      .toList()));
        } catch (SyntaxException mistake) {
          ledger.report(
              SiteCode.UNUSED_FILE.note(
                  line.span(), "this line is not read: its words are not all constants"));
        }
      }
    }
  }

  List<String> texts() {
    return words.stream().map(Piece::text).toList();
  }

  /** Enters each {@code Key=value} in the ledger. */
  List<Written> settings(String section, String subject, Ledger ledger) {
    List<Written> settings = new ArrayList<>();
    for (Piece word : words) {
      String[] sides = word.text().split("=", 2);
      if (sides.length == 2) {
        settings.add(ledger.enter(section, subject, sides[0], sides[1], line.span(word)));
      }
    }
    return settings;
  }
}
