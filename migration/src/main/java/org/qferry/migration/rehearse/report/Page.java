package org.qferry.migration.rehearse.report;

import java.util.List;
import org.qferry.migration.rehearse.figures.Gap;
import org.qferry.migration.rehearse.figures.Summary;
import org.qferry.model.text.ClassResource;

/**
 * What the template is given.
 *
 * @param json the summary, for the plots
 */
public record Page(Summary summary, String json) {
  /**
   * A page with more rows of one kind would be of no use to a reader. summary.json has them all.
   */
  public static final int MOST_ROWS = 200;

  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

  public Conclusion verdict() {
    return new Conclusion(summary);
  }

  public List<Gap> gaps(Gap.Area area) {
    return summary.notModelled().stream().filter(gap -> gap.area() == area).toList();
  }

  public static <T> List<T> shown(List<T> rows) {
    return rows.subList(0, Math.min(rows.size(), MOST_ROWS));
  }

  public String style() {
    return resource(UPLOT + "dist/uPlot.min.css") + resource("report.css");
  }

  public String script() {
    return "/* uPlot\n"
        + resource(UPLOT + "LICENSE")
        + "*/\n"
        + resource(UPLOT + "dist/uPlot.iife.min.js")
        + resource("report.js");
  }

  private static String resource(String name) {
    return ClassResource.read(Page.class, name).text();
  }
}
