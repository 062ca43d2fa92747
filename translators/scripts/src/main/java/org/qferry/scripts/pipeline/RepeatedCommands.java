package org.qferry.scripts.pipeline;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.scripts.call.submit.SubmitCall;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/**
 * Slurm may need one value in several places. An expansion such as {@code $(mktemp -d)} gives
 * another each time, and so must not be written more often than it was.
 */
final class RepeatedCommands {
  private static final Pattern SAME_EACH_TIME =
      Pattern.compile(
          "(\\$\\((?!\\()|`|\\|) *(awk|basename|cat|cut|dirname|echo|expr|grep|head|ls|nproc|printf|pwd|readlink|realpath|sed|tail|tr|wc)\\b");
  private static final Pattern MAY_DIFFER =
      Pattern.compile("\\$\\((?!\\()|`.|\\||RANDOM|\\+\\+|[+-]=");

  private final Unknowns unknowns;
  private final Set<String> passed = new HashSet<>();
  private final Map<Script, String> results = new HashMap<>();

  /** To be made when all scripts have their edits. */
  RepeatedCommands(Unknowns unknowns) {
    this.unknowns = unknowns;
  }

  void requireNone(SubmitCall submission) throws Uncertain {
    for (String standIn : submission.texts().flatMap(text -> unknowns.in(text).stream()).toList()) {
      Unknowns.Unknown unknown = unknowns.get(standIn).orElseThrow();
      Script owner = unknown.owner();
      if (!passed.contains(standIn)
          && MAY_DIFFER.matcher(SAME_EACH_TIME.matcher(unknown.written()).replaceAll("")).find()) {
        String result = results.computeIfAbsent(owner, any -> owner.edits().result());
        Uncertain.unless(
            count(unknown.spelling().text(), result) <= count(unknown.written(), owner.raw()),
            "Slurm needs " + standIn + " in several places, and it may differ each time");
        passed.add(standIn);
      }
    }
  }

  private static long count(String part, String text) {
    return Pattern.compile(part, Pattern.LITERAL).matcher(text).results().count();
  }
}
