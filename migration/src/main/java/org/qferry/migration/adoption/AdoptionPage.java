package org.qferry.migration.adoption;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.qferry.migration.rehearse.report.Page;
import org.qferry.model.text.ClassResource;

/** What the template is given. */
public record AdoptionPage(Adoption adoption) {
  /**
   * A bar for each week, with a part of it set apart.
   *
   * @param top the axis's highest value, which is round and even
   */
  public record Plot(String title, String part, String rest, long top, List<Bar> bars) {
    private static final int MOST_LABELS = 8;

    /** This week has one, and so do as many before it as have room. */
    public boolean isLabelled(int bar) {
      return (bars.size() - 1 - bar) % ((bars.size() + MOST_LABELS - 1) / MOST_LABELS) == 0;
    }

    public String height(long value) {
      return String.format(Locale.ROOT, "%.2f%%", 100.0 * value / top);
    }
  }

  /** One week. */
  public record Bar(String week, long whole, long part) {}

  public String html() {
    StringOutput page = new StringOutput();
    TemplateEngine.createPrecompiled(ContentType.Html).render("adoption/report.jte", this, page);
    return page.toString();
  }

  public static String style() {
    return ClassResource.read(Page.class, "report.css").text();
  }

  public List<Plot> plots() {
    return List.of(
        plot(
            "Users each week",
            "submit with qsub or bsub",
            "use only other commands",
            Adoption.Sum::users,
            Adoption.Sum::submitters),
        plot(
            "Calls each week",
            "qsub and bsub",
            "other commands",
            Adoption.Sum::calls,
            Adoption.Sum::submissions));
  }

  private Plot plot(
      String title,
      String partName,
      String restName,
      ToLongFunction<Adoption.Sum> whole,
      ToLongFunction<Adoption.Sum> part) {
    List<Bar> bars =
        adoption.weeks().stream()
            .map(week -> new Bar(week.name(), whole.applyAsLong(week), part.applyAsLong(week)))
            .toList();
    long most = Math.max(1, bars.stream().mapToLong(Bar::whole).max().orElse(0));
    long step = Math.max(2, (long) Math.pow(10, Math.floor(Math.log10((double) most))));
    return new Plot(title, partName, restName, (most + step - 1) / step * step, bars);
  }
}
