package org.qferry.shims.lsf.view;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Options;

/** One call of an {@link LsfCommand}. */
public record LsfCall(Invocation call, Cluster cluster, Options options, String usage) {
  public PrintStream out() {
    return call.out();
  }

  public Site site() {
    return cluster.site();
  }

  public LsfSiteView view() {
    return new LsfSiteView(cluster.site());
  }

  public List<String> operands() {
    return options.operands();
  }

  public boolean has(String option) {
    return options.has(option);
  }

  public Complaint misuse() {
    return Lsf.failure(usage);
  }

  public void header(String line) {
    if (!has("-noheader")) {
      out().println(line);
    }
  }

  public <T> int forEach(List<T> items, Lsf.Step<T> step) throws IOException, InterruptedException {
    return Lsf.forEach(call, items, step);
  }
}
