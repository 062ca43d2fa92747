package org.qferry.shims.torque.library;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.model.request.value.Comparison;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.library.LibraryCall;
import org.qferry.shims.library.LibraryError;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.torque.TorqueFamily;
import org.qferry.shims.torque.admin.Pbsnodes;
import org.qferry.shims.torque.list.Qselect;
import org.qferry.shims.torque.list.Qstat;
import org.qferry.shims.torque.view.DependText;
import org.qferry.shims.torque.view.JobAttributes;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.SiteAttributes;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/**
 * The stat and select functions. An object's results are its name, its count of attributes, and
 * each one's name, resource and value.
 */
final class StatusReplies {
  /** By their places in {@code enum batch_op}. */
  private static final Map<Integer, Comparison> OPERATORS =
      Map.of(
          5,
          Comparison.NOT_EQUAL,
          6,
          Comparison.AT_LEAST,
          7,
          Comparison.GREATER,
          8,
          Comparison.AT_MOST,
          9,
          Comparison.LESS);

  private final LibraryCall call;
  private final Cluster cluster;
  private final String id;
  private final String extension;
  private final List<BatchAttribute> attributes;
  private final DependText depend;

  StatusReplies(LibraryCall call) throws IOException {
    this.call = call;
    this.cluster = call.cluster();
    this.id = call.text().strip();
    this.extension = call.text();
    this.attributes = BatchAttribute.restOf(call);
    this.depend = new DependText(cluster);
  }

  void answer(String function) throws Complaint, LibraryError {
    cluster.allowRecentAnswers();
    switch (function) {
      case "statjob" -> {
        ShimCall qstat = qstat(id);
        jobs(qstat).forEach(job -> reply(job.id(), asked(of(job, qstat))));
      }
      case "selstat", "selectjob" -> {
        ShimCall qstat = qstat("");
        for (TorqueJob job : jobs(qstat)) {
          Map<String, String> all = of(job, qstat);
          if (attributes.stream().allMatch(test -> passes(job, all, test))) {
            reply(job.id(), function.equals("selstat") ? all : Map.of());
          }
        }
      }
      case "statque" -> {
        cluster.refreshSite(SiteDetail.WITH_LIMITS);
        String name = TorqueIds.withoutServer(id);
        if (!name.isEmpty() && cluster.site().queue(name).isEmpty()) {
          throw new Complaint(
              ServerError.UNKNOWN_QUEUE, "Unknown queue MSG=cannot locate queue " + name);
        }
        SiteAttributes site = new SiteAttributes(cluster);
        cluster.site().queues().stream()
            .filter(queue -> name.isEmpty() || queue.name().equals(name))
            .forEach(queue -> reply(queue.name(), asked(site.of(queue))));
      }
      case "statserver" -> {
        cluster.refreshSite(SiteDetail.WITH_LIMITS);
        reply(cluster.serverName(), asked(new SiteAttributes(cluster).ofServer()));
      }
      case "statnode" -> nodes();
      default ->
          throw PbsError.NOT_SUPPORTED.saying("the server does not know the function " + function);
    }
  }

  private void nodes() throws LibraryError {
    cluster.refreshSite(SiteDetail.WITHOUT_LIMITS);
    List<NodeStatus> named =
        cluster.nodes().stream()
            .filter(each -> id.isEmpty() || Pbsnodes.isNamed(each.node(), id))
            .toList();
    if (named.isEmpty() && !id.isEmpty()) {
      throw PbsError.UNKNOWN_NODE.saying("Unknown node  MSG=cannot locate specified node");
    }
    SiteAttributes site = new SiteAttributes(cluster);
    named.forEach(each -> reply(each.node().name(), asked(site.of(each))));
  }

  /** The server lists an array's elements unless it is asked not to. */
  private ShimCall qstat(String operand) {
    Stream<String> words =
        Stream.of(
            extension.contains("summarize_arrays") ? "" : "-t",
            extension.contains("exec_queue_only") ? "-e" : "",
            "--",
            operand);
    return call.command(
            TorqueFamily.BY_NAME,
            "qstat",
            words.filter(word -> !word.isEmpty()).map(Bytes::of).toList())
        .call();
  }

  private static List<TorqueJob> jobs(ShimCall qstat) throws Complaint {
    List<Complaint> complaints = new ArrayList<>();
    List<TorqueJob> jobs = new Qstat(qstat).chosen(complaints);
    if (!complaints.isEmpty()) {
      throw complaints.get(0);
    }
    return jobs;
  }

  private Map<String, String> of(TorqueJob job, ShimCall qstat) {
    return JobAttributes.of(job, depend, qstat, time -> Long.toString(time.getEpochSecond()));
  }

  private Map<String, String> asked(Map<String, String> all) {
    if (!attributes.isEmpty()) {
      all.keySet()
          .removeIf(
              name ->
                  attributes.stream()
                      .noneMatch(each -> (name + ".").startsWith(each.fullName() + ".")));
    }
    return all;
  }

  private static boolean passes(TorqueJob job, Map<String, String> all, BatchAttribute test) {
    Comparison comparison = OPERATORS.getOrDefault(test.operator(), Comparison.EQUAL);
    String value = test.value().text();
    Predicate<Boolean> matches = found -> found != (comparison == Comparison.NOT_EQUAL);
    return switch (test.name()) {
      case "job_state" -> matches.test(value.indexOf(job.state()) >= 0);
      case "User_List", "Job_Owner" ->
          matches.test(
              OptionValues.list(value).stream()
                  .map(TorqueIds::withoutServer)
                  .anyMatch(job.first().owner().user()::equals));
      case "destination", "queue" ->
          matches.test(
              Set.of("", "@").contains(value.replaceFirst("@.*", ""))
                  || job.first().queue().equals(TorqueIds.withoutServer(value)));
      case "Rerunable" -> matches.test(test.isTrue() == JobFacts.isRerunnable(job.first()));
      default -> {
        String own = all.get(test.fullName());
        yield own != null && comparison.holds(Qselect.compare(test.resource(), own, value), 0);
      }
    };
  }

  private void reply(String name, Map<String, String> values) {
    call.reply(name, values.size());
    values.forEach(
        (key, value) -> {
          String[] names = key.split("\\.", 2);
          call.reply(names[0], names.length == 2 ? names[1] : "", value);
        });
  }
}
