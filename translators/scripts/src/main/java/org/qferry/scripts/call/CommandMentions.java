package org.qferry.scripts.call;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;

/** Finds where a script names an old command and is not seen to call it. */
public final class CommandMentions {
  /** Whoever reads it may run it. */
  private static final Pattern PRINTED_COMMAND =
      Pattern.compile(
          "(?m)(^\\w+( -\\w)? +|^[ \t]*|([;&|(`]|\\b(do|then) ) *)[\"']?[qb]sub +([-<$%]|\\\\[<$]|\\w*[./]\\w)");

  private static final Pattern LOOKUP = Pattern.compile("which|hash|type( -[pPt])?|command -v");

  /** What stands before a lookup whose answer is only tested. */
  private static final Pattern TEST =
      Pattern.compile("(?s).*(\\[|test) +(! +)?(-[nzx] +)?\"?(\\$\\(|`)");

  private CommandMentions() {}

  /**
   * All but those in messages.
   *
   * @param explained the offsets that are accounted for
   * @param submitsItself then a command that it prints is taken for a line of its log
   */
  public static List<OldCall> in(
      Script script, BitSet explained, boolean submitsItself, TracedValues values) {
    List<Range> places =
        OldCall.namesIn(script.raw())
            .filter(place -> !explained.get(place.start()) && !script.isComment(place.start()))
            .toList();
    if (places.isEmpty()) {
      return List.of();
    }
    Replies replies = new Replies(script);
    BitSet printed = new BitSet();
    for (ShellCommand command : script.syntax().commands()) {
      if (values.onlyPrints(script, command)
          && ((submitsItself && !replies.mayBeRead(command)) || !printsCommand(script, command))) {
        script.stretchesOf(command).forEach(text -> printed.set(text.start(), text.end()));
      }
    }
    return places.stream()
        .filter(place -> !printed.get(place.start()))
        .map(place -> OldCall.mention(script, place))
        .toList();
  }

  public static boolean printsCommand(Script script, ShellCommand printer) {
    return script
        .stretchesOf(printer)
        .anyMatch(text -> PRINTED_COMMAND.matcher(text.in(script.raw())).find());
  }

  /** Whether it only asks if the command exists, as {@code command -v qsub} does. */
  public static boolean isLookup(OldCall mention) {
    Script script = mention.script();
    return script.syntax().commandEndingIn(mention.range()).stream()
        .anyMatch(
            command ->
                LOOKUP
                        .matcher(
                            script
                                .raw()
                                .substring(command.start(), mention.range().start())
                                .strip())
                        .matches()
                    && (!command.isCaptured()
                        || TEST.matcher(script.raw())
                            .region(Math.max(0, command.start() - 20), command.start())
                            .matches()));
  }
}
