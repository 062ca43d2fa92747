package org.qferry.cli.manual;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.cli.clients.ClientCode;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.local.launch.MailWarnings;
import org.qferry.migration.history.LogCode;
import org.qferry.model.diagnostic.Code;
import org.qferry.scheduler.queue.EngineCode;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.slurm.submit.SlurmCode;

/** Every diagnostic code, with the advice and the example that {@code codes.txt} has for it. */
final class Findings {
  private static final Pattern EXAMPLE_LINE = Pattern.compile("((?:job\\.|site/)\\S+): (.*)");

  private Findings() {}

  /** The codes that one kind of work gives. */
  record Area(String title, List<Finding> findings) {}

  /**
   * @param example the lines of files that would cause it, by their names
   */
  record Finding(Code code, String advice, Map<String, List<String>> example) {}

  static List<Area> areas() {
    Map<String, Article> articles =
        Article.allOf("codes.txt").stream().collect(toMap(Article::heading, article -> article));
    return List.of(
        area("Job scripts and submit commands", articles, ScriptCode.values()),
        area("Translating scripts", articles, TranslateCode.values()),
        area("Sites", articles, SiteCode.values()),
        area("Programs and portals", articles, ClientCode.values()),
        area("Accounting logs", articles, LogCode.values()),
        area(
            "Running jobs",
            articles,
            EngineCode.values(),
            MailWarnings.values(),
            SlurmCode.values()));
  }

  static List<Finding> all() {
    return areas().stream().flatMap(area -> area.findings().stream()).toList();
  }

  private static Area area(String title, Map<String, Article> articles, Code[]... codes) {
    return new Area(
        title,
        Stream.of(codes)
            .flatMap(Stream::of)
            .sorted(Comparator.comparing(Code::id))
            .map(
                code -> finding(code, articles.getOrDefault(code.id(), new Article("", List.of()))))
            .toList());
  }

  private static Finding finding(Code code, Article article) {
    return new Finding(
        code,
        article.lines().stream()
            .filter(EXAMPLE_LINE.asMatchPredicate().negate())
            .collect(joining(" ")),
        article.lines().stream()
            .map(EXAMPLE_LINE::matcher)
            .filter(Matcher::matches)
            .collect(
                groupingBy(
                    line -> line.group(1),
                    LinkedHashMap::new,
                    mapping(line -> line.group(2), toList()))));
  }
}
