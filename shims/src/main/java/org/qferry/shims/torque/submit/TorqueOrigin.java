package org.qferry.shims.torque.submit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.Export;
import org.qferry.shims.call.Invocation;

/** What qsub tells a job of where it came from. */
public final class TorqueOrigin {
  private static final List<String> PASSED_ON =
      List.of("HOME", "LOGNAME", "PATH", "MAIL", "SHELL", "LANG", "TZ");

  private TorqueOrigin() {}

  public static Environment addedTo(Environment exported, Invocation call) {
    return exported.overlaidWith(variables(call));
  }

  /** With the list that {@code qstat -f} shows. What {@code -V} passes is left out of it. */
  public static JobRequest described(JobRequest request, Invocation call, Cluster cluster) {
    Export named =
        new Export(false, request.get(Launch.EXPORT).orElse(Export.NONE).named(), List.of());
    String directory = call.submitter().directory().text();
    Optional<String> work =
        request
            .get(Launch.WORK_DIRECTORY)
            .map(path -> path.toString().replace("{submit}", directory));
    Environment shown =
        variables(call)
            .overlaidWith(named.from(call.environment()))
            .with("PBS_O_WORKDIR", work.orElse(directory))
            .with("PBS_O_HOST", call.submitter().host())
            .with("PBS_O_SERVER", cluster.serverName());
    return request.withAttribute(
        "Variable_List", shown.entries().stream().map(Bytes::text).collect(joining(",")));
  }

  private static Environment variables(Invocation call) {
    List<Bytes> entries = new ArrayList<>();
    for (String name : PASSED_ON) {
      call.environment()
          .bytes(name)
          .map(Bytes.of("PBS_O_" + name + "=")::plus)
          .ifPresent(entries::add);
    }
    return Environment.of(entries);
  }
}
